"""The loop that plays games. The same source runs compiled and interpreted."""

from simbalance.engine.model import hooks
from simbalance.engine.model.bits import fraction, mix, scale
from simbalance.engine.model.lookahead import imagine, is_restricted, list_moves, play
from simbalance.engine.model.moves import AUTO, Moves
from simbalance.engine.model.records import clone
from simbalance.engine.model.state import GameState
from simbalance.engine.model.strategy import Player, ask, forget, player_at
from simbalance.engine.native.unit import inlined
from simbalance.engine.play.job import GameInt, Job, is_stopped, set_current
from simbalance.engine.play.offers import (
    NO_LOT,
    begin_offers,
    choose_by_lot,
    keep_offers,
    note_choice,
)
from simbalance.engine.play.rows import note_knockouts, note_standings, put_int, write_rows


def start_game(job: Job, state: GameState, game: int) -> None:
    """Seed the streams, seat the players and set up, on a state that is still blank."""
    block = job.first_block + game // job.block_size
    for index in range(len(state._streams)):
        stream = state._streams[index]
        stream._key = mix(job.stream_keys[index], block // job.stream_repeats[index])
        stream._restart(1)
    for seat in range(state.players):
        place = job.places[game * state.players + seat]
        state.role[seat] = job.roles[game * state.players + seat]
        state._never[seat], state._always[seat] = job.never[place], job.always[place]
        job.seated[seat] = job.player_addresses[place]
        player = player_at(job.seated[seat])
        player.seat = seat
        player.rng._key = mix(job.seat_keys[seat], block)
        player._turn = 0
        if player._memory_size:
            forget(player)
    begin_offers(job, game)
    hooks.setup(state)


@inlined(always=True)
def decide(job: Job, state: GameState, moves: Moves) -> int:
    """The move of the seat to decide. Its strategy sees only a copy, with the unknown redrawn."""
    if not 0 <= state.seat < state.players:
        raise IndexError(f"state.seat is {state.seat}; seats count from 0 to {state.players - 1}")
    player = player_at(job.seated[state.seat])
    rng = player.rng
    rng._counter = rng._counter if player._turn == state.turn else state.turn << 32
    player._turn = state.turn
    if job.lot_share > 0 and len(moves) > 1 and fraction(job.lots._bits()) < job.lot_share:
        move = choose_by_lot(job, state, moves)
        if move != NO_LOT:
            return move
    if player._entry == 0:
        return moves[scale(rng._bits(), len(moves))]
    if len(moves) == 1:
        return moves[0]
    if player._mistakes > 0 and fraction(rng._bits()) < player._mistakes:
        return moves[scale(rng._bits(), len(moves))]
    return _consult(player, state, moves)


@inlined(always=False)
def _consult(player: Player[object], state: GameState, moves: Moves) -> int:
    world = clone(state)
    imagine(world, state.seat, player.rng)
    move = ask(player, world, moves)
    player.seat = state.seat
    is_legal = False
    for legal in moves:  # quicker than `in`, whose early exit the processor cannot foresee
        is_legal |= legal == move
    if not is_legal:
        # A rule of thumb may name its move without looking at what a restriction has left.
        if is_restricted(state):
            return moves[scale(player.rng._bits(), len(moves))]
        raise ValueError(f"the strategy chose {move}, which is not legal")
    return move


def play_game(job: Job, state: GameState, moves: Moves, game: int) -> None:
    start_game(job, state, game)
    # The length is that of the last step played, so it does not matter whether the rules
    # pass the turn on before they notice that the game is over.
    rounds = turns = 1
    decisions = choices = options = steps = noted = 0
    eliminated = state._eliminated
    note_knockouts(job, eliminated, steps)
    while not state.over and state.round <= job.max_rounds and steps < job.max_steps:
        if is_stopped(job):
            return
        rounds, turns = state.round, state.turn
        list_moves(state, moves)
        move = decide(job, state, moves)
        if job.watch_offers and len(moves) > 1:
            note_choice(job, state, moves, move)
        steps += 1
        decisions += move != AUTO
        choices += len(moves) > 1
        options += len(moves) if len(moves) > 1 else 0
        play(state, move)
        if state._eliminated != eliminated:
            note_knockouts(job, state._eliminated & ~eliminated, steps)
            eliminated = state._eliminated
        if job.has_standings and state.round != rounds:
            while noted < min(state.round - 1, job.max_rounds):
                noted += 1
                note_standings(job, state, noted)
    if state.over and state.turn > turns + 1:
        raise ValueError(
            f"the game ended {state.turn - turns} turns into one call of apply, so its length is "
            "unclear. Return from apply after each next_turn"
        )
    if job.has_standings:
        for number in range(min(noted + 1, rounds), rounds + 1):
            note_standings(job, state, number)
    put_int(job, GameInt.ROUNDS, game, rounds)
    put_int(job, GameInt.TURNS, game, turns)
    put_int(job, GameInt.DECISIONS, game, decisions)
    put_int(job, GameInt.CHOICES, game, choices)
    put_int(job, GameInt.OPTIONS, game, options)
    write_rows(job, state, game, rounds)
    if job.offers_used > job.offers_kept:
        keep_offers(job, state)
    if job.keep_checkpoints:
        job.standings_used += rounds * state.players


def play_games(job: Job, blank: GameState, first: int) -> int:
    """Play from game `first` on. Returns where it stopped: early, if the checkpoints fill up."""
    state = clone(blank)
    moves = Moves()
    for game in range(first, job.games):
        room = len(job.standings) - job.standings_used
        if room < job.max_rounds * blank.players or is_stopped(job):
            return game
        if job.offers_kept > job.offers_room:
            return game
        set_current(job, game)
        state.copy_from(blank)
        play_game(job, state, moves, game)
    return job.games


ENTRY_POINTS = (start_game, decide, play_games)
