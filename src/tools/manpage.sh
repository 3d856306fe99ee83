#!/bin/sh
# Usage: manpage.sh COMMAND VERSION <preprocessed-source
# Prints a command's manual page, made from its --help so that the two cannot differ.
set -eu

help=$("$(dirname "$0")/helptext.sh" "$1")
printf '%s\n' "$help" | sed 's/\\/\\e/g; s/-/\\-/g' | awk -v name="$1" -v version="$2" '
    function section(title) { print ".SH \"" toupper(title) "\""; current = title }
    NR == 1 { usage = substr($0, 8); next }
    NR == 2 {
        print ".TH " toupper(name) " 1 \"\" \"acceptance-pipeline " version "\""
        section("name")
        print name " \\- " tolower(substr($0, 1, 1)) substr($0, 2, length($0) - 2)
        section("synopsis")
        print usage
        section("options")
        next
    }
    /^$/ { next }
    /^  / {
        split(substr($0, 3), parts, /   */)
        print ".TP\n.B " parts[1] "\n\\&" parts[2]
        next
    }
    /:$/ { print ".SS " substr($0, 1, length($0) - 1); next }
    /^Exit status: / { section("exit status"); print substr($0, 14); next }
    { if (current != "notes") section("notes"); print }
    END { section("see also"); print "The manual in share/doc/acceptance\\-pipeline, under the same prefix." }
'
