# Each target sets up what it needs in .venv, at the versions in requirements.lock.
PYTHON ?= python3
NEWEST ?= python3.14
BIN := .venv/bin
INSTALL := -m pip install --quiet --disable-pip-version-check
PIP := $(BIN)/python $(INSTALL)
WITH_TESTS := --no-compile --editable ".[cluster,tune]" hypothesis pytest pytest-xdist

.PHONY: demo test lint check wheel-test newest-test lowest-test trials bench reports players baselines golden lock

demo: .venv/.run
	$(BIN)/simbalance run imhotep --games 1M --players 4

test: lint
	$(BIN)/pytest -n auto --dist loadfile -q -rs

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# This project's own drift gate.
check: .venv/.run
	$(BIN)/simbalance check experiments/gate/*.toml

wheel-test: .venv/.dev
	$(BIN)/pytest -q -m packaging

# The engine leans on Python's own workings, which change with each version.
newest-test: .venv-newest/.ready
	.venv-newest/bin/pytest -n auto --dist loadfile -q -m "not trial" tests/engine tests/test_tour.py

# The oldest versions that pyproject.toml admits. Only Python 3.11 has wheels of them all.
lowest-test: .venv-lowest/.ready
	.venv-lowest/bin/pytest -n auto --dist loadfile -q -m "not trial" \
		tests/test_tour.py tests/cli tests/runs/test_tables*.py

trials: .venv/.dev
	$(BIN)/pytest -n auto -q -m trial

bench: .venv/.bench
	$(BIN)/python -m benchmarks $(ONLY)

reports: .venv/.dev
	$(BIN)/python -m reports.build $(ONLY)

# The shipped players, each as GAME-PLAYERS-BUDGET. They take about two hours on two cores.
PLAYERS := pig-2-100k imhotep-2-160k imhotep-3-420k imhotep-4-1400k \
	egyptians-2-30k egyptians-3-30k egyptians-4-60k ankh-2-32k ankh-3-110k ankh-4-24k ankh-5-16k
players: .venv/.run
	for each in $(filter $(ONLY)%,$(PLAYERS)); do set -- $$(echo $$each | tr - ' '); \
		$(BIN)/simbalance train experiments/players/$$1.toml -p $$2 --budget $$3 --overwrite \
			-o strategies/$$1/trained-$$2p.npz || exit; done

baselines: .venv/.run
	for file in experiments/gate/*.toml; do $(BIN)/simbalance baseline $$file || exit; done

golden: .venv/.dev
	$(BIN)/python -m tests.golden

lock: .venv/.dev
	$(PIP) uv
	$(BIN)/uv pip compile pyproject.toml --all-extras --group dev --universal --python-version 3.11 \
		--no-header --no-annotate --quiet --output-file requirements.lock

$(BIN)/python:
	$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or later is needed: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

.venv/.run: pyproject.toml requirements.lock | $(BIN)/python
	@echo "Installing into .venv; the first time takes a minute."
	$(PIP) --constraint requirements.lock --editable .
	touch $@

.venv/.dev: .venv/.run
	$(PIP) --requirement requirements.lock
	touch $@

.venv-newest/.ready: pyproject.toml requirements.lock
	"$(NEWEST)" -m venv --clear .venv-newest
	.venv-newest/bin/python $(INSTALL) --constraint requirements.lock $(WITH_TESTS)
	touch $@

.venv-lowest/.ready: pyproject.toml
	$(PYTHON) -m venv --clear .venv-lowest
	.venv-lowest/bin/python tests/lowest_bounds.py > .venv-lowest/bounds.txt
	.venv-lowest/bin/python $(INSTALL) --constraint .venv-lowest/bounds.txt $(WITH_TESTS)
	touch $@

.venv/.bench: .venv/.dev
	$(PIP) "pip>=25.1"
	$(PIP) --constraint requirements.lock --group bench
	touch $@
