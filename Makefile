# Every target that needs Python builds its own virtual environment on first use.

PYTHON ?= python3
VENV ?= .venv
PROFILE ?= sample
ARGS ?=
# The package accepts a range; this is the release that it is tested with.
TORCH := torch==2.13.0

BIN := $(VENV)/bin
REPLICATION := $(BIN)/replication
READY := $(VENV)/.ready
DEV_READY := $(VENV)/.dev-ready

.PHONY: replicate robustness audit test lint bench docker-replicate buildah-replicate

replicate: $(READY)
	$(REPLICATION) run --profile $(PROFILE) $(ARGS)

robustness: $(READY)
	$(REPLICATION) run --profile $(PROFILE) --robustness $(ARGS)

# Status 1 says that a claim failed, which is a result of the audit and not a fault in it.
audit: $(READY)
	$(REPLICATION) audit $(ARGS) $(if $(findstring --strict,$(ARGS)),,|| test $$? -eq 1)

# Each worker has a core, so more threads would only fight. Tests of threads set their own number.
test: $(DEV_READY)
	NUMBA_NUM_THREADS=1 OMP_NUM_THREADS=1 RAYON_NUM_THREADS=1 \
		$(BIN)/pytest -n auto --dist loadfile --no-loadscope-reorder $(ARGS)

lint: $(DEV_READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: $(DEV_READY)
	$(BIN)/python -m benchmarks $(ARGS)

docker-replicate:
	docker/docker-replicate $(if $(filter file,$(origin PROFILE)),paper,$(PROFILE)) $(ARGS)

buildah-replicate:
	docker/buildah-replicate $(ARGS)

$(READY): pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet $(TORCH) --editable .
	touch $@

$(DEV_READY): $(READY)
	$(BIN)/pip install --quiet $(TORCH) --editable '.[test,lint]'
	touch $@
