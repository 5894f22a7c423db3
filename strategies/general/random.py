"""Picks any legal move, each as likely."""

from simbalance.kit import pick_at_random

choose = pick_at_random
