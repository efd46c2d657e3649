PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test lint bench

run: .venv/.runtime
	$(BIN)/arena tournament example_bots/ --games 4

test: .venv/.dev
	$(BIN)/pytest --numprocesses auto --dist worksteal

lint: .venv/.dev
	$(BIN)/ruff check . .ci
	$(BIN)/ruff format --check . .ci
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/.dev
	$(BIN)/python -m compileall -q arena
	$(BIN)/python -m benchmarks.speed
	$(BIN)/python -m benchmarks.big_field
	$(BIN)/python -m benchmarks.cluster_cost
	$(BIN)/python -m benchmarks.learning

.venv/.runtime: pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or later is needed: make PYTHON=python3.11")'
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --disable-pip-version-check --editable .
	touch $@

.venv/.dev: .venv/.runtime
	$(BIN)/pip install --quiet --disable-pip-version-check --editable '.[dev]'
	touch $@
