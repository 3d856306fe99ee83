#!/bin/sh
# Usage: deps.sh check|install NEED...
# A need is kind:name:package, where the kind is "command" or "library" (a pkg-config module), and
# the package is its name on Debian and Ubuntu. A library's name may end in @ and its least version.
set -eu

action=$1
shift
names=
packages=
for need in "$@"; do
    name=${need#*:}
    name=${name%:*}
    case $name in
    *@*) [ "${need%%:*}" = command ] || name="${name%@*} >= ${name#*@}" ;;
    esac
    case $need in
    command:*) command -v "$name" >/dev/null 2>&1 && continue ;;
    library:*) "${PKG_CONFIG:-pkg-config}" --exists "$name" 2>/dev/null && continue ;;
    esac
    names="$names${names:+,} $name"
    packages="$packages ${need##*:}"
done
[ -n "$packages" ] || exit 0

if [ "$action" != install ] || ! command -v apt-get >/dev/null 2>&1; then
    echo "error: missing:$names" >&2
    echo "On Debian or Ubuntu, 'make deps' installs:$packages" >&2
    echo "On other systems, install them with their development files." >&2
    exit 1
fi

as_root() {
    if [ "$(id -u)" -eq 0 ]; then "$@"; else sudo "$@"; fi
}

as_root apt-get update
# shellcheck disable=SC2086 # a list of package names
as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends $packages
