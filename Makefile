PYTHON ?= python3
BIN := .venv/bin

.PHONY: install demo test lint docs

install: .venv/installed

# torch goes first, so that an index which serves the CPU build decides which one is used.
# That index lags behind PyPI, so torch's own dependencies are left to the next line.
# pip compiles on one core, and compileall on all. A few libraries ship a file for a newer Python, which it skips.
.venv/installed: pyproject.toml requirements.txt
	$(PYTHON) -m venv .venv
	$(if $(TORCH_INDEX),$(BIN)/pip install --quiet --no-compile --constraint requirements.txt --no-deps --index-url '$(TORCH_INDEX)' torch)
	$(BIN)/pip install --quiet --no-compile --constraint requirements.txt --editable '.[dev]'
	$(BIN)/python -W ignore -m compileall -qq -j 0 -x /tests/ .venv/lib intel_pipeline || true
	touch $@

demo: install
	$(BIN)/intel demo

# Three workers on two cores, as the longest tests mostly wait for a daemon.
test: install
	$(BIN)/pytest --numprocesses 3 --dist worksteal

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

docs: install
	$(BIN)/python docs/generate.py
