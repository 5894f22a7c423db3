"""The second opinion: does an answer hold for other kinds of player, and are its own any good?"""
