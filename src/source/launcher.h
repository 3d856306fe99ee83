/*
 * source-mutator-cc: runs a compiler's command, with each C source replaced by an instrumented
 * copy.
 *
 *   1. The compiler checks the sources as they are. Its diagnostics, its dependency files and its
 *      status are the ones that the build gets.
 *   2. libclang finds the sites, and the compiler's own preprocessor confirms them.
 *   3. The copies are compiled, without warnings. What the compiler rejects is given up: first
 *      lines, then functions, then files. So a command that works alone also works through us.
 */
#ifndef APS_SOURCE_LAUNCHER_H
#define APS_SOURCE_LAUNCHER_H

#include "base/text.h"

#define LAUNCHER "source-mutator-cc"

#define HOW_TO_GET_PARSER                                                                     \
    "source mutation needs libclang: install it (libclang-dev on Debian, llvm in Homebrew), " \
    "and then build and install acceptance-pipeline again"

/* `arguments` is followed by a NULL, as argv is. Returns the exit status. */
int launch_compiler(struct aps_strings arguments);

#endif
