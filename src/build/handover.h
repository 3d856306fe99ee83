/*
 * What make or CMake tells our commands about the build. Each setting comes in a variable named
 * APS_BUILD_<name>. The first call takes them all out of the environment, so no test sees one.
 *
 *   CC, CFLAGS and the like   in place of the variables of those names
 *   FOLDER                    where make's targets share their objects
 *   SOURCES                   which of the paths to compile are code under test
 *   JOBS                      the most compilers to run at once
 *   MAKE                      a shell command that runs the project's Makefile again
 *   INPUTS                    the list of files that make has already brought up to date
 *   LINKS_CXX                 some of the objects hold C++
 */
#ifndef APS_BUILD_HANDOVER_H
#define APS_BUILD_HANDOVER_H

#include <stdio.h>

/* NULL if it was not given, or is empty. */
const char *handover_get(const char *name);

/* For CC and the like: if it was not given, the variable of that name. "" if there is neither. */
const char *handover_setting(const char *name);

/* Shell assignments, each followed by a space, under which a command builds as this one does. */
void handover_put_settings(FILE *out);

#endif
