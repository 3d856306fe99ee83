#!/bin/sh
# Usage: deb.sh BUILD VERSION DEPENDS
# Packs the installation in BUILD/deb/debian/tmp, which is where Debian's tools look for it.
set -eu
umask 022

install -m 644 LICENSE "$1/deb/debian/tmp/usr/share/doc/acceptance-pipeline/copyright"
cd "$1/deb"
root=debian/tmp
version=$2 depends=$3
set -- "$root"/usr/bin/* "$root/usr/libexec/acceptance-suite"
strip "$@"
gzip -9n "$root"/usr/share/man/man1/*

mkdir "$root/DEBIAN"
echo 'Source: acceptance-pipeline' >debian/control
libraries=$(dpkg-shlibdeps -O "$@")
cat >"$root/DEBIAN/control" <<END
Package: acceptance-pipeline
Version: $version
Architecture: $(dpkg-architecture -qDEB_HOST_ARCH)
Maintainer: ${DEBFULLNAME:-$(id -un)} <${DEBEMAIL:-$(id -un)@localhost}>
Installed-Size: $(du -sk "$root/usr" | cut -f1)
Depends: ${libraries#*=}, $depends, gcc | c-compiler, libc6-dev | libc-dev, make, pkg-config
Section: devel
Priority: optional
Description: Gherkin acceptance tests for C, with mutation testing
 Runs tests that are written as Given, When and Then sentences, and changes
 their values and the code under test to find what the tests do not check.
END
dpkg-deb --root-owner-group --build "$root" ..
