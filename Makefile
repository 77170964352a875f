PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test test-js test-digikam check check-platforms bench

demo: .venv/app
	$(BIN)/annotator demo $(ARGS)

# One thread a worker: more would only compete with the other worker's browser and server.
test: .venv/dev test-js
	@(command -v chromium || command -v chromium-browser || command -v google-chrome) >/dev/null \
		|| $(BIN)/playwright install chromium \
		|| echo "Chromium could not be installed, so the browser tests will skip."
	OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses 2 --dist worksteal $(ARGS)

# These need Node, but no package.
test-js:
	@if command -v npm >/dev/null; then npm test; \
	elif [ -n "$$CI" ]; then echo "Node is not installed, and with CI set no test may skip." >&2; exit 1; \
	else echo "Node is not installed, so the JavaScript tests are skipped."; fi

# Outside CI, since digiKam is a 700 MB install: see docs/guide/photo-programs.md.
test-digikam: .venv/dev
	CI=true $(BIN)/pytest tests/programs/digikam_round_trip.py $(ARGS)

check: .venv/dev node_modules/.ready
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/cog --check -I . docs/reference/options.md
	npm run check

# Outside CI, since each system takes as long as a first run of mypy.
check-platforms: .venv/dev
	$(BIN)/mypy --platform win32 --cache-dir .mypy_cache/win32 annotator pages app.py
	$(BIN)/mypy --platform darwin --cache-dir .mypy_cache/darwin annotator pages app.py

bench: .venv/dev .bench/peers/ready .bench/label-studio/ready
	$(BIN)/python -m benchmarks $(ARGS)

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/app: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

.venv/dev: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable ".[dev]"
	touch $@ .venv/app

node_modules/.ready: package.json
	npm install --no-audit --no-fund
	touch $@

# The peers' requirements clash with ours and with each other's, so each has an environment of its own.
.bench/peers/ready: PEER = torch==2.13.0 transformers==5.27.1 pillow scikit-activeml==1.0.1 faiss-cpu==1.16.1
.bench/label-studio/ready: PEER = label-studio==1.23.2
.bench/%/ready:
	$(PYTHON) -m venv $(@D)
	$(@D)/bin/python -m pip install --quiet $(PEER)
	touch $@
