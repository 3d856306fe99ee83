#!/bin/sh
# Prints C source that holds each of the given files as a string.
set -eu

echo '#include "generate/templates.h"'
for file in "$@"; do
    name=${file#templates/}
    name=$(printf '%s' "${name#runtime/*/}" | tr -c 'A-Za-z0-9' _)
    echo "const char template_${name}[] = {"
    od -An -v -to1 "$file" | sed "s/ \([0-7][0-7]*\)/'\\\\\1',/g"
    echo '0};'
done
