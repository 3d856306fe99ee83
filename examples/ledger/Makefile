# Needs SQLite (libsqlite3-dev), and acceptance-pipeline: installed, or built in this checkout.

ACCEPTANCE_SOURCES = src/ledger.c
ACCEPTANCE_CPPFLAGS = -Isrc -Istep_handlers
ACCEPTANCE_LDLIBS = -lsqlite3

# The pull-request subset. Whoever tags one more scenario @critical has to raise this in review.
MOST_CRITICAL = 2

# No feature makes SQLite fail, or looks for leaks, so the bugs that would show there survive.
mutate-source: MUTATE_FLAGS = --min-score 75

.PHONY: check lint
check: lint acceptance

lint:
	$(ACCEPTANCE_PREFIX)/bin/gherkin-lint --require-proves --cases cases.txt \
	    --max-critical $(MOST_CRITICAL) features

include $(or $(wildcard ../../build/share/acceptance/acceptance.mk), \
    $(shell pkg-config --variable=makefile acceptance), \
    $(error acceptance-pipeline is neither built nor installed))
