#!/bin/sh
# Lets gherkin-mutator link its programs as CMake links the tests.
#   mutate.sh record FILE COMPILER ARGUMENT...   runs the link, and notes it in FILE
#   mutate.sh run FILE MUTATOR OPTION...         runs the mutator with that note and $MUTATE_FLAGS
set -eu

quoted() {
    printf "'%s'" "$(printf '%s' "$1" | sed "s/'/'\\\\''/g")"
}

absolute() {
    case $1 in
    -* | /*) printf '%s' "$1" ;;
    *) if [ -e "$1" ]; then printf '%s' "$PWD/$1"; else printf '%s' "$1"; fi ;;
    esac
}

note_link() {
    compiler=$(quoted "$1")
    shift
    handlers=
    rest=
    while [ $# -gt 0 ]; do
        case $1 in
        -o) shift ;;
        -Wl,--dependency-file=*) ;;
        *.o) handlers="$handlers --handlers $(quoted "$(absolute "$1")")" ;;
        *) rest="$rest $(quoted "$(absolute "$1")")" ;;
        esac
        shift
    done
    printf 'export CC=%s CPPFLAGS= CFLAGS= LDFLAGS= LDLIBS=%s\n' "$(quoted "$compiler")" "$(quoted "$rest")"
    printf 'set -- "$@"%s\n' "$handlers"
}

action=$1
note=$2
shift 2
if [ "$action" = record ]; then
    mkdir -p "${note%/*}"
    note_link "$@" >"$note"
    exec "$@"
fi
# shellcheck source=/dev/null
. "$note"
eval 'exec "$@"' "${MUTATE_FLAGS-}"
