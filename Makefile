# Needs only make and Python 3.11 to 3.13. ARGS goes to the command that a target runs:
#   make serve ARGS="--port 9000"

# If no Python fits, python3 says why.
FITS = deploy/fits_lock.py
PYTHON ?= $(shell for python in python3 python3.13 python3.12 python3.11; do \
	$$python $(FITS) 2>/dev/null && echo $$python && exit; done; echo python3)
BIN = .venv/bin
# The locks are complete, and leave out those of pyserini's requirements that are not used.
INSTALL = $(BIN)/python -m pip install --disable-pip-version-check --no-deps --no-compile
# pip would compile on one core, and the libraries' own tests too.
COMPILE = $(BIN)/python -m compileall -qq -j 0 -x /tests/ .venv/lib app compositionality indexer
RESOLVE = $(BIN)/uv pip compile pyproject.toml --python-version 3.11 --no-header --no-annotate
LOCK = $(RESOLVE) --quiet --universal
PYTEST = -m pytest --numprocesses auto --maxprocesses 4 --dist loadfile $(ARGS)

.PHONY: install serve test lint bench accuracy lock test-installs test-oldest
.NOTPARALLEL:

install: .venv/installed

serve: .venv/installed
	$(BIN)/compositionality serve $(ARGS)

test: .venv/installed-dev
	$(BIN)/compositionality download
	$(BIN)/python $(PYTEST)

# Installs both distributions from a wheel and from the last commit, and runs them elsewhere.
test-installs: .venv/installed-dev
	$(BIN)/compositionality download wordnet models
	$(BIN)/python -m pytest tests/installs.py --capture no $(ARGS)

# The tests with each direct dependency at its lower bound. Those have wheels for Python 3.11.
OLDEST = .venv/oldest
test-oldest: .venv/installed-dev
	$(BIN)/uv venv --quiet --clear --python 3.11 $(OLDEST)
	$(RESOLVE) --extra cluster --extra bench --resolution lowest-direct > $(OLDEST)/bounds.txt
	$(RESOLVE) --all-extras --constraint $(OLDEST)/bounds.txt > $(OLDEST)/all.txt
	$(BIN)/uv pip install --quiet --python $(OLDEST) --no-deps --compile-bytecode \
		--requirement $(OLDEST)/all.txt --editable .
	$(OLDEST)/bin/compositionality download
	$(OLDEST)/bin/python $(PYTEST)

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict
	$(BIN)/lint-imports --no-cache
	$(BIN)/hadolint Dockerfile

ifneq ($(filter bench accuracy,$(MAKECMDGOALS)),)
ifeq ($(and $(CORPUS),$(GOLD)),)
$(error Name the data: make $(MAKECMDGOALS) CORPUS=folder GOLD=folder)
endif
endif

bench: .venv/installed-dev
	$(BIN)/python -m benchmarks.speed --corpus "$(CORPUS)" --gold "$(GOLD)" $(ARGS)

accuracy: .venv/installed-dev
	$(BIN)/python -m benchmarks.accuracy --corpus "$(CORPUS)" --gold "$(GOLD)" $(ARGS)

# Run this after a change to the dependencies. Pins stay as they are, unless ARGS=--upgrade.
lock: .venv/installed-dev
	$(LOCK) --all-extras --output-file requirements-dev.lock $(ARGS)
	$(LOCK) --constraint requirements-dev.lock --output-file requirements.lock

# pip is the last thing that venv makes, so an interrupted run is made again.
$(BIN)/pip:
	@command -v "$(PYTHON)" >/dev/null || \
		{ echo "There is no $(PYTHON). Install Python 3.13, 3.12 or 3.11." >&2; exit 1; }
	@"$(PYTHON)" $(FITS)
	"$(PYTHON)" -m venv .venv

.venv/installed: pyproject.toml requirements.lock $(BIN)/pip
	$(INSTALL) --requirement requirements.lock
	$(INSTALL) --quiet --editable .
	@$(COMPILE) || true
	@touch $@

.venv/installed-dev: requirements-dev.lock .venv/installed
	$(INSTALL) --quiet --requirement requirements-dev.lock
	@$(COMPILE) || true
	@touch $@
