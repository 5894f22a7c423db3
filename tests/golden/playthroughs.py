"""One stored game of each shipped game, and a digest of many. Random players play them all.

python -m tests.golden [--same-rules]

writes them afresh. If the games have changed but the rules' `version` has not, it refuses;
`--same-rules` overrides that after a change to the engine's chance or to the order of moves.
"""

import sys
from hashlib import blake2b
from pathlib import Path

from simbalance.engine.play.chunk import play_chunk
from simbalance.engine.play.job import GameInt
from simbalance.engine.play.table import Sitting
from simbalance.questions.replay.story import Story
from simbalance.questions.replay.telling import ending, story_text
from simbalance.questions.verify.suite import cells_to_check
from simbalance.runs.loading.catalog import game_names
from simbalance.runs.spec.experiment import make_experiment

GAMES_IN_DIGEST = 240  # for each player count and variant


def path_of(name):
    return Path(__file__).with_name(f"{name}.txt")


def playthrough(name):
    """The first line is the version, and the second a digest of lengths, winners and scores."""
    cells, digest = cells_to_check(make_experiment(name, {})), blake2b(digest_size=8)
    for cell in cells:
        sitting = Sitting(cell.table(), 0, -(-GAMES_IN_DIGEST // cell.seating.block_size))
        play_chunk(sitting)
        lengths = sitting.game_ints[: GameInt.DECISIONS + 1, : sitting.games]
        results = sitting.seat_floats[:, : sitting.games * cell.players]
        digest.update(repr((lengths.tolist(), results.round(6).tolist())).encode())
    game = cells[0].game.game
    usual = next(cell for cell in cells if cell.players == game.usual_players)
    story = Story(usual.table(), 0, 0)
    story.tell()
    for step in story.steps[1:-1]:
        del step["board"]
    return (
        f"{game.title}, rules version {game.version}\n"
        f"Digest of all player counts and variants: {digest.hexdigest()}\n\n"
        f"{story_text(story.seats, story.steps)}\n\n{ending(story.row, story.seats)}\n"
    )


def needs_new_version(old, new):
    (old_version, old_digest), (version, digest) = (text.split("\n")[:2] for text in (old, new))
    return version == old_version and digest != old_digest


def regenerate(same_rules):
    refused = []
    for name in game_names():
        path, text = path_of(name), playthrough(name)
        if path.exists() and needs_new_version(path.read_text("utf-8"), text) and not same_rules:
            refused.append(name)
        else:
            path.write_text(text, "utf-8", newline="\n")
    if refused:
        sys.exit(f"Raise the `version` of {', '.join(refused)}: the rules now play differently.")
