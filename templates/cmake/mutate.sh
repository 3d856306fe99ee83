#!/bin/sh
# Serves the targets <name>-mutate, <name>-probe, <name>-mutate-source and <name>-suggest.
#
#   mutate.sh record c|c++ COMPILER ARGUMENT...
# runs a link, and notes it in <its output>.sh.
#
#   mutate.sh mutate|probe SUITE LINKED MUTATOR OPTION...
# mutates the program SUITE. If the mutator needs other programs, it links them as LINKED was linked.
#
#   mutate.sh mutate-source|suggest CMAKE GENERATOR SOURCE FOLDER CONFIG TARGET SUITE MUTATOR OPTION...
# builds variants of the project SOURCE below FOLDER, and mutates the program SUITE in them.
#
# The mutator also gets $MUTATE_FLAGS.
set -eu

quoted() {
    printf "'%s'" "$(printf '%s' "$1" | sed "s/'/'\\\\''/g")"
}

absolute() {
    case $1 in
    /*) printf '%s' "$1" ;;
    -L[!/]*) printf '%s' "-L$PWD/${1#-L}" ;;
    *) if [ -e "./$1" ]; then printf '%s' "$PWD/$1"; else printf '%s' "$1"; fi ;;
    esac
}

# A word to a line. A response file stands for its words, and is gone after the link.
words() {
    for word in "$@"; do
        case $word in
        @*) if [ -f "${word#@}" ]; then xargs printf '%s\n' <"${word#@}"; else printf '%s\n' "$word"; fi ;;
        *) printf '%s\n' "$word" ;;
        esac
    done
}

# The mutator's programs lie elsewhere, so $ORIGIN has to be spelled out.
with_origin() {
    word=$1
    # shellcheck disable=SC2016 # the linker's word, not ours
    origin='$ORIGIN'
    while [ "${word#*"$origin"}" != "$word" ]; do
        printf '%s%s' "${word%%"$origin"*}" "$(absolute "$(dirname "$output")")"
        word=${word#*"$origin"}
    done
    printf '%s' "$word"
}

# The compiler may be several words, as in `ccache cc`. Flags come next, then objects and libraries.
note_link() {
    compiler='' flags='' handlers='' libraries=''
    while IFS= read -r word; do
        case $word in
        -o) read -r word ;;
        *.o) handlers="$handlers --handlers $(quoted "$(absolute "$word")")" ;;
        -Xlinker)
            IFS= read -r word
            [ "${word%%=*}" = --dependency-file ] || libraries="$libraries -Xlinker $(quoted "$word")"
            ;;
        -Wl,--dependency-file*) ;;
        *)
            text=$(quoted "$(absolute "$(with_origin "$word")")")
            if [ -n "$handlers" ]; then
                libraries="$libraries $text"
            elif [ -z "$flags" ] && [ "${word#-}" = "$word" ]; then
                compiler="$compiler $text"
            else
                flags="$flags $text"
            fi
            ;;
        esac
    done
    printf 'export APS_BUILD_%s\n' CC="$(quoted "$compiler")" CXX="$(quoted "$compiler")" \
        CPPFLAGS= CFLAGS= CXXFLAGS= LDFLAGS="$(quoted "$flags")" LDLIBS="$(quoted "$libraries")" \
        LINKS_CXX="${language#c}"
    printf 'set -- "$@"%s\n' "$handlers"
}

build_variant() {
    tree=$folder/$1
    echo "Building the $1 tests in $tree" >&2
    rm -f "$tree/$suite"
    {
        "$cmake" -G "$generator" -C "$folder/settings.cmake" -DACCEPTANCE_VARIANT="$1" -S "$source" -B "$tree" &&
            "$cmake" --build "$tree" "$config" --target "$target" --parallel "$(getconf _NPROCESSORS_ONLN)"
    } >"$tree.log"
}

action=$1
shift
if [ "$action" = record ]; then
    language=$1
    shift
    output=$(words "$@" | sed -n '/^-o$/{n;p;}')
    words "$@" | note_link >"$output.sh"
    exec "$@"
fi

user_flags=${MUTATE_FLAGS-}
unset MAKEFLAGS MFLAGS MAKELEVEL MAKEOVERRIDES MAKE_TERMOUT MAKE_TERMERR MUTATE_FLAGS
case $action in
mutate | probe)
    suite=$1 linked=$2
    shift 2
    # shellcheck source=/dev/null
    . "$linked.sh"
    set -- "$@" --built "$suite"
    [ "$action" = mutate ] || set -- "$@" --probe
    ;;
*)
    cmake=$1 generator=$2 source=$3 folder=$4 config=$5 target=$6 suite=$7
    shift 7
    eval '"$@" --discard-reports' "$user_flags" >/dev/null 2>&1 || :
    build_variant instrumented || { cat "$tree.log" >&2 && exit 1; }
    set -- "$@" --program "$tree/$suite"
    if [ "$action" = suggest ]; then
        set -- "$@" --suggest "$folder/suggested.patch"
        if build_variant sanitized; then set -- "$@" --sanitized-program "$tree/$suite"; fi
    fi
    ;;
esac
eval 'exec "$@"' "$user_flags"
