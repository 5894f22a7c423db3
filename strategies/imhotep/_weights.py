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
    rivalry: float = factor(1.14, "How much a point for every rival hurts, against an own point")

    # What stones earn later.
    temple_survival: float = share(0.6, "The chance that a Temple stone is paid once more")
    temple_cover: float = factor(0.53, "How much of its worth a Temple stone loses when covered")
    group_growth: float = points(2.47, "What a stone in Burial Chamber A may yet add to a group")
    group_pair: float = points(1.09, "Two stones of one colour unloaded in a row there")
    row_stone: float = points(0.12, "Any stone in Burial Chamber B")
    row_race: float = factor(1.41, "The weight of places gained in a row of Burial Chamber B")
    row_doubt: float = factor(3.98, "How many stones of lead in a row are unsafe at the start")
    obelisk_stone: float = points(-0.35, "Any stone at Obelisks A")
    obelisk_race: float = factor(1.39, "The weight of places gained at Obelisks A")
    obelisk_doubt: float = factor(5.91, "How many stones of lead there are unsafe at the start")
    tower_hope: float = share(0.97, "How far a waiting stone counts as a part of a tower")
    wrath_fear: float = factor(1.06, "The weight of the penalty for a missing site")

    # Cards and perks.
    statue_growth: float = points(1.6, "What a statue may yet add to a set")
    site_growth: float = points(22.57, "The stones that a decorated site gets in a whole game")
    red_card: float = points(2.64, "A red card, judged from afar")
    blue_card: float = points(0.73, "What a blue card is worth beyond its point, at the start")
    unknown_card: float = points(3.25, "The top card of the deck")
    unknown_pair: float = points(3.82, "The face-down pair")
    sled_stone: float = points(0.17, "A stone that a perk puts on the sled")
    temple_stone: float = points(0.75, "A stone that Temple B offers in place of points")
    free_load: float = points(0.36, "The perk that loads a stone")

    # Taking stones.
    take: float = points(1.87, "Taking stones")
    take_each: float = points(-0.75, "Each stone taken")
    take_late: float = points(-2.58, "Taking stones in the last round")
    take_empty: float = points(1.76, "Taking stones with an empty sled")

    # Loading.
    load: float = points(-0.12, "Loading a stone")
    load_worth: float = factor(1.94, "The weight of the stone's mean worth at the free sites")
    load_astern: float = points(0.27, "Each slot further from the bow")
    load_beside_own: float = points(-0.64, "Each own stone already aboard")
    load_beside_rival: float = points(-1.04, "Each rival's stone already aboard")
    load_ready: float = points(0.25, "Leaving the ship ready for anyone to sail")
    load_room: float = points(-0.6, "Each slot of the ship that stays free")

    # Sailing.
    sail: float = points(-1.9, "Sailing a ship")
    sail_fear: float = share(
        0.31, "How far a ship left waiting is expected to go to its worst site"
    )
    sail_block: float = factor(0.44, "The weight of what the site would have given the other ships")
    sail_waste: float = points(0.09, "Each free slot that leaves, while the sled has stones")
    sail_deny: float = points(-0.2, "Each free slot that leaves, while the sled is empty")

    # Playing blue cards.
    lever: float = points(0.03, "Playing a Lever")
    hammer: float = points(-0.79, "Playing a Hammer")
    sail_card: float = points(-0.73, "Playing a Sail card")
    chisel: float = points(-0.3, "Playing a Chisel")
