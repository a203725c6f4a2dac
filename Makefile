PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
PYTEST := $(BIN)/python -m pytest -q -n auto --dist worksteal
# How many times as many cases `make fuzz` tries as `make test` does.
FUZZ ?= 100

.PHONY: demo test quick lint lowest fuzz sanitize bench generated

demo: $(VENV)/.installed
	$(BIN)/cardwright simulate finalwar "Greenwood Host" "Moonlit Horde" -n 1000000 --seed 1

test: $(VENV)/.installed-dev
	$(PYTEST)

quick: $(VENV)/.installed-dev
	$(PYTEST) -m "not slow"

lint: $(VENV)/.installed-dev node_modules/.installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/python -m mypy
	npm run --silent lint

lowest:
	PYTHON=$(PYTHON) .ci/lowest

fuzz: $(VENV)/.installed-dev
	CARDWRIGHT_FUZZ=$(FUZZ) $(PYTEST) --timeout=$$((900 * $(FUZZ))) tests/fuzz

sanitize: $(VENV)/.installed-dev
	$(BIN)/python tests/sanitize.py

bench: $(VENV)/.installed-dev
	$(BIN)/python benchmarks/run.py

generated: $(VENV)/.installed-dev
	$(BIN)/python tests/test_generated.py

node_modules/.installed: package.json
	npm install --silent --no-package-lock --no-audit --no-fund
	touch $@

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install -q -e .
	touch $@

$(VENV)/.installed-dev: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install -q -e ".[dev]"
	touch $(VENV)/.installed $@
