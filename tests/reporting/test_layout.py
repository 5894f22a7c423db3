"""Every question's figures at 1 to 12 set-ups. The default run takes a sample of the sizes."""

from dataclasses import replace

import pytest
from matplotlib.figure import Figure

import simbalance
from tests.gallery import CHANGES, GALLERY
from tests.reporting.documents import of_compare, of_length, of_run, of_sweep
from tests.reporting.layout import faults
from tests.stats.synthetic import walk

LONG = "the second printing, with a wider market and shorter rounds, number"


def sizes(*sampled, least=1):
    marks = {size: [] if size in sampled else [pytest.mark.trial] for size in range(least, 13)}
    return [pytest.param(size, marks=marks[size]) for size in marks]


def assert_laid_out(figures):
    assert figures
    found = {name: faults(draw()) for name, draw in figures.items()}
    assert not {name: faults for name, faults in found.items() if faults}


def setups(size, player_counts):
    """Variants with long names, and rules that differ enough for every figure to be drawn."""
    cells = []
    for place in range(size):
        step, players = divmod(place, len(player_counts))
        cell = walk(
            120,
            player_counts[players],
            head_start=3 * step,
            bonus=step,
            cap=30 - 2 * step,
            skills={"a careful hoarder of resources": 0, "b": 1},
        )
        cells.append(replace(cell, variant=f"{LONG} {step}", settings={"head_start": 3 * step}))
    return cells


def of(document):
    return {figure.name: figure for figure in document.figures}


@pytest.mark.parametrize("size", sizes(1, 6, 12))
@pytest.mark.parametrize("build", [of_run, of_length])
def test_variants_as_they_stand(build, size):
    assert_laid_out(of(build(*setups(size, [4]))))


@pytest.mark.parametrize("size", sizes(3, 12, least=2))
@pytest.mark.parametrize("build", [of_compare, of_sweep])
def test_variants_compared(build, size):
    assert_laid_out(of(build(*setups(size, [4]), metrics=["margin.mean", "points_*.mean"])))


@pytest.mark.parametrize("size", sizes(12, least=4))
@pytest.mark.parametrize("build", [of_run, of_length, of_compare, of_sweep])
def test_variants_at_several_player_counts(build, size):
    assert_laid_out(of(build(*setups(size, [2, 3, 5]))))


@pytest.mark.parametrize("size", sizes(5, least=2))
def test_player_counts_alone(size):
    assert_laid_out(of(of_run(*(walk(120, players) for players in range(2, size + 2)))))


def pig_variants(size):
    return {f"{LONG} {place}": {"target": 10 + 2 * place} for place in range(size)}


@pytest.fixture
def scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return {"jobs": 1, "report": False}


@pytest.mark.parametrize("size", sizes(2))
def test_a_tournament_of_variants(size, scratch):
    options = {"strategies": ["hold", "random"], "variants": pig_variants(size), "games": 100}
    assert_laid_out(simbalance.tournament("pig", **options, **scratch).figures)


@pytest.mark.parametrize("size", sizes(12, least=2))
def test_a_tournament_of_strategies(size, scratch):
    strategies = [f"hold:at={3 * place + 2}" for place in range(size)]
    assert_laid_out(
        simbalance.tournament("pig", strategies=strategies, games=40, **scratch).figures
    )


@pytest.mark.parametrize("size", sizes(1, 12))
def test_the_gate(size, scratch, tmp_path):
    variants = [
        f'[variants."{name}"]\ntarget = {rules["target"]}\n'
        for name, rules in pig_variants(size).items()
    ]
    (tmp_path / "gate.toml").write_text("\n".join(['game = "pig"\ngames = 300', *variants]))
    simbalance.baseline("gate.toml", jobs=1)
    changed = {"settings": {"head_start.2": 6}, "budget": 600 * size}
    assert_laid_out(simbalance.check("gate.toml", **changed, **scratch).figures)


@pytest.mark.parametrize("size", sizes(12, least=2))
def test_tuning(size, scratch):
    options = {
        "vary": {"head_start.2": range(size)},
        "goals": ["seat_spread=min"],
        "budget": 20_000,
    }
    assert_laid_out(simbalance.tune("pig", **options, **scratch).figures)


def test_an_audit(scratch):
    assert_laid_out(simbalance.audit("pig", budget=5000, **scratch).figures)


@pytest.mark.trial
@pytest.mark.parametrize("kind", GALLERY)
def test_every_kind_of_game(kind, scratch):
    key, *values = CHANGES[kind]
    game, options = str(GALLERY[kind]), {"games": 400, **scratch}
    results = [
        simbalance.run(game, **options),
        simbalance.length(game, **options),
        simbalance.compare(game, *(f"{key}={value}" for value in values), **options),
        simbalance.sweep(game, vary={key: values}, **options),
    ]
    assert_laid_out(
        {
            (place, name): draw
            for place, result in enumerate(results)
            for name, draw in result.figures.items()
        }
    )


def test_each_fault_is_found():
    drawn = Figure()
    drawn.add_axes((0.1, 0.1, 0.8, 0.01)).set(xticks=[], yticks=[])
    drawn.text(0.5, 0.5, "first")
    drawn.text(0.51, 0.5, "second")
    drawn.text(0.98, 0.9, "off the edge")
    assert [fault.partition(":")[0] for fault in faults(drawn)] == [
        "clipped",
        "overlap",
        "collapsed",
    ]
