"""Random play on one core, against OpenSpiel's two C++ routes and Pgx."""

from typing import Any

from benchmarks import ours
from benchmarks.timing import Work, one_core, race

PGX_BATCH = 8192  # the fastest of 256, 1,024 and 8,192


def evaluate_bots(name: str, games: int) -> Work:
    """The C++ loop that gives a result for each game."""
    import pyspiel

    game = pyspiel.load_game(name)
    bots = [pyspiel.make_uniform_random_bot(seat, seat) for seat in range(game.num_players())]

    def work() -> float:
        for seed in range(games):
            pyspiel.evaluate_bots(game.new_initial_state(), bots, seed)
        return games

    return work


def decisions_in(name: str, games: int = 2_000) -> float:
    """The mean number of players' moves in a random game, not counting dice."""
    import pyspiel

    game, moves = pyspiel.load_game(name), 0
    bots = [pyspiel.make_uniform_random_bot(seat, seat) for seat in range(game.num_players())]
    for seed in range(games):
        state = game.new_initial_state()
        pyspiel.evaluate_bots(state, bots, seed)
        moves += sum(each.player >= 0 for each in state.full_history())
    return moves / games


def rollouts(name: str, games: int) -> Work:
    """The faster C++ route, which gives only an average."""
    import pyspiel

    # Python reaches the evaluator only through a search. One simulation calls it once, at the root.
    game = pyspiel.load_game(name)
    bot = pyspiel.MCTSBot(
        game, pyspiel.RandomRolloutEvaluator(games, 0), 1, 1, 100, False, 0, False
    )

    def work() -> float:
        bot.mcts_search(game.new_initial_state())
        return games

    return work


def pgx_batches(name: str, batches: int) -> Work:
    import jax
    import jax.numpy as jnp
    import pgx

    game = pgx.make(name)

    def step(carry: Any) -> Any:
        state, key = carry
        key, draw = jax.random.split(key)
        # One random number for each game. One for each legal move halves Pgx's speed.
        counts = jnp.cumsum(state.legal_action_mask, axis=1)
        moves = (counts <= jax.random.uniform(draw, (PGX_BATCH, 1)) * counts[:, -1:]).sum(axis=1)
        return jax.vmap(game.step)(state, moves), key

    def batch(key: Any) -> Any:
        state = jax.vmap(game.init)(jax.random.split(key, PGX_BATCH))
        return jax.lax.while_loop(lambda carry: ~carry[0].terminated.all(), step, (state, key))[0]

    play = jax.jit(lambda key: jax.lax.map(lambda each: batch(each).rewards, key))
    keys = jax.random.split(jax.random.PRNGKey(0), batches)

    def work() -> float:
        play(keys).block_until_ready()
        return batches * PGX_BATCH

    return work


def scaled(work: Work, factor: float) -> Work:
    return lambda: work() * factor


def main() -> None:
    for name, games in (("pig", 400_000), ("connect_four", 2_000_000), ("tic_tac_toe", 4_000_000)):
        peers = {
            "OpenSpiel evaluate_bots": evaluate_bots(name, games // 20),
            "OpenSpiel RandomRolloutEvaluator": rollouts(name, games // 8),
        }
        if name != "pig":  # Pgx has no Pig
            peers["Pgx"] = pgx_batches(name, games // 8 // PGX_BATCH)
        race(f"{name}, games with rows in memory", ours.loop(name, games, rows=True), peers)

    pig = {
        "OpenSpiel evaluate_bots on Pig": scaled(evaluate_bots("pig", 40_000), decisions_in("pig"))
    }
    in_memory = ours.loop("imhotep", 200_000, rows=True, decisions=True)
    race("imhotep, decisions with rows in memory", in_memory, pig)
    written = scaled(ours.stored("imhotep", 400_000, jobs=1), in_memory() / 200_000)
    race("imhotep, decisions with rows written", written, pig)


if __name__ == "__main__":
    with one_core():
        main()
