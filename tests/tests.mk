# Tests, static checks, fuzzers and the benchmark. Included by the Makefile.

.PHONY: check check-unit check-cli check-integration check-suites check-sanitized lint lint-cycles format fuzz fuzz-replay bench

# Tests that build programs use the same compiler and flags, so sanitizers reach those too.
RUN_TESTS = BUILD='$(BUILD)' env -u CXX -u CXXFLAGS \
    $(foreach name,CC CPPFLAGS CFLAGS LDFLAGS LDLIBS,$(name)=$(call acceptance_quote,$($(name)))) \
    CFLAGS_FOR_BUILD=$(call acceptance_quote,$(CFLAGS)) python3 tests/run.py

check: check-unit check-cli

$(BUILD)/tests/unit: $(call objects_of,$(wildcard tests/unit/*.c)) $(INTERNALS)
	$(link)

check-unit: $(BUILD)/tests/unit
	@$<

check-cli: all | $(filter check-unit,$(MAKECMDGOALS:check=check-unit))
	@$(RUN_TESTS) cli $(TESTS)

# These need more tools; docs/architecture.md lists them.
check-integration: all
	@$(RUN_TESTS) integration $(TESTS)

check-suites: all
	$(if $(SUITES),,$(error set SUITES to the folder with Cucumber's test data))
	@cd '$(SUITES)' && ls -d gherkin/good/*.feature gherkin/bad/*.feature unity/* \
	    cucumber-expressions.json tag-expressions.json >/dev/null
	@SUITES='$(SUITES)' $(RUN_TESTS) suites $(TESTS)

C_FILES = $(shell find src runtime templates step_handlers tests examples -name build -prune -o \
    -name generated -prune -o -name '*.[ch]' -print)

TIDY_FLAGS = $(SOURCE_FLAGS) $(LIBCLANG_CFLAGS) $(addprefix -I,$(wildcard examples/*/src examples/*/step_handlers))

DEVICE_FILES = $(wildcard examples/firmware/boards/*.c)
tidy = printf '%s\n' $(1) | xargs -P "$$(nproc)" -I{} \
    clang-tidy --quiet {} -- $(TIDY_FLAGS) $(2) -fno-caret-diagnostics

format:
	clang-format -i $(C_FILES)

lint-cycles:
	@src/tools/cycles.sh

lint: lint-cycles $(BUILD)/obj/config.h
	@clang-format --dry-run -Werror $(C_FILES)
	shellcheck $(wildcard .ci/run acceptance/*.sh src/tools/*.sh templates/cmake/*.sh)
	@$(call tidy,$(filter-out $(DEVICE_FILES),$(filter %.c,$(C_FILES))))
	@$(call tidy,$(DEVICE_FILES),-DAPS_DEVICE)

FUZZERS = $(patsubst tests/fuzz/%.c,%,$(wildcard tests/fuzz/*.c))
FUZZ_SECONDS ?= 60
FUZZ_BUILD = build/fuzz
SANITIZERS = -g -fsanitize=address,undefined -fno-sanitize-recover=all
SANITIZED_MAKE = $(MAKE) -s CC=clang CPPFLAGS=-DAPS_LARGEST_POOLED=0

$(FUZZERS:%=$(BUILD)/fuzzers/%): $(BUILD)/fuzzers/%: $(BUILD)/obj/tests/fuzz/%.o $(INTERNALS)
	$(link) -fsanitize=fuzzer

# New inputs go to the first folder, so the corpus in tests/ stays as it is.
fuzz:
	+@$(SANITIZED_MAKE) BUILD=$(FUZZ_BUILD) CFLAGS='-O1 $(SANITIZERS) -fsanitize=fuzzer-no-link' \
	    $(FUZZERS:%=$(FUZZ_BUILD)/fuzzers/%)
	@set -e; for name in $(FUZZERS); do \
	    mkdir -p $(FUZZ_BUILD)/found/$$name; \
	    $(FUZZ_BUILD)/fuzzers/$$name -max_total_time=$(FUZZ_SECONDS) -timeout=5 -close_fd_mask=2 \
	        -artifact_prefix=$(FUZZ_BUILD)/ $(FUZZ_BUILD)/found/$$name tests/fuzz/corpus/$$name; \
	done

# These two share a build.
MAKE_UNOPTIMISED = $(SANITIZED_MAKE) BUILD=build/sanitized CFLAGS='-O0 $(SANITIZERS)'

check-sanitized:
	+@$(MAKE_UNOPTIMISED) check

fuzz-replay:
	+@$(MAKE_UNOPTIMISED) $(FUZZERS:%=build/sanitized/fuzzers/%)
	@set -e; for name in $(FUZZERS); do \
	    build/sanitized/fuzzers/$$name -close_fd_mask=2 tests/fuzz/corpus/$$name/*; \
	done

bench: all
	@BUILD='$(BUILD)' python3 tests/bench/bench.py $(BENCH_FLAGS)
