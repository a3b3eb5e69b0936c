PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

# uv installs this in seconds and pip in minutes. pip remains for where uv fails, as behind a mirror that only pip knows.
PROJECT = --quiet --constraint constraints.txt --editable ".[$*]"
PIP := $(BIN)/python -m pip --disable-pip-version-check
NATIVE_AGENTS := --agent langgraph-native --agent autogen-native --agent smolagents-native
NODE_EXAMPLE := examples/agents/node

.PHONY: run test exhaustive quick lint docs wheel

run: $(VENV)/.frameworks
	$(BIN)/are run builtin:smoke $(NATIVE_AGENTS) --model oracle
	$(BIN)/are profile $(NATIVE_AGENTS) --brief

test: $(VENV)/.dev $(NODE_EXAMPLE)/node_modules
	$(BIN)/pytest -q -n auto --maxprocesses 8 --dist worksteal

# The tests in which arms take turns over a large sample play every case with every arm.
exhaustive:
	ARE_TEST_EXHAUSTIVE=1 $(MAKE) test

quick: $(VENV)/.dev
	$(BIN)/pytest -q -n auto --maxprocesses 8 -m quick

lint: $(VENV)/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

docs: $(VENV)/.dev
	$(BIN)/python docs/generate.py

wheel: $(VENV)/.dev
	$(BIN)/python .ci/check_wheel

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit("Python 3.11 or later is needed: make PYTHON=python3.12" if sys.version_info < (3, 11) else 0)'
	$(PYTHON) -m venv $(VENV)

# Without Node, the test of that example skips.
$(NODE_EXAMPLE)/node_modules: $(NODE_EXAMPLE)/package.json
	if command -v npm >/dev/null; then cd $(NODE_EXAMPLE) && npm install --no-audit --no-fund; fi

# One stamp for each extra, so that `make run` does not install the test tools.
$(VENV)/.frameworks $(VENV)/.dev: $(VENV)/.%: pyproject.toml constraints.txt | $(BIN)/python
	($(PIP) install --quiet uv && $(BIN)/uv pip install --compile-bytecode --python $(BIN)/python $(PROJECT)) || $(PIP) install $(PROJECT)
	@touch $@ $(VENV)/.frameworks
