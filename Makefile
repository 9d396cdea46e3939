PYTHON ?= python3
BIN := .venv/bin
ORCHARD := dist/orchard.zip
EXTRAS := .venv-extras
MEDIA_VENV := .venv-media
MEDIA_TESTS := $(addprefix tests/,replays/test_rendering.py replays/test_uploaded_videos.py \
	replays/test_uploaded_colours.py studies/test_speech.py)
EXTRA_TESTS = $(shell grep -rl --include="test_*.py" mark.extra tests)
BY_FILE := --dist loadfile --no-loadscope-reorder
# Twice the cores of a small machine, as many tests wait for a game or a clip in real time.
SIDE_BY_SIDE := -n 4 $(BY_FILE)
ON_SERVERS := -n 2 $(BY_FILE)
# With UV=path/to/uv, the libraries for tests are installed in a sixth of the time.
MAKE_VENV = $(if $(UV),$(UV) venv --quiet --allow-existing --python $(PYTHON),$(PYTHON) -m venv)
install_into = $(if $(UV),$(UV) pip install --python $1/bin/python,$1/bin/pip install) --quiet
IN_A_SCRATCH_HOME = home=$$(mktemp -d); trap 'rm -r $$home' EXIT; LOOKALIKE_HOME=$$home

TESTS := test test-quick test-on-servers test-extras test-media
.PHONY: demo orchard $(TESTS) lint format translations

$(TESTS): export OPENBLAS_NUM_THREADS = 1
# Or glibc would ask the kernel anew for the memory of every frame and array.
$(TESTS): export MALLOC_MMAP_THRESHOLD_ = 33554432
$(TESTS): export MALLOC_TRIM_THRESHOLD_ = 134217728
# Huge pages make Python's many small objects cheaper to reach.
$(TESTS): export GLIBC_TUNABLES = glibc.malloc.hugetlb=1

demo: .venv/.run
	@$(BIN)/python manage.py demo $(ARGS)

# The example of a web build, with three.js from npm.
orchard: node_modules/.installed
	mkdir -p $(dir $(ORCHARD))
	$(PYTHON) -m zipfile -c $(ORCHARD) examples/orchard/game/* static/js/builds/lookalike.js \
		$(addprefix node_modules/three/,build/three.module.js build/three.core.js LICENSE)

test: .venv/.dev
	$(BIN)/pytest $(SIDE_BY_SIDE) $(ARGS)

# Without the tests that drive a browser or a whole running site, which take over half of the time.
test-quick: .venv/.dev
	$(BIN)/pytest $(SIDE_BY_SIDE) --ignore tests/browser --ignore tests/site $(ARGS)

# The tests of locking, sockets, jobs and backup, again on throw-away PostgreSQL and Redis servers.
# For every test that uses the database: make test-on-servers ARGS="-m django_db"
test-on-servers: .venv/.dev
	$(BIN)/python -m tests.on_servers $(ON_SERVERS) -m "on_servers and not sqlite_only" $(ARGS)

# Training by PPO, a real speech model and an S3 server, whose libraries `make test` does without.
test-extras: $(EXTRAS)/whisper-tiny/model.bin
	TEST_SPEECH_MODEL=$(<D) $(EXTRAS)/bin/pytest -m extra $(EXTRA_TESTS) $(ARGS)

# A newer Python gets other releases of PyAV, NumPy and SciPy: make test-media PYTHON=python3.13
test-media:
	rm -rf $(MEDIA_VENV)
	$(MAKE_VENV) $(MEDIA_VENV)
	$(call install_into,$(MEDIA_VENV)) --no-deps -r requirements.txt
	$(call install_into,$(MEDIA_VENV)) -c requirements-dev.txt hatchling pytest pytest-asyncio \
		pytest-django
	$(MEDIA_VENV)/bin/pytest $(MEDIA_TESTS) $(ARGS)

lint: .venv/.dev node_modules/.installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	npx biome ci
	$(IN_A_SCRATCH_HOME) $(BIN)/python manage.py makemigrations --check --dry-run

format: .venv/.dev node_modules/.installed
	$(BIN)/ruff format .
	$(BIN)/ruff check --fix .
	npx biome check --write

translations: .venv/.dev
	$(IN_A_SCRATCH_HOME) $(BIN)/python manage.py shell --no-imports -v0 \
		-c "from lookalike.locale.catalogues import update_all; update_all()"

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Lookalike needs Python 3.11 or later: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

.venv/.run: requirements.txt | $(BIN)/python
	@echo "Installing into .venv. This takes a minute, once."
	$(BIN)/pip install --quiet --no-deps -r requirements.txt
	@touch $@

.venv/.dev: requirements-dev.txt .venv/.run
	$(call install_into,.venv) --no-deps -r requirements-dev.txt
	@touch $@

$(EXTRAS)/.installed: requirements-dev.txt .ci/extras.txt
	$(MAKE_VENV) $(EXTRAS)
	$(call install_into,$(EXTRAS)) -c requirements-dev.txt -e '.[reinforcement,s3,speech]' \
		-r .ci/extras.txt
	@touch $@

$(EXTRAS)/whisper-tiny/model.bin: $(EXTRAS)/.installed
	$(EXTRAS)/bin/ct2-transformers-converter --model openai/whisper-tiny \
		--copy_files tokenizer.json preprocessor_config.json --output_dir $(@D) --force

node_modules/.installed: package-lock.json
	npm ci --no-audit --no-fund
	@touch $@
