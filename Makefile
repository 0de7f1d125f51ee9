PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test check demo

run: .venv/installed
	$(BIN)/emdi app $(STUDY)

test: .venv/installed
	$(BIN)/pytest -n 2 --dist loadfile

check: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

# make demo CORPORA=path/to/corpora
demo: .venv/installed
	$(BIN)/emdi export $(CORPORA)/weibo-2020 --output data/demo.new --credit "lunarwhite/covid-social-analysis (MIT)"
	rm -r data/demo
	mv data/demo.new data/demo

.venv/installed: requirements.txt pyproject.toml
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet -r requirements.txt -e ".[dev]"
	@echo "Compiling the reading and scoring loops, once..."
	$(BIN)/emdi board tests/fixtures/inputs/clean.csv tests/fixtures/inputs/weibospider.jsonl data/templates/made_up_posts.csv >/dev/null 2>&1
	touch $@
