#!/bin/sh
# Mutates every feature. Arguments go to gherkin-mutator.
exec "$(dirname "$0")/target.sh" mutate "$@"
