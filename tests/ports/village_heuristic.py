"""Prices goods and income in points, keeps food for the meals to come, and builds when it pays."""

from typing import Any

from simbalance.kit import Player, clone, play

from .village import FOOD, POINTS, ROUNDS, STONE, WOOD


def score_move(state: Any, move: int, me: Player) -> float:
    after = clone(state)
    play(after, move)
    stock, income = after.stock[me.seat], after.income[me.seat]
    if after.over:
        return stock[POINTS]
    left = ROUNDS + 1 - after.round  # incomes and meals to come
    food = stock[FOOD] + left * (income[FOOD] - 1)  # to spare at the end
    worth = stock[POINTS] + left * income[POINTS] + (0.4 * min(food, 3) if food > 0 else 1.2 * food)
    if state.round == ROUNDS and state.placed >= state.players:  # no worker left to spend goods
        return stock[POINTS] + income[POINTS] - 2 * (food < 0)
    for good, price in ((WOOD, 0.7), (STONE, 0.9)):
        goods = stock[good] + (left - 1) * income[good]
        worth += price * min(goods, 3 + 2 * left)
    return worth
