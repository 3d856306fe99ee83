#include "runtime/execute/files.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "os/clock.h"
#include "runtime/execute/call.h"

#define SCRATCH_NAME "work"

/* The test program removes it, since this process may not live to. */
static void make_private_folder(struct aps_executor *run)
{
    char *path = aps_format(&run->arena, "%s/aps-scratch-XXXXXX", run->host->scratch_root);
    bool is_made = mkdtemp(path);
    if (is_made)
        snprintf(run->scratch_dir, PATH_MAX, "%s", path);
    if (!is_made || mkdir(aps_format(&run->arena, "%s/" SCRATCH_NAME, path), S_IRWXU) != 0)
        aps_stop(APS_TEST_IO_ERROR, "cannot make a scratch folder in %s: %s",
                 run->host->scratch_root, strerror(errno));
}

const char *aps_private_path(const char *name)
{
    struct aps_executor *run = aps_lock_run();
    if (!*run->scratch_dir)
        make_private_folder(run);
    const char *path = aps_format(&run->arena, "%s/%s", run->scratch_dir, name);
    aps_port_unlock();
    return path;
}

const char *aps_scratch_dir(aps_step *step)
{
    (void)step;
    return aps_private_path(SCRATCH_NAME);
}

void aps_attach(aps_step *step, const char *name, const char *media_type, const void *data,
                size_t size)
{
    (void)step;
    struct aps_executor *run = aps_lock_run();
    struct aps_event event = {
        .kind = APS_ATTACHED,
        .time = aps_now(),
        .name = aps_span_of(name ? name : ""),
        .file = aps_span_of(media_type ? media_type : "application/octet-stream"),
        .text = {data, size},
    };
    if (!aps_log_add(run->log, &event))
        aps_stop(APS_TEST_IO_ERROR,
                 "no room for the attachment '%s' of %zu bytes: one execution's may take %zu MiB",
                 event.name.start, size, (run->log->capacity >> 20) - 2);
    aps_port_unlock();
}

/* The test program reads the file, and it has not followed this process's chdir(). */
void aps_attach_on_failure(aps_step *step, const char *path)
{
    (void)step;
    struct aps_executor *run = aps_lock_run();
    char folder[PATH_MAX];
    if (path[0] != '/' && getcwd(folder, sizeof folder))
        path = aps_format(&run->arena, "%s/%s", folder, path);
    aps_log_add(run->log,
                &(struct aps_event){.kind = APS_ATTACH_ON_FAILURE, .file = aps_span_of(path)});
    aps_port_unlock();
}
