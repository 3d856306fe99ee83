/* Decides which steps must run, runs them, and notes what they read. */
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#include "os/clock.h"
#include "base/diagnostics.h"
#include "os/events.h"
#include "os/files.h"
#include "build/depfile.h"
#include "build/state.h"

#define LOCK_INTERVAL (20 * APS_MILLISECOND)
#define SILENT_WAIT (2 * APS_SECOND)

static const char *private_file(const struct build *build, const char *name)
{
    return aps_format(build->arena, "%s/%s", build->private_folder, name);
}

/* A file system that has no locks is used without one. */
static bool wait_for_lock(struct build *build)
{
    int64_t time_to_tell = aps_now() + SILENT_WAIT;
    while (flock(build->lock, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        if (aps_stop_signal() || aps_now() >= build->deadline)
            return false;
        if (aps_now() >= time_to_tell) {
            fprintf(stderr, "%s: waiting for another build, or a compiler that it left running\n",
                    build->folder);
            time_to_tell = APS_NEVER;
        }
        pool_wait(build->toolchain->pool, aps_now() + LOCK_INTERVAL);
    }
    return true;
}

/*
 * The compilers inherit the lock. If this process is killed, the next build then waits for them,
 * and none can put an old object in the place of a new one.
 */
static bool enter_folder(struct build *build)
{
    if (aps_make_folders(build->private_folder))
        build->lock = open(private_file(build, "lock"), O_RDWR | O_CREAT, 0666);
    if (build->lock >= 0 && !wait_for_lock(build))
        return false;
    if (build->lock < 0)
        return aps_complain(build->folder, "cannot use the folder: %s", strerror(errno));
    contents_begin_round(&build->record.contents, build->lock);
    return true;
}

struct build *build_open(struct toolchain *toolchain, const char *folder, size_t at_once,
                         int64_t deadline)
{
    struct aps_arena *arena = toolchain->arena;
    struct build *build = APS_NEW(arena, struct build, 1);
    if (!folder)
        folder = toolchain->shared_folder;
    *build = (struct build){
        .toolchain = toolchain,
        .arena = arena,
        .folder = folder ? folder : aps_format(arena, "%s/build", toolchain->temporary),
        .at_once = at_once,
        .deadline = deadline,
        .lock = -1,
        .record.contents.arena = arena,
        .listings.contents = &build->record.contents,
    };
    /* Objects in a temporary folder are never used again, so the compilers need no questions. */
    build->c.asked = build->cxx.asked = !folder;
    build->private_folder = aps_format(arena, "%s/.build", build->folder);
    if (!enter_folder(build)) {
        aps_close(&build->lock);
        return NULL;
    }
    record_load(&build->record, private_file(build, "record"));
    for (size_t i = 0; i < build->record.steps.count; i++) {
        struct step *step = build->record.steps.items[i];
        if (aps_ends_with(step->output, ".o"))
            aps_map_put(arena, &build->object_of_source, step->source, step);
    }
    return build;
}

void build_close(struct build *build)
{
    if (!build)
        return;
    record_save(&build->record, private_file(build, "record"));
    flock(build->lock, LOCK_UN); /* also for a server that a compiler started */
    aps_close(&build->lock);
}

void build_note_output(struct build *build, const char *output, const char *source)
{
    record_step(&build->record, output, source);
}

static struct files rivals_of(struct build *build, const struct job *job)
{
    if (job->tool == &build->linker)
        return rival_libraries(&build->record.contents, job->step, job->tool->search_path);
    return rival_headers(&build->listings, job->step, job->tool->search_path);
}

static struct file *output_of(struct build *build, const struct job *job)
{
    return contents_file(&build->record.contents, aps_span_of(job->step->output));
}

/* Every input is looked at, even after a fault, so that a later change to it will be noticed. */
static struct aps_digest key_of(struct build *build, const struct job *job, struct files rivals)
{
    struct contents *contents = &build->record.contents;
    struct aps_hasher hasher = {0};
    aps_hash_text(&hasher, job->tool->identity.hex);
    for (size_t i = 0; i < job->command.count; i++)
        if (!strstr(job->command.items[i], job->depfile))
            aps_hash_text(&hasher, job->command.items[i]);

    bool readable = contents_hash(contents, output_of(build, job), &hasher);
    for (size_t i = 0; i < job->step->inputs.count; i++)
        readable = contents_hash(contents, job->step->inputs.items[i], &hasher) && readable;
    for (size_t i = 0; i < rivals.count; i++) {
        if (is_precompiled_header(rivals.items[i]->path))
            contents_hash(contents, rivals.items[i], &hasher);
        else
            aps_hash_text(&hasher, rivals.items[i]->path);
    }
    return readable ? aps_hash_result(&hasher) : (struct aps_digest){""};
}

static bool is_up_to_date(struct build *build, const struct job *job)
{
    if (!job->tool->understood || job->step->inputs.count == 0)
        return false;
    struct aps_digest key = key_of(build, job, rivals_of(build, job));
    return *key.hex && aps_same_digest(&key, &job->step->key);
}

static void discard_output(struct build *build, const struct job *job)
{
    record_remove_output(build->arena, job->step->output);
    contents_forget(output_of(build, job));
    *job->step = (struct step){job->step->output, job->step->source, .used = true};
    build->record.changed = true;
}

/* A file that was edited while the compiler ran may have been read in either state. */
static void note_result(struct build *build, const struct job *job)
{
    struct contents *contents = &build->record.contents;
    struct files rivals = rivals_of(build, job);
    struct aps_digest key = key_of(build, job, rivals);
    for (size_t i = 0; i < job->step->inputs.count; i++)
        if (!contents_held_still(contents, job->step->inputs.items[i]))
            return;
    for (size_t i = 0; i < rivals.count; i++)
        if (!contents_held_still(contents, rivals.items[i]))
            return;
    job->step->key = key;
}

static struct job compile_job(struct build *build, struct step *step, size_t number)
{
    struct aps_arena *arena = build->arena;
    struct job job = {
        .command = toolchain_compiler_for(build->toolchain, step->source),
        .step = step,
        .tool = tool_for_source(build, step->source),
        .depfile = aps_format(arena, "%s/%zu.d", build->toolchain->temporary, number),
    };
    const char *listing[] = {"-MD", "-MT", "object", "-MF", job.depfile};
    const char *as_found[] = {"-fpch-deps", "-fno-canonical-system-headers"};
    const char *operands[] = {"-c", as_operand(arena, step->source), "-o",
                              as_operand(arena, step->output)};
    if (job.tool->understood)
        aps_strings_extend(arena, &job.command, (struct aps_strings){listing, APS_COUNT(listing)});
    if (job.tool->is_gcc)
        aps_strings_extend(arena, &job.command,
                           (struct aps_strings){as_found, APS_COUNT(as_found)});
    aps_strings_extend(arena, &job.command, (struct aps_strings){operands, APS_COUNT(operands)});
    return job;
}

bool build_compile(struct build *build)
{
    struct contents *contents = &build->record.contents;
    struct jobs jobs = {0};
    for (size_t i = 0; i < build->planned.count; i++) {
        struct job job = compile_job(build, build->planned.items[i], i);
        contents_look(contents, contents_file(contents, aps_span_of(job.step->source)));
        if (!is_up_to_date(build, &job)) {
            discard_output(build, &job);
            *APS_APPEND(build->arena, jobs) = job;
        }
    }
    build->planned.count = 0;

    bool ok = jobs_run(build, jobs);
    for (size_t i = 0; i < jobs.count; i++) {
        const struct job *job = &jobs.items[i];
        job_report(build, job);
        if (job->succeeded && depfile_read_compiled(contents, job->depfile, job->step))
            note_result(build, job);
        unlink(job->depfile);
    }
    return ok;
}

/* A source among the libraries is compiled by the link, and the linker does not list it. */
static bool names_source(struct aps_strings words)
{
    for (size_t i = 0; i < words.count; i++) {
        const char *word = words.items[i];
        if (*word != '-' && (is_cxx_source(word) || aps_ends_with(word, ".c") ||
                             aps_ends_with(word, ".s") || aps_ends_with(word, ".S")))
            return true;
    }
    return false;
}

static struct job link_program(struct build *build, struct aps_strings objects, const char *program)
{
    struct aps_arena *arena = build->arena;
    struct toolchain *toolchain = build->toolchain;
    struct contents *contents = &build->record.contents;
    struct job job = {
        .step = record_step(&build->record, program, ""),
        .tool = tool_for_link(build),
        .depfile = aps_format(arena, "%s/link.d", toolchain->temporary),
    };
    const char *listing = aps_format(arena, "-Wl,--dependency-file=%s", job.depfile);
    job.command = toolchain_link_command(arena, toolchain, NULL, objects, program, listing);
    for (size_t i = 0; i < objects.count; i++)
        contents_look(contents, contents_file(contents, aps_span_of(objects.items[i])));
    job.succeeded = is_up_to_date(build, &job);
    if (job.succeeded)
        return job;

    discard_output(build, &job);
    bool can_list = job.tool->understood && !strchr(job.depfile, ',') &&
                    !names_source(toolchain->libraries) && !names_source(toolchain->link_flags);
    if (can_list && jobs_run(build, (struct jobs){&job, 1})) {
        if (depfile_read_linked(contents, job.depfile, toolchain->temporary, job.step))
            note_result(build, &job);
    } else if (!can_list || (job.printed && strstr(job.printed, "dependency-file"))) {
        job = (struct job){toolchain_link_command(arena, toolchain, NULL, objects, program, NULL),
                           .step = job.step};
        jobs_run(build, (struct jobs){&job, 1});
    }
    return job;
}

bool build_link(struct build *build, struct aps_strings objects, const char *program)
{
    struct job job = {0};
    if (build_compile(build))
        job = link_program(build, objects, program);
    job_report(build, &job);
    if (!job.succeeded)
        unlink(program);
    return job.succeeded;
}

/* Paths are left out, since a checkout or a work directory may move. */
static void hash_code(struct build *build, const struct step *link, struct aps_hasher *hasher)
{
    const struct toolchain *toolchain = build->toolchain;
    const struct aps_strings flags[] = {toolchain->compiler, toolchain->cxx_compiler,
                                        toolchain->link_flags, toolchain->libraries};
    for (size_t i = 0; i < APS_COUNT(flags); i++)
        for (size_t j = 0; j < flags[i].count; j++)
            if (flags[i].items[j][0] != '/' && strncmp(flags[i].items[j], "-I", 2) != 0)
                aps_hash_text(hasher, flags[i].items[j]);
    for (size_t i = 0; i < link->inputs.count; i++)
        aps_hash_text(hasher, link->inputs.items[i]->digest.hex);
}

bool build_code_digest(struct toolchain *toolchain, struct aps_strings objects, int64_t deadline,
                       struct aps_digest *digest)
{
    struct build *build = build_open(toolchain, NULL, 1, deadline);
    if (!build)
        return false;
    struct job job = link_program(build, objects, private_file(build, "code"));
    bool known = job.succeeded && *job.step->key.hex;
    if (known) {
        struct aps_hasher hasher = {0};
        hash_code(build, job.step, &hasher);
        *digest = aps_hash_result(&hasher);
    }
    build_close(build);
    return known;
}
