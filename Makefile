PYTHON ?= python3
BIN := .venv/bin
# Tests run two at a time, so threads that wait for work must not spin.
SHARING_CORES := OMP_WAIT_POLICY=passive OPENBLAS_NUM_THREADS=1

.PHONY: run test lint wheel

run: .venv/installed
	$(BIN)/shoal app

test: .venv/installed-for-tests
	$(SHARING_CORES) $(BIN)/pytest --numprocesses 2 --dist loadfile

lint: .venv/installed-for-tests
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

wheel: .venv/installed-for-tests
	$(BIN)/python -m build --wheel

.venv/installed: requirements.txt pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet -r requirements.txt
	$(BIN)/pip install --quiet --no-deps --editable .
	@echo "Compiling the kernels, once"
	$(BIN)/python -m engine.warm_up
	touch $@

.venv/installed-for-tests: .venv/installed requirements-dev.txt
	$(BIN)/pip install --quiet -r requirements-dev.txt
	touch $@
