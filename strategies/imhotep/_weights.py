"""The weights that `default` and the styles judge by: mostly in points, and tuned by self-play."""

from simbalance.kit import Settings, setting


def points(default: float, description: str) -> float:
    return setting(default, description, low=-100, high=100)


def factor(default: float, description: str) -> float:
    return setting(default, description, low=0, high=10)


def share(default: float, description: str) -> float:
    return setting(default, description, low=0, high=1)


class Weights(Settings):
    # Character. These are chosen rather than tuned.
    market_taste: float = points(0.0, "Added to each own stone at the Market")
    pyramid_taste: float = points(0.0, "Added to each own stone at the Pyramid")
    temple_taste: float = points(0.0, "Added to each own stone at the Temple")
    burial_taste: float = points(0.0, "Added to each own stone in the Burial Chamber")
    obelisks_taste: float = points(0.0, "Added to each own stone at the Obelisks")
    leader_focus: float = share(0.04, "How much more a rival counts for each point of its lead")
    whim: float = factor(0.5, "The most points added to a move at random, so that openings vary")

    # Rivals.
    rivalry: float = factor(1.1, "How much a point for every rival hurts, against an own point")

    # What stones earn later.
    temple_survival: float = share(0.58, "The chance that a Temple stone is paid once more")
    temple_cover: float = factor(0.48, "How much of its worth a Temple stone loses when covered")
    group_growth: float = points(1.99, "What a stone in Burial Chamber A may yet add to a group")
    group_pair: float = points(1.24, "Two stones of one colour unloaded in a row there")
    row_stone: float = points(0.34, "Any stone in Burial Chamber B")
    row_race: float = factor(1.21, "The weight of places gained in a row of Burial Chamber B")
    row_doubt: float = factor(2.89, "How many stones of lead in a row are unsafe at the start")
    obelisk_stone: float = points(-0.11, "Any stone at Obelisks A")
    obelisk_race: float = factor(1.12, "The weight of places gained at Obelisks A")
    obelisk_doubt: float = factor(4.63, "How many stones of lead there are unsafe at the start")
    tower_hope: float = share(0.92, "How far a waiting stone counts as a part of a tower")
    wrath_fear: float = factor(1.34, "The weight of the penalty for a missing site")

    # Cards and perks.
    statue_growth: float = points(1.57, "What a statue may yet add to a set")
    site_growth: float = points(20.83, "The stones that a decorated site gets in a whole game")
    red_card: float = points(2.49, "A red card, judged from afar")
    blue_card: float = points(0.51, "What a blue card is worth beyond its point, at the start")
    unknown_card: float = points(3.08, "The top card of the deck")
    unknown_pair: float = points(3.53, "The face-down pair")
    sled_stone: float = points(0.07, "A stone that a perk puts on the sled")
    temple_stone: float = points(0.74, "A stone that Temple B offers in place of points")
    free_load: float = points(0.72, "The perk that loads a stone")

    # Taking stones.
    take: float = points(2.01, "Taking stones")
    take_each: float = points(-0.69, "Each stone taken")
    take_late: float = points(-1.78, "Taking stones in the last round")
    take_empty: float = points(1.18, "Taking stones with an empty sled")

    # Loading.
    load: float = points(-0.26, "Loading a stone")
    load_worth: float = factor(1.5, "The weight of the stone's mean worth at the free sites")
    load_astern: float = points(0.19, "Each slot further from the bow")
    load_beside_own: float = points(-0.33, "Each own stone already aboard")
    load_beside_rival: float = points(-0.59, "Each rival's stone already aboard")
    load_ready: float = points(0.24, "Leaving the ship ready for anyone to sail")
    load_room: float = points(-0.35, "Each slot of the ship that stays free")

    # Sailing.
    sail: float = points(-1.38, "Sailing a ship")
    sail_fear: float = share(0.2, "How far a ship left waiting is expected to go to its worst site")
    sail_block: float = factor(0.4, "The weight of what the site would have given the other ships")
    sail_waste: float = points(-0.13, "Each free slot that leaves, while the sled has stones")
    sail_deny: float = points(-0.22, "Each free slot that leaves, while the sled is empty")

    # Playing blue cards.
    lever: float = points(-0.08, "Playing a Lever")
    hammer: float = points(-0.37, "Playing a Hammer")
    sail_card: float = points(-0.73, "Playing a Sail card")
    chisel: float = points(-0.29, "Playing a Chisel")
