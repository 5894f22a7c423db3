"""Fair chance and the baseline policy for the plain Python Egyptians."""

from tests.naive.egyptians_settings import GRADES, TYPES


class RandomChance:
    """Fair dice and shuffles from a `random.Random`."""

    def __init__(self, rng):
        self.rng = rng

    def die(self):
        return self.rng.randint(1, 6)

    def blind_pick(self, cards):
        return self.rng.choice(list(cards.elements()))

    def pharaoh_card(self, seat, unseen):
        return self.blind_pick(unseen)

    def quiz_card(self, unseen):
        return self.blind_pick(unseen)

    def grade(self):
        return self.rng.choice(GRADES)

    def answer(self, probability):
        return self.rng.random() < probability


def useful_cards(game, seat):
    """One copy of each type that the seat holds and has yet to entomb."""
    return [card for card in TYPES if card in game.hands[seat] and card not in game.pyramids[seat]]


def spare_cards(game, seat):
    spares = list(game.hands[seat])
    for card in useful_cards(game, seat):
        spares.remove(card)
    return spares


def richest(game, seat, rivals, piles):
    """The rival with the largest pile; of equals, the one who plays soonest after `seat`."""
    in_turn = sorted(rivals, key=lambda rival: (rival - seat) % len(game.seats))
    return max(in_turn, key=lambda rival: len(piles[rival]))


class Baseline:
    """Entombs what it lacks, risks only spare cards, and raids the fullest pyramid."""

    def __init__(self, rng):
        self.rng = rng

    def choose(self, game, seat, topic, options):
        useful, spares = useful_cards(game, seat), spare_cards(game, seat)
        match topic:
            case "start_card" | "accept_barter" | "accept_battle":
                return True
            case "throw_again":
                square = game.square(seat)
                return not (square == "R" or (square == "P" and useful))
            case "entomb":
                return self.rng.choice(useful) if useful else None
            case "barter" | "battle":
                if game.complete(seat) or not spares:
                    return None
                return richest(game, seat, options[1:], game.hands)
            case "stake":
                return min(len(spares), max(options))
            case "give" | "put_under":
                return self.rng.choice(spares or useful)
            case "raid":
                return richest(game, seat, options, game.pyramids)
        raise ValueError(f"no such choice: {topic}")
