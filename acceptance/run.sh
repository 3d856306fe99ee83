#!/bin/sh
# Parses, generates, compiles and runs every feature. Arguments go to the test programs.
exec "$(dirname "$0")/target.sh" acceptance "$@"
