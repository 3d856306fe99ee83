#!/bin/sh
# Prints the given C files as one. Each header that they name in quotes is put in place, once.
set -eu

echo '/* The runtime of acceptance-pipeline for a device. It is generated, so do not edit it. */'
awk '
function put(path,    line, words, status) {
    if (seen[path]++)
        return
    print ""
    while ((status = (getline line <path)) > 0) {
        if (line ~ /^#include "/ && split(line, words, "\""))
            put(words[2])
        else
            print line
    }
    if (status < 0) {
        print "cannot read " path >"/dev/stderr"
        exit 1
    }
}
BEGIN {
    for (i = 1; i < ARGC; i++)
        put(ARGV[i])
}' "$@"
