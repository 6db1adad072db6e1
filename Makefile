# Every target that needs Python builds its own virtual environment on first use.

# The first Python for which torch and ripser have wheels.
FITS := import sys; sys.exit(not (3, 11) <= sys.version_info < (3, 15))
FOUND = $(shell for each in python3 python3.14 python3.13 python3.12 python3.11; do $$each -c '$(FITS)' 2>/dev/null && echo $$each && break; done)
PYTHON ?= $(or $(FOUND),$(error Install Python 3.11 to 3.14, or name one with PYTHON=path))
VENV ?= .venv
PROFILE ?= sample
ARGS ?=
# The package accepts a range; this is the release that it is tested with.
TORCH := torch==2.13.0

BIN := $(VENV)/bin
REPLICATION := $(BIN)/replication
READY := $(VENV)/.ready
DEV_READY := $(VENV)/.dev-ready

.PHONY: replicate robustness audit check check-sample expected lowest test lint docs bench docker-replicate buildah-replicate

replicate: $(READY)
	$(REPLICATION) run --profile $(PROFILE) $(ARGS)

robustness: $(READY)
	$(REPLICATION) run --profile $(PROFILE) --robustness $(ARGS)

# Status 1 says that a claim failed, which is a result of the audit and not a fault in it.
audit: $(READY)
	$(REPLICATION) audit $(if $(findstring --strict,$(ARGS)),,--intact) $(ARGS)

check: $(READY)
	$(REPLICATION) check $(ARGS)

# The real encoders on the bundled sample, held to their recorded effects.
check-sample: $(READY)
	$(REPLICATION) run --profile sample
	$(REPLICATION) compare --strict fixtures/sample-expected.json runs/latest

# Rewrites both sets of expected values. Commit them alone, and say why they moved.
expected: $(READY)
	$(REPLICATION) check --record
	$(REPLICATION) run --profile sample
	$(BIN)/python -m replication.cli.check runs/latest fixtures/sample-expected.json

# pip cannot resolve to the lowest versions. uv can, and keeps the torch that pip put there.
lowest:
	$(PYTHON) -m venv --clear .venv-lowest
	.venv-lowest/bin/pip install --quiet $(TORCH) uv
	.venv-lowest/bin/pip uninstall --quiet --yes filelock jinja2
	.venv-lowest/bin/uv pip install --python .venv-lowest --resolution lowest-direct --editable .
	.venv-lowest/bin/replication check
	.venv-lowest/bin/replication audit --out .venv-lowest/audit

# Each worker has a core, so more threads would only fight. Tests of threads set their own number.
test: $(DEV_READY)
	NUMBA_NUM_THREADS=1 OMP_NUM_THREADS=1 RAYON_NUM_THREADS=1 \
		$(BIN)/pytest -n auto --dist loadfile --no-loadscope-reorder $(ARGS)

lint: $(DEV_READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# A broken link is a warning, and any warning fails the build.
docs: $(DEV_READY)
	$(BIN)/sphinx-build --quiet --fail-on-warning --fresh-env --conf-dir docs . build/docs
	@echo "See build/docs/docs/index.html"

bench: $(DEV_READY)
	$(BIN)/pip install --quiet $(TORCH) --editable '.[bench]'
	$(BIN)/python -m benchmarks $(ARGS)

docker-replicate:
	docker/docker-replicate $(if $(filter file,$(origin PROFILE)),paper,$(PROFILE)) $(ARGS)

buildah-replicate:
	docker/buildah-replicate $(ARGS)

$(READY): pyproject.toml
	$(PYTHON) -m venv $(VENV)
	@echo "Installing torch. On Linux it comes with CUDA: about 3 GB to download, and 4.5 GB on disk."
	$(BIN)/pip install $(TORCH)
	$(BIN)/pip install --quiet $(TORCH) --editable .
	touch $@

$(DEV_READY): $(READY)
	$(BIN)/pip install --quiet $(TORCH) --editable '.[test,lint,docs]'
	touch $@
