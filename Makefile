PYTHON ?= python3
BIN := .venv/bin
SIDE_BY_SIDE := -n 3 --dist loadfile --no-loadscope-reorder

.PHONY: demo test test-on-servers lint format translations

test test-on-servers: export OPENBLAS_NUM_THREADS = 1

demo: .venv/.run
	@$(BIN)/python manage.py demo $(ARGS)

test: .venv/.dev
	$(BIN)/pytest $(SIDE_BY_SIDE) $(ARGS)

# The tests that use the database, again on throw-away PostgreSQL and Redis servers.
test-on-servers: .venv/.dev
	$(BIN)/python -m tests.on_servers $(SIDE_BY_SIDE) -m django_db $(ARGS)

lint: .venv/.dev node_modules/.installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	npx biome ci
	home=$$(mktemp -d); trap 'rm -r $$home' EXIT; \
		LOOKALIKE_HOME=$$home $(BIN)/python manage.py makemigrations --check --dry-run

format: .venv/.dev node_modules/.installed
	$(BIN)/ruff format .
	$(BIN)/ruff check --fix .
	npx biome check --write

translations: .venv/.dev
	$(BIN)/python -m lookalike.locale.catalogues

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Lookalike needs Python 3.11 or later: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

.venv/.run: requirements.txt | $(BIN)/python
	@echo "Installing into .venv. This takes a minute, once."
	$(BIN)/pip install --quiet --no-deps -r requirements.txt
	@touch $@

.venv/.dev: requirements-dev.txt .venv/.run
	$(BIN)/pip install --quiet --no-deps -r requirements-dev.txt
	@touch $@

node_modules/.installed: package-lock.json
	npm ci --no-audit --no-fund
	@touch $@
