#!/bin/sh
# Usage: libclang.sh COMPILER...
# Prints the prefix of the newest libclang that this compiler can link, or nothing. libclang has no
# pkg-config file, and llvm-config comes in a far larger package.
set -eu

program=$(mktemp)
trap 'rm -f "$program"' EXIT
for prefix in $(printf '%s\n' /usr/lib/llvm-* /usr/local/llvm* | sort -rV) \
    /opt/homebrew/opt/llvm /usr/local/opt/llvm /usr/local /usr; do
    [ -f "$prefix/include/clang-c/Index.h" ] || continue
    if echo 'int main(void) { return 0; }' |
        "$@" -x c - -L"$prefix/lib" -lclang -o "$program" 2>/dev/null; then
        echo "$prefix"
        break
    fi
done
