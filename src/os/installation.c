#include "os/installation.h"

#include "base/diagnostics.h"
#include "os/files.h"
#include "os/platform.h"
#include "os/search.h"

const char *installed_file(struct aps_arena *arena, const char *argv0, const char *relative)
{
    /* Without /proc, the name that the command was called by is all there is. */
    const char *called = aps_find_program(arena, argv0);
    const char *command = aps_executable_path(arena, called ? called : argv0);
    const char *prefix = command ? aps_folder_of(arena, aps_folder_of(arena, command)) : "..";
    const char *path = aps_format(arena, "%s/%s", prefix, relative);
    if (aps_exists(path))
        return path;
    aps_complain(path, "this part of the installation is missing");
    return NULL;
}
