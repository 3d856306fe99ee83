#include "os/output.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/diagnostics.h"
#include "os/files.h"

static mode_t new_file_mode(void)
{
    mode_t mask = umask(0);
    umask(mask);
    return 0666 & ~mask;
}

static FILE *open_draft(struct aps_output *output, mode_t mode)
{
    const char *folder = aps_folder_of(&output->arena, output->destination);
    if (!aps_make_folders(folder))
        return NULL;
    char *draft = aps_format(&output->arena, "%s/.draft-XXXXXX", folder);
    int fd = mkstemp(draft);
    if (fd < 0)
        return NULL;
    output->draft = draft;
    fchmod(fd, mode);
    return aps_allocated(fdopen(fd, "w"));
}

static bool give_up(struct aps_output *output)
{
    aps_complain(output->path, "cannot write: %s", strerror(errno));
    aps_output_discard(output);
    return false;
}

bool aps_output_open(struct aps_output *output, const char *path)
{
    signal(SIGXFSZ, SIG_IGN); /* a size limit is then a write error, and leaves no draft behind */
    *output = (struct aps_output){.path = path};
    const char *real = aps_real_path(&output->arena, path);
    output->destination = real ? real : path;

    struct stat old;
    if (stat(path, &old) != 0)
        output->out = open_draft(output, new_file_mode());
    else if (S_ISREG(old.st_mode))
        output->out = open_draft(output, old.st_mode & 0777);
    else
        output->out = fopen(path, "w");
    return output->out || give_up(output);
}

bool aps_output_commit(struct aps_output *output)
{
    bool written = aps_close_written(output->out);
    output->out = NULL;
    if (!written || (output->draft && rename(output->draft, output->destination) != 0))
        return give_up(output);
    aps_arena_release(&output->arena);
    return true;
}

void aps_output_discard(struct aps_output *output)
{
    if (output->out)
        fclose(output->out);
    if (output->draft)
        unlink(output->draft);
    aps_arena_release(&output->arena);
}

bool aps_close_written(FILE *out)
{
    bool written = !ferror(out);
    return fclose(out) == 0 && written;
}

bool aps_flush_stdout(const char *command)
{
    errno = EIO;
    return (fflush(stdout) == 0 && !ferror(stdout)) ||
           aps_complain(command, "cannot write to standard output: %s", strerror(errno));
}

bool aps_spares_input(const char *path, const char *input)
{
    return !aps_same_file(path, input) ||
           aps_complain(path, "the output would replace an input file");
}
