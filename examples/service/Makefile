# Needs hiredis (libhiredis-dev), and acceptance-pipeline: installed, or built in this checkout.
# Without redis-server on the PATH, every scenario is skipped.

ACCEPTANCE_LDLIBS = -lhiredis

# Each worker has a server of its own, so they can run side by side.
ACCEPTANCE_FLAGS = --jobs 2
# The compile engine would start a server for every mutant.
MUTATE_FLAGS = --engine fork --workers 2

.DEFAULT_GOAL = acceptance

include $(or $(wildcard ../../build/share/acceptance/acceptance.mk), \
    $(shell pkg-config --variable=makefile acceptance), \
    $(error acceptance-pipeline is neither built nor installed))
