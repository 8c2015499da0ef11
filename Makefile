PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test test-postgres lint check-install install

demo: install
	$(BIN)/listings demo

test: .venv/dev-installed
	$(BIN)/pytest -n auto --dist worksteal

test-postgres: .venv/dev-installed
	$(BIN)/pytest -n auto --dist worksteal --postgres

lint: .venv/dev-installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

check-install:
	PYTHON=$(PYTHON) .ci/check-install wheel

install: .venv/installed

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/dev-installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable ".[all,dev]"
	touch .venv/installed $@

# PyTorch is large, so `make test` does without it and skips the real model's tests.
.venv/semantic-installed: .venv/dev-installed
	$(BIN)/pip install --quiet torch==2.13.0 --editable ".[all,dev,semantic]"
	touch $@
