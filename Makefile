PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test check bench

demo: .venv/app
	$(BIN)/annotator demo $(ARGS)

test: .venv/dev
	@(command -v chromium || command -v chromium-browser || command -v google-chrome) >/dev/null \
		|| $(BIN)/playwright install chromium \
		|| echo "Chromium could not be installed, so the browser tests will skip."
	$(BIN)/pytest $(ARGS)

check: .venv/dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/dev
	$(BIN)/python -m benchmarks $(ARGS)

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/app: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

.venv/dev: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable ".[dev]"
	touch $@ .venv/app
