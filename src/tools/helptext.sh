#!/bin/sh
# Usage: helptext.sh COMMAND <preprocessed-source
# Prints a command's --help without running it, since it may be built for another machine. The text
# is the run of string literals that starts with "Usage: COMMAND ", up to the next semicolon.
set -eu

awk -v start="\"Usage: $1 " '
    /^#/ || ended { next }
    !found && index($0, start) { found = 1; $0 = substr($0, index($0, start)) }
    found {
        for (i = 1; i <= length($0); i++) {
            letter = substr($0, i, 1)
            if (letter == "\"") {
                quoted = !quoted
            } else if (!quoted) {
                if (letter == ";") { ended = 1; next }
            } else if (letter == "\\") {
                letter = substr($0, ++i, 1)
                printf "%s", letter == "n" ? "\n" : letter
            } else {
                printf "%s", letter
            }
        }
    }
    END { exit !found }
'
