# Each target first sets up what it needs, in .venv. `make help` lists them.

PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
export PATH := $(abspath $(BIN)):$(PATH)

# Each file marks an install as done, until setup.py changes.
BASE := $(VENV)/.base
FULL := $(VENV)/.full
# uv is many times quicker. pip is for where a mirror is known only to pip's settings.
editable = $(BIN)/uv pip install --quiet --compile-bytecode --python $(BIN)/python -e '$(1)' || $(BIN)/pip install -e '$(1)'

.PHONY: help demo java install test lint model paper bench

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "make %-9s %s\n", $$1, $$2 }' Makefile

demo: $(BASE) ## Link the sample in examples/ and show the result (needs no Java)
	$(BIN)/address-er link examples/customers.csv examples/properties.csv --out out/demo.csv
	$(BIN)/address-er report out/demo.csv
	@$(BIN)/python -c "import duckdb; duckdb.sql(\"SELECT address, reference_address, decision, reason \
		FROM 'out/demo.csv'\").show(max_width=170, max_col_width=60, null_value='')"

java:
	@scripts/ensure-java.sh

install: java $(FULL) ## Install every extra, and the Delta jars for Spark
	@$(BIN)/python -m address_er.engine.jars

# Two workers, each with its own Spark. Torch's idle threads would spin on the other's core.
test: install ## Run the tests (some of them: make test ARGS=tests/cli)
	OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses 2 --dist loadfile $(ARGS)

lint: $(FULL) ## Check the style of all code, and the types of the source
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy

model: install ## Train the shipped model again
	$(BIN)/python -m address_er.model.rebuild

paper: $(FULL) ## Reproduce the paper's results, or resume (options: make paper ARGS=--help)
	$(BIN)/python benchmarks/paper.py $(ARGS)

bench: install ## Time every feature through each interface (options: make bench ARGS=--help)
	$(BIN)/python benchmarks/speed.py $(ARGS)

$(BIN)/uv:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "address-er needs Python 3.11 or later: name one, as in make PYTHON=python3.12")'
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet --disable-pip-version-check uv

$(BASE): setup.py | $(BIN)/uv
	$(call editable,.)
	@touch $@

$(FULL): EXTRAS := .[spark,train,dev]
$(FULL): setup.py | $(BIN)/uv
	$(call editable,$(EXTRAS))
	@touch $@ $(BASE)
