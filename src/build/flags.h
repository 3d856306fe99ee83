/* Compiler flags, as users write them for make. Failures are reported on stderr. */
#ifndef APS_BUILD_FLAGS_H
#define APS_BUILD_FLAGS_H

#include "base/text.h"

/* Adds the words that a shell would find in `text`. `name` is for a complaint. */
bool flags_split(struct aps_arena *arena, struct aps_strings *words, const char *name,
                 const char *text);

/* The same for a setting such as CFLAGS, with the words of each response file in its place. */
bool flags_read(struct aps_arena *arena, struct aps_strings *words, const char *setting);

/* Whether a flag begins with one of `starts`, which has a space between its items. */
bool flags_have(struct aps_strings flags, const char *starts);

/* Less -MMD and its kin, since a build asks for its own dependency files. */
struct aps_strings flags_without_listing(struct aps_arena *arena, struct aps_strings flags);

/* Less a standard of C, and each flag that the compiler's `complaints` say is not for C++. */
struct aps_strings flags_for_cxx(struct aps_arena *arena, struct aps_strings flags,
                                 const char *complaints);

/* Those for sanitizers, coverage and the like, whose objects need them again at the link. */
struct aps_strings flags_that_instrument(struct aps_arena *arena, struct aps_strings flags);

#endif
