/* The files that are installed with the commands. build/ has the same layout as a prefix. */
#ifndef APS_OS_INSTALLATION_H
#define APS_OS_INSTALLATION_H

#include "base/text.h"

/* The path of `relative` under the running command's prefix. Reports a missing one on stderr. */
const char *installed_file(struct aps_arena *arena, const char *argv0, const char *relative);

#endif
