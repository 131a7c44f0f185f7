PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
PARTS := anaphora app dashboard graph_schema ingest queries store weighting

# A strict editable install links each file, so a new file needs a new install. The stamp's name follows the list.
INSTALLED := $(VENV)/installed-$(firstword $(shell find $(PARTS) -type f ! -name '*.pyc' | sort | cksum))

.PHONY: install demo test lint wheel

install: $(INSTALLED)

$(INSTALLED): pyproject.toml
	test -x $(BIN)/python || $(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet --editable '.[dev]' --config-settings editable_mode=strict
	rm -f $(VENV)/installed-*
	touch $@

demo: install
	$(BIN)/afford mesh shop tea --top 5
	$(BIN)/afford build examples --kb demo-kb
	$(BIN)/afford mesh doctor patient --kb demo-kb
	$(BIN)/afford mesh knife bread --any-role --top 1 --why --kb demo-kb

test: install
	$(BIN)/python -m pytest

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

wheel: install
	$(BIN)/python -m pip wheel --quiet --no-deps --wheel-dir dist .
