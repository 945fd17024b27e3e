# Every target sets up what it needs in .venv. Only Python 3.11 to 3.14 is required.

ifeq ($(OS),Windows_NT)
PYTHON ?= python
BIN := .venv/Scripts
else
PYTHON ?= python3
BIN := .venv/bin
endif
INSTALLED := .venv/installed
# Only `weights` and `graphs` need PyTorch, so it has its own environment.
TRAINING_PYTHON := build/training/venv/$(notdir $(BIN))/python
TRAINING_INSTALLED := build/training/venv/installed

.PHONY: test test-ollama lint demo schemas constraints weights graphs ide

# Without Chromium the other tests still run, and the browser's fail.
# Each of the two processes has its own Neo4j. With KG_TEST_HOME they would share one, so there is one.
test: $(INSTALLED)
	-$(BIN)/python tests/web/chromium.py
	$(BIN)/python -m pytest $(if $(KG_TEST_HOME),,--numprocesses 2 --dist loadfile --no-loadscope-reorder) $(ARGS)

# Downloads Ollama, llama.cpp and a small model the first time.
test-ollama: $(INSTALLED)
	$(BIN)/python -m pytest -m ollama tests/ollama $(ARGS)

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

demo: $(INSTALLED)
	$(BIN)/python examples/demo.py

# Trains the reader, in about an hour on two cores.
weights: $(TRAINING_INSTALLED)
	MALLOC_TRIM_THRESHOLD_=4000000000 MALLOC_MMAP_THRESHOLD_=1000000000 $(TRAINING_PYTHON) -m training $(ARGS)

# Exports the ONNX graphs of the pretrained models.
graphs: $(TRAINING_INSTALLED)
	$(TRAINING_PYTHON) scripts/export_graphs.py

# Bundles GraphiQL into the package. It needs Node.js.
ide:
	cd scripts/ide && npm ci --ignore-scripts && node build.js ../../kg/api/static

# The tests fail until these files are current.
schemas: $(INSTALLED)
	$(BIN)/python -m kg.api.schema > graphql/schema.graphql
	$(BIN)/python -c 'from kg.formats.story_file import json_schema; print(json_schema(), end="")' \
		> schema/story-file.schema.json

# Pins the newest versions that pyproject.toml allows. Certificates (certifi) should stay current.
# Intel Macs have only older wheels of onnxruntime, so its pin does not apply to them.
constraints:
	$(PYTHON) -m venv --clear build/constraints
	build/constraints/$(notdir $(BIN))/python -m pip install --quiet --editable ".[dev]"
	build/constraints/$(notdir $(BIN))/python -m pip list --format=freeze \
		--exclude loregraph --exclude certifi --exclude pip --exclude setuptools > build/constraints.txt
	sed '/^onnxruntime==/s/$$/; sys_platform != "darwin" or platform_machine != "x86_64"/' \
		build/constraints.txt > constraints.txt

$(INSTALLED): pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; (3, 11) <= sys.version_info < (3, 15) or sys.exit("Loregraph needs Python 3.11 to 3.14. Name one: make PYTHON=python3.13")'
	$(PYTHON) -m venv .venv
	@echo "Installing the Python packages. The first time, this takes a few minutes."
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable ".[dev]"
	touch $@

$(TRAINING_INSTALLED): pyproject.toml constraints.txt
	$(PYTHON) -m venv $(@D)
	$(TRAINING_PYTHON) -m pip install --quiet --constraint constraints.txt --editable ".[train]"
	touch $@
