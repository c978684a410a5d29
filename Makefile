PYTHON ?= python3
VENV ?= .venv
ifeq ($(OS),Windows_NT)
BIN = $(VENV)/Scripts
else
BIN = $(VENV)/bin
endif
KERNEL = $(wildcard pipeline/mazeimg/searching/kernel/*.c)
PAGE = pipeline/mazeimg/views/web/static
SANITIZERS = -fsanitize=address,undefined -fno-sanitize-recover=all

.PHONY: demo test lint lint-page bench train samples sanitize check-install clean

demo: $(VENV)/.installed
	$(BIN)/mazeimg solve samples/maze.png --start 639,0 --end 1,640

test: lint
	$(BIN)/python -m compileall -q pipeline
	$(BIN)/pytest -q -n auto

lint: $(VENV)/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

# The page's JavaScript, whose types are JSDoc. Needs Node.js; npx fetches the two tools.
lint-page:
	npx --yes --package typescript@7 tsc --allowJs --checkJs --noEmit --strict --noUnusedLocals \
		--target es2024 --module es2022 $(PAGE)/js/*.js
	npx --yes prettier@3.10 --print-width 110 --check $(PAGE)/js $(PAGE)/*.css

bench: $(VENV)/.installed-bench
	$(BIN)/python -m compileall -q pipeline
	$(BIN)/python benchmarks/run.py

train: $(VENV)/.installed-train
	$(BIN)/python -m training

samples: $(VENV)/.installed
	$(BIN)/python samples/make_samples.py
	$(BIN)/python samples/make_pictures.py

# The kernel's tests under AddressSanitizer and UBSan, on a copy that is built for it. Needs gcc on Linux.
sanitize: $(VENV)/.installed-dev
	rm -rf build/sanitize && mkdir -p build/sanitize && cp -R pipeline/mazeimg build/sanitize/
	gcc -g -O1 -Wall -Wextra -Werror -shared -fPIC $(SANITIZERS) $(KERNEL) \
		-I"$$($(BIN)/python -c 'import sysconfig; print(sysconfig.get_path("include"))')" \
		-o build/sanitize/mazeimg/searching/_kernel.abi3.so
	PYTHONPATH="$(CURDIR)/build/sanitize" PYTHONMALLOC=malloc ASAN_OPTIONS=detect_leaks=0 \
		LD_PRELOAD="$$(gcc -print-file-name=libasan.so) $$(gcc -print-file-name=libstdc++.so)" \
		$(BIN)/python -m pytest -q tests/searching tests/rules

# Installs the last commit in every way that a user might, and solves the sample with each.
check-install: $(VENV)/.installed-dev
	$(BIN)/python tests/check_install.py $(PYTHONS)

clean:
	rm -rf $(VENV) build dist

$(VENV)/.installed: pyproject.toml setup.py $(KERNEL) $(wildcard pipeline/mazeimg/*/*.c pipeline/mazeimg/*/*/*.h)
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install -q -e .
	touch $@

$(VENV)/.installed-%: $(VENV)/.installed
	$(BIN)/python -m pip install -q -e ".[$*]"
	touch $@
