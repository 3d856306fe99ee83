dnl Optional: the Makefile works alone. This only checks, and writes build/config.mk for it.
AC_INIT([acceptance-pipeline], [0.3.0])
AC_CONFIG_SRCDIR([runtime/include/acceptance.h])

AC_PROG_CC
AC_MSG_CHECKING([whether $CC compiles C11])
saved_CFLAGS=$CFLAGS
CFLAGS="$CFLAGS -std=c11"
AC_COMPILE_IFELSE([AC_LANG_SOURCE([[_Static_assert(_Alignof(char) == 1, "");]])],
    [AC_MSG_RESULT([yes])], [AC_MSG_ERROR([a C11 compiler is needed])])
CFLAGS=$saved_CFLAGS

AC_ARG_VAR([PKG_CONFIG], [the pkg-config command])
AC_ARG_VAR([PKG_CONFIG_PATH], [more folders for pkg-config to search])
AC_PATH_TOOL([PKG_CONFIG], [pkg-config])
AS_IF([test -z "$PKG_CONFIG"], [AC_MSG_ERROR([pkg-config is missing; install pkg-config])])

dnl NEED_LIBRARY(module, Debian package, includes, statement, least version): it must be found,
dnl compile and link.
AC_DEFUN([NEED_LIBRARY], [
    AC_MSG_CHECKING([for $1])
    AS_IF([! "$PKG_CONFIG" --exists $1], [AC_MSG_ERROR([$1 is missing; install $2])])
    AS_IF([! "$PKG_CONFIG" --atleast-version=$5 $1], [AC_MSG_ERROR([$1 is older than $5])])
    saved_CFLAGS=$CFLAGS saved_LIBS=$LIBS
    CFLAGS="$CFLAGS `"$PKG_CONFIG" --cflags $1`"
    LIBS="`"$PKG_CONFIG" --libs $1` $LIBS"
    AC_LINK_IFELSE([AC_LANG_PROGRAM([[$3]], [[$4]])],
        [AC_MSG_RESULT([`"$PKG_CONFIG" --modversion $1`])],
        [AC_MSG_ERROR([cannot build with $1; see config.log, or install $2 again])])
    CFLAGS=$saved_CFLAGS LIBS=$saved_LIBS
])

NEED_LIBRARY([libcjson], [libcjson-dev], [#include <cJSON.h>], [cJSON_GetStringValue(0);], [1.7.15])
NEED_LIBRARY([check], [check], [#include <check.h>], [TTest test; (void)test; check_set_max_msg_size(1);],
    [0.15.2])
NEED_LIBRARY([libpcre2-8], [libpcre2-dev], [#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>], [pcre2_match_data_create(PCRE2_ENDANCHORED > 0, 0);], [10.30])
NEED_LIBRARY([nettle], [nettle-dev], [#include <nettle/sha2.h>], [struct sha256_ctx hash; sha256_init(&hash);],
    [3.4])
AS_CASE([`$CC -dumpmachine`], [*linux*], [
    NEED_LIBRARY([libseccomp], [libseccomp-dev], [#include <seccomp.h>], [seccomp_notify_fd(0);], [2.5.0])])

AC_ARG_VAR([LIBCLANG], [the prefix of libclang, or empty to build without source mutation])
AC_MSG_CHECKING([for libclang])
LIBCLANG=${LIBCLANG-`"$srcdir/src/tools/libclang.sh" $CC`}
AC_MSG_RESULT([${LIBCLANG:-no; source mutation needs libclang-dev}])

AC_CONFIG_FILES([build/config.mk:templates/config.mk.in])
AC_OUTPUT
