#!/bin/sh
# Fails if folders of src/ and runtime/ include each other in a cycle. tsort names those in it.
set -eu

find src runtime -name '*.[ch]' -exec grep -H '^ *# *include "[^"]*/' {} + |
    sed -E 's,^(src/|(runtime/))([^/]*)/.*include "((runtime/)?[^/]*)/.*,\2\3 \4,' |
    sort -u | tsort >/dev/null
