export PATH := $(PATH):$(HOME)/.cargo/bin
VENV := target/venv
# The tests mostly wait on Telegram's pacing, so many can share a core.
THREADS := --test-threads=16

.PHONY: run build dist test fuzz faults soak bench mutations lint licences browser-test package-test compose-test format-fixture docs picture toolchain

run: build
	target/release/butler run

build: toolchain
	cargo build --locked --release --workspace

# Prints the archive's path.
dist: toolchain
	cargo build --locked --workspace --profile $(or $(PROFILE),release)
	python3 packaging/dist.py $(or $(PROFILE),release)

test: toolchain $(VENV)/installed
	cargo build --locked --workspace
	cargo test --locked --workspace --no-fail-fast -- $(THREADS)

# `make test` runs each property briefly from a fixed seed. This runs each for longer, from a new one.
FUZZ_SECONDS ?= 60
FUZZ_SEED ?= $(shell date +%s)000000
fuzz: toolchain
	cargo build --locked --workspace
	FUZZ_SECONDS=$(FUZZ_SECONDS) FUZZ_SEED=$(FUZZ_SEED) cargo test --locked --workspace --tests --no-fail-fast fuzz -- --show-output

# A full disk, a wrong clock and a short soak. Needs libfaketime and user namespaces.
faults: toolchain
	cargo build --locked --workspace
	cargo test --locked --workspace --test butler -- --ignored --show-output faults:: soak::short $(THREADS)

# 10,000 messages under 200 kills. Needs libfaketime. SEED=2 gives another day.
soak: toolchain
	cargo build --locked --workspace
	cargo test --locked --workspace --test butler -- --ignored --nocapture soak::full

# Times every feature in a new household and an old one. ONLY=agenda keeps the rows that say it.
bench: build $(VENV)/installed
	cargo bench --locked --workspace --bench wide -- $(ONLY)

# Removes each safety rule in turn, and names a test that fails. Needs root, for a network of its own.
mutations: toolchain
	python3 mutations/run.py

# Needs cargo-deny.
licences: toolchain
	cargo deny --locked check licenses sources

lint: toolchain $(VENV)/linters
	cargo fmt --all --check
	cargo clippy --locked --workspace --all-targets -- -D warnings
	python3 mutations/run.py --check
	$(VENV)/bin/ruff check .
	$(VENV)/bin/ruff format --check .
	$(VENV)/bin/mypy --strict --python-version 3.11 $$(git ls-files '*.py' | grep -v /tests/)

# Needs chromium.
browser-test: toolchain
	cargo build --locked --workspace
	cargo test --locked --workspace --test butler -- --ignored in_a_browser

# Needs systemd-analyze.
package-test: toolchain
	cargo build --locked --workspace
	cargo test --locked --workspace --test butler -- --ignored packages::

# Builds the real Dockerfile on a base made from this machine's toolchain, so nothing is pulled.
compose-test: PROFILE ?= dev
compose-test: toolchain
	python3 docker/stand_in_base.py butler-stand-in-base $(PROFILE)
	BUILD_IMAGE=butler-stand-in-base CARGO_PROFILE=$(PROFILE) cargo test --locked --workspace --test butler -- --ignored compose::

# Stores a home of the current format under bot/tests/formats/, unless there is one. Run it after adding a migration.
format-fixture: toolchain
	cargo build --locked --workspace
	cargo test --locked --workspace --test butler -- --ignored formats::store_a_home

# Writes docs/settings.md and docs/tools.md from the code. `make test` fails while they are stale.
docs: toolchain
	cargo build --locked --workspace
	BUTLER_TEST_REWRITE=1 cargo test --locked --workspace --test butler -- the_reference_is_current

# Draws the README's conversation again. Needs chromium, fonts-dejavu-core and fonts-noto-color-emoji.
picture: toolchain
	cargo build --locked --workspace
	BUTLER_TEST_REWRITE=1 cargo test --locked --workspace --test butler -- --ignored manual::picture

toolchain:
	@command -v cc >/dev/null || { echo "A C compiler is needed: on Debian or Ubuntu, apt-get install build-essential"; exit 1; }
	@command -v cargo >/dev/null || curl --proto '=https' -sSf https://sh.rustup.rs | sh -s -- -y --no-modify-path

$(VENV)/bin/pip:
	python3 -m venv $(VENV)

$(VENV)/installed: bot/tests/requirements.txt bot/calendar-servers/tests/requirements.txt | $(VENV)/bin/pip
	$(VENV)/bin/pip install --quiet $(addprefix --requirement ,$^)
	touch $@

$(VENV)/linters: .ci/requirements.txt | $(VENV)/bin/pip
	$(VENV)/bin/pip install --quiet --requirement $<
	touch $@
