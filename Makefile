PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --constraint constraints.txt

.PHONY: demo test lint test-wheel

demo: .venv/.runtime
	$(BIN)/tidings demo $(ARGS)

test: .venv/.dev
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadfile -rs $(ARGS)

lint: .venv/.dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

test-wheel: .venv/.dev
	.ci/test-wheel $(abspath $(BIN))/python

.venv/.runtime: pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Tidings needs Python 3.11 or newer: try make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv
	@echo 'Installing Tidings into .venv'
	@$(INSTALL) --editable . || { echo "$(OFFLINE)" >&2; exit 1; }
	touch $@

.venv/.dev: .venv/.runtime
	$(INSTALL) 'pip>=25.1'
	$(INSTALL) --editable '.[dask,postgres,speech]' --group dev
	touch $@

OFFLINE := The Python packages could not be installed. With no network, run 'pip download . hatchling editables -c constraints.txt -d wheels' on a machine that has one, copy the folder here and set PIP_NO_INDEX=1 PIP_FIND_LINKS=wheels.
