# The code under test, and what it needs:
# ACCEPTANCE_SOURCES = $(wildcard src/*.c)
# ACCEPTANCE_CPPFLAGS = -Isrc
# ACCEPTANCE_LDLIBS = -lz
