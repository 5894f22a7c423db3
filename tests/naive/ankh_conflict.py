"""The naive referee's Conflict in Ankh. The choices are listed in `tests.naive.ankh`."""

from collections import Counter
from contextlib import suppress
from copy import deepcopy
from dataclasses import replace

from tests.naive.ankh_map import ring
from tests.naive.ankh_position import (
    Figure,
    Monument,
    TopReached,
    ascending,
    ask,
    beside,
    count_regions,
    figures_in,
    figures_of,
    gain_devotion,
    has_ankh_token,
    has_sun_token,
    monument_kinds,
    monuments_of,
    open_land,
    put_token,
    regions,
    sides_in,
    terrain,
)

YES_OR_NO = {False, True}


def resolve_conflict(position, trigger, choices):
    """The position after a Conflict that the side `trigger` set off. No marker is moved."""
    position = deepcopy(position)
    with suppress(TopReached):
        Conflict(position, trigger, choices).run()
    return position


def majorities(position, side, region):
    def count(owner, kind):
        return len(monuments_of(position, owner, kind) & region)

    return sum(
        all(count(side, kind) > count(other, kind) for other in position.gods if other != side)
        for kind in monument_kinds(position)
    )


def sun_bonus(position, side, region):
    return int(any(position.figures[spot].radiant for spot in figures_in(position, side, region)))


def enemies_beside(position, spot):
    near = [position.figures[h] for h in beside(position, {spot}) if h in position.figures]
    return [figure for figure in near if figure.owner != position.figures[spot].owner]


def figure_strength(position, spot):
    figure = position.figures[spot]
    if any(enemy.kind == "androsphinx" for enemy in enemies_beside(position, spot)):
        return 0
    if figure.kind != "god":
        return 1
    god = position.gods[figure.owner]
    most = max(len(monuments_of(position, figure.owner, k)) for k in monument_kinds(position))
    return (3 if "resplendent" in god.powers and most >= 3 else 1) + len(god.trapped)


def strength(position, side, region, cards):
    spots = figures_in(position, side, region)
    if not spots:
        return 0
    bonus = {"chariots": 3, "plague": 1, "drought": position.readings.drought_strength}
    total = sum(figure_strength(position, spot) for spot in spots)
    total += sum(bonus.get(card, 0) for card in cards)
    if "temple_attuned" in position.gods[side].powers:
        total += 2 * len(monuments_of(position, side, "temple") & region & beside(position, spots))
    return total


class Conflict:
    """One Conflict, played out on the position in place."""

    def __init__(self, position, trigger, choices):
        self.position = position
        self.choices = choices
        self.tiebreaker = trigger
        self.amun_spent = False

    def run(self):
        position = self.position
        for side, god in position.gods.items():
            if "omnipresent" in god.powers:
                god.followers += count_regions(position, side)
        for spot, figure in position.figures.items():
            if figure.kind == "scorpion":
                claws = {ring(spot)[figure.aim], ring(spot)[(figure.aim + 1) % 6]}
                for target in claws & beside(position, {spot}):
                    position.monuments.pop(target, None)
        for region in regions(position):
            sides = sides_in(position, region)
            if len(sides) == 1:
                gain_devotion(position, sides[0], majorities(position, sides[0], region))
                gain_devotion(position, sides[0], 1 + sun_bonus(position, sides[0], region))
            elif sides:
                Battle(self, region, sides).run()


