PYTHON ?= $(if $(filter Windows_NT,$(OS)),python,python3)
VENV := .venv
BIN := $(VENV)/$(if $(filter Windows_NT,$(OS)),Scripts,bin)
QUARTO := $(BIN)/python -m foldbook.publishing.quarto

.PHONY: book key test test-lowest bench accuracy series calibrate preview chapter constraints

# A plain `quarto render` writes _book too, and foldbook will not overwrite another's files. So it
# builds apart: a failed build leaves _book whole, and nothing that you keep there is deleted.
book: $(VENV)/.installed
	$(BIN)/foldbook book --out .book
	mkdir -p _book && cp -R .book/. _book

test: $(VENV)/.installed-test
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo
	$(BIN)/pytest -n 2 --dist loadgroup

# The tests again, with each dependency at its declared lower bound. Those need Python 3.11.
test-lowest: LOWEST := $(subst $(VENV),$(VENV)-lowest,$(BIN))
test-lowest:
	$(PYTHON) -m venv $(VENV)-lowest
	grep -oE '"[a-z0-9-]+(\[[a-z]+\])?>=[0-9.]+"' pyproject.toml \
		| sed -E 's/"|\[.*\]//g; s/>=/==/' > $(VENV)-lowest/bounds.txt
	$(LOWEST)/python -m pip install --quiet -c $(VENV)-lowest/bounds.txt -e '.[test]'
	$(LOWEST)/pytest -n 2 --dist loadgroup

bench: $(VENV)/.installed-bench
	$(BIN)/python -m benchmarks.speed

accuracy: $(VENV)/.installed-bench
	$(BIN)/python -m benchmarks.accuracy

series: $(VENV)/.installed-bench
	$(BIN)/python -m benchmarks.series

calibrate: $(VENV)/.installed
	$(BIN)/python -m benchmarks.calibration

key: $(VENV)/.installed
	$(QUARTO) render chapters/key.qmd

preview: $(VENV)/.installed
	$(QUARTO) preview

# `make chapter NAME=ridge` renders chapters/ridge.qmd alone, to _book/chapters/ridge.html.
chapter: $(VENV)/.installed
	$(QUARTO) render chapters/$(NAME).qmd --to html

# Pins hold for the Python that CI runs. Newer ones may have no wheels for them, and go unpinned.
constraints: $(VENV)/.installed
	$(BIN)/python -m pip install --quiet uv
	$(BIN)/uv pip compile pyproject.toml --all-extras --python-version 3.11 --quiet \
		--no-header --no-annotate | sed 's/$$/ ; python_version == "3.11"/' > constraints.tmp
	test -s constraints.tmp && mv constraints.tmp constraints.txt

$(VENV)/pyvenv.cfg:
	$(PYTHON) -m venv $(VENV)

# The book compares its results with scikit-learn's.
$(VENV)/.installed: pyproject.toml constraints.txt | $(VENV)/pyvenv.cfg
	$(BIN)/python -m pip install --quiet -c constraints.txt -e '.[sklearn]'
	touch $@

$(VENV)/.installed-%: pyproject.toml constraints.txt | $(VENV)/pyvenv.cfg
	$(BIN)/python -m pip install --quiet -c constraints.txt -e '.[$*]'
	touch $@ $(VENV)/.installed
