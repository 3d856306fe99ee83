#!/bin/sh
# Usage: target.sh acceptance|mutate [ARGUMENT...]
# Runs the command behind a make target, and keeps its exit status, which make would turn into 2.
set -eu

cd "$(dirname "$0")/.."
target=$1
shift
make -s --no-print-directory all >&2
command=$(make -s --no-print-directory "print-$target-command")
eval "$command"' "$@"'