class Battle:
    def __init__(self, conflict, region, sides):
        self.conflict = conflict
        self.position = conflict.position
        self.gods = conflict.position.gods
        self.region = region
        self.sides = sides
        self.cards = {}
        self.flooded = set()  # the hexes of figures that a Flood shelters
        self.killed = Counter()

    def ask(self, kind, side, options):
        return ask(self.conflict.choices, kind, side, options)

    def here(self, side):
        return figures_in(self.position, side, self.region)

    def mortals(self, side):
        return {spot for spot in self.here(side) if self.position.figures[spot].kind != "god"}

    def standing_on(self, side, ground):
        return {spot for spot in self.here(side) if terrain(self.position, spot) == ground}

    def holders(self, power):
        found = [side for side in self.sides if power in self.gods[side].powers]
        return ascending(self.position, found)

    def players_of(self, card):
        return ascending(self.position, [side for side in self.sides if card in self.cards[side]])

    def run(self):
        position = self.position
        self.obelisk_moves()
        self.play_cards()
        if position.readings.plague_before_build:
            self.plagues()
            self.builds()
        else:
            self.builds()
            self.plagues()
        for side in ascending(position, sides_in(position, self.region)):
            gain_devotion(position, side, majorities(position, side, self.region))

        headcount = {side: len(self.here(side)) for side in self.sides}
        winner = self.fight()
        losers = [side for side in self.sides if side != winner]
        cat_owners = self.kill({spot for side in losers for spot in self.unprotected(side)})

        for side in self.holders("magnanimous"):
            if side in losers and headcount[side] >= 2:
                gain_devotion(position, side, 2)
        self.cat_curses(cat_owners)
        for side in self.players_of("miracle"):
            gain_devotion(position, side, self.killed[side])
        for side in self.holders("worshipful"):
            if self.ask("worship", side, YES_OR_NO if self.gods[side].followers >= 2 else {False}):
                self.gods[side].followers -= 2
                gain_devotion(position, side, 1)
        for side in losers:
            if "osiris" in self.gods[side].abilities:
                self.place_underworld(side)
        for side in self.players_of("cycle"):
            god = self.gods[side]
            god.hand |= god.played
            god.political_hand += god.political_played
            god.played, god.political_played = set(), []

    def obelisk_moves(self):
        position = self.position
        waiting, arrived = self.holders("obelisk_attuned"), set()
        while waiting:
            side = waiting.pop(0)
            obelisks = monuments_of(position, side, "obelisk") & self.region
            ends = beside(position, obelisks) & open_land(position, side)
            moves = {(start, end) for start in figures_of(position, side) - arrived for end in ends}
            move = self.ask("obelisk", side, moves | {None})
            if move:
                start, end = move
                figure = position.figures.pop(start)
                if figure.kind == "scorpion":
                    figure = replace(figure, aim=self.ask("aim", side, range(6)))
                position.figures[end] = figure
                arrived.add(end)
                waiting.append(side)

    def play_cards(self):
        doubling = None
        for side in self.sides:
            god = self.gods[side]
            entitled = "amun" in god.abilities and not self.conflict.amun_spent
            if entitled and self.ask("amun", side, YES_OR_NO if len(god.hand) >= 2 else {False}):
                self.conflict.amun_spent = True
                doubling = side
        for side in self.sides:
            god = self.gods[side]
            cards = {self.ask("card", side, god.hand)}
            if side == doubling:
                cards.add(self.ask("second_card", side, god.hand - cards))
            self.cards[side] = cards
            god.hand -= cards
            god.played |= cards
        for side in self.players_of("flood"):
            self.flooded |= self.standing_on(side, "fertile")
            self.gods[side].followers += len(self.standing_on(side, "fertile"))

    def plagues(self):
        played = len(self.players_of("plague"))
        for _ in range(played if self.position.readings.auction_per_card else min(played, 1)):
            bids = {
                side: self.ask("bid", side, range(self.gods[side].followers + 1))
                for side in sides_in(self.position, self.region)
            }
            doomed = set()
            for side, bid in bids.items():
                self.gods[side].followers -= bid
                if any(other != side and bids[other] >= bid for other in bids):
                    doomed |= self.mortals(side)
            self.cat_curses(self.kill(doomed))

    def builds(self):
        position = self.position
        for side in self.players_of("build"):
            god = self.gods[side]
            price = 0 if "inspiring" in god.powers else 3
            built = Counter(monument.kind for monument in position.monuments.values())
            options = set()
            if god.followers >= price and has_ankh_token(position, side):
                kinds = [kind for kind in monument_kinds(position) if built[kind] < 10]
                options = {(k, spot) for k in kinds for spot in open_land(position) & self.region}
            building = self.ask("build", side, options | {None})
            if building:
                god.followers -= price
                position.monuments[building[1]] = Monument(building[0], side)

    def fight(self):
        """Find the winner, if there is one, and reward it."""
        position = self.position
        totals = {s: strength(position, s, self.region, self.cards[s]) for s in self.sides}
        best = [s for s in self.sides if self.here(s) and totals[s] == max(totals.values())]
        holder = self.conflict.tiebreaker
        if len(best) == 1:
            winner = best[0]
        elif holder in best and self.ask("tiebreaker", holder, YES_OR_NO):
            winner, self.conflict.tiebreaker = holder, None
        else:
            return None
        god = self.gods[winner]
        margin = totals[winner] - max(totals[side] for side in self.sides if side != winner)
        reward = 3 if "glorious" in god.powers and margin >= 3 else 1
        if "drought" in self.cards[winner]:
            reward += len(self.standing_on(winner, "desert"))
        reward += sun_bonus(position, winner, self.region)
        if position.pharaoh in self.region:
            reward += 1
        gain_devotion(position, winner, reward)
        if "commanding" in god.powers:
            god.followers += 3
        return winner

    def unprotected(self, side):
        doomed = self.mortals(side) - self.flooded
        if "isis" in self.gods[side].abilities:
            guarded = {spot for spot in doomed if enemies_beside(self.position, spot)}
            while given_up := self.ask("isis", side, guarded | {None}):
                guarded.remove(given_up)
            doomed -= guarded
        return doomed

    def kill(self, spots):
        """Remove these figures together, and give the owners of the Cat Mummies among them."""
        dead = [self.position.figures.pop(spot) for spot in spots]
        self.flooded -= spots
        self.killed.update(figure.owner for figure in dead)

        def owners(kind):
            return [figure.owner for figure in dead if figure.kind == kind]

        for side in ascending(self.position, owners("mummy")):
            self.return_mummy(side)
        for side, god in self.gods.items():
            if "anubis" in god.abilities:
                self.trap(side, set(owners("warrior")) - {side})
        return owners("cat_mummy")

    def return_mummy(self, side):
        position = self.position
        god_hex = {h for h in figures_of(position, side) if position.figures[h].kind == "god"}
        ends = beside(position, god_hex) & open_land(position, side)
        if ends:
            end = self.ask("mummy", side, ends)
            radiant = False
            if "ra" in self.gods[side].abilities:
                options = YES_OR_NO if has_sun_token(position, side) else {False}
                radiant = self.ask("sun", side, options)
            position.figures[end] = Figure(side, "mummy", radiant)

    def trap(self, side, victims):
        trapped = self.gods[side].trapped
        while victims:
            victim = self.ask("trap", side, victims | {None} if len(trapped) < 3 else {None})
            if victim is None:
                return
            trapped.append(victim)
            victims = victims - {victim} if self.position.readings.trap_from_each_opponent else None

    def cat_curses(self, owners):
        for owner in ascending(self.position, owners):
            for side in ascending(self.position, set(self.gods) - {owner}):
                put_token(self.position, side, max(self.gods[side].devotion - 1, 0))

    def place_underworld(self, side):
        tokens = self.gods[side].underworld
        starts = tokens | {None} if len(tokens) < 3 else tokens
        moves = {(start, end) for start in starts for end in open_land(self.position) & self.region}
        move = self.ask("underworld", side, moves | {None})
        if move:
            tokens.discard(move[0])
            tokens.add(move[1])
