# Each target sets up what it needs in .venv, at the versions in requirements.lock.
PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/python -m pip install --quiet --disable-pip-version-check

.PHONY: demo test lint check wheel-test trials bench reports baselines golden lock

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

trials: .venv/.dev
	$(BIN)/pytest -n auto -q -m trial

bench: .venv/.bench
	$(BIN)/python -m benchmarks $(ONLY)

reports: .venv/.dev
	$(BIN)/python reports/build.py $(ONLY)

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

.venv/.bench: .venv/.dev
	$(PIP) "pip>=25.1"
	$(PIP) --constraint requirements.lock --group bench
	touch $@
