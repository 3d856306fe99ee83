/* Two answers to "is this the same code?": a strict one for reuse, a portable one for shards. */
#include <string.h>

#include "build/state.h"
#include "os/files.h"

/* Paths are left out, since a checkout or a work directory may move. */
static void hash_code(struct build *build, const struct product *link, struct aps_hasher *hasher)
{
    const struct toolchain *toolchain = build->toolchain;
    const struct aps_strings flags[] = {toolchain->compiler, toolchain->cxx_compiler,
                                        toolchain->link_flags, toolchain->libraries};
    for (size_t i = 0; i < APS_COUNT(flags); i++)
        for (size_t j = 0; j < flags[i].count; j++)
            if (flags[i].items[j][0] != '/' && !aps_starts_with(flags[i].items[j], "-I"))
                aps_hash_text(hasher, flags[i].items[j]);
    for (size_t i = 0; i < link->inputs.count; i++)
        aps_hash_text(hasher, link->inputs.items[i]->digest.hex);
}

/* A program that is linked dynamically holds the name of each shared library that it uses. */
static bool does_without_libm(const char *program)
{
    struct aps_arena arena = {0};
    struct aps_span bytes = aps_read_file(&arena, program);
    bool names_libc = false, names_libm = false;
    for (size_t at = 0; at < bytes.length; at += strlen(bytes.start + at) + 1) {
        names_libc = names_libc || strstr(bytes.start + at, "libc.so");
        names_libm = names_libm || strstr(bytes.start + at, "libm.so");
    }
    aps_arena_release(&arena);
    return names_libc && !names_libm;
}

bool build_code_digest(struct toolchain *toolchain, struct aps_strings objects, int64_t deadline,
                       struct aps_digest *digest)
{
    struct build *build = build_open(toolchain, NULL, 1, deadline);
    if (!build)
        return false;
    struct tool_run run = link_program(build, objects, private_file(build, "code"));
    bool known = run.succeeded && *run.product->key.hex;
    toolchain->libm_is_unused = does_without_libm(run.product->output);
    if (known) {
        struct aps_hasher hasher = {0};
        hash_code(build, run.product, &hasher);
        *digest = aps_hash_result(&hasher);
    }
    for (size_t i = 0; i < run.product->inputs.count; i++) {
        const char *path = run.product->inputs.items[i]->path;
        if (!aps_strings_have(objects, path) && !toolchain_is_installed(toolchain, path))
            aps_strings_add(build->arena, &toolchain->prebuilt, path);
    }
    build_close(build);
    return known;
}

void note_sources(struct build *build, const struct product *product)
{
    struct contents *contents = &build->record.contents;
    struct aps_hasher unused = {0};
    struct file *source = contents_file(contents, aps_span_of(product->source));
    for (size_t i = 0; i <= product->inputs.count; i++) {
        struct file *file = i < product->inputs.count ? product->inputs.items[i] : source;
        if (file->is_noted || toolchain_is_installed(build->toolchain, file->path) ||
            !contents_hash(contents, file, &unused))
            continue;
        file->is_noted = true;
        aps_strings_add(build->arena, &build->toolchain->source_paths, file->path);
        aps_strings_add(build->arena, &build->toolchain->source_digests, file->digest.hex);
    }
}

/* Debug data and the build ID depend on the folder that it was built in. */
static bool digest_binary(struct toolchain *toolchain, const char *path, int64_t deadline,
                          struct aps_digest *digest)
{
    const char *bare = aps_format(toolchain->arena, "%s/stripped", toolchain->temporary);
    struct child *strip = pool_spawn(toolchain->pool,
                                     APS_STRINGS("strip", "-DS", "-R", ".note.gnu.build-id", "-o",
                                                 bare, as_operand(toolchain->arena, path)),
                                     toolchain->environment, CAPTURED);
    if (strip) {
        strip->deadline = deadline;
        pool_await(toolchain->pool, strip);
        if (strip->status == 0)
            path = bare;
        pool_release(toolchain->pool, strip);
    }
    return aps_digest_file(path, digest);
}

/* With the project's shared libraries, where the build has named them. */
static struct aps_strings parts_of(const struct toolchain *toolchain, const char *program)
{
    struct aps_strings parts = {0};
    aps_strings_add(toolchain->arena, &parts, program);
    for (size_t i = 0; i < toolchain->libraries.count; i++) {
        const char *word = toolchain->libraries.items[i];
        if (strstr(aps_base_name(word), ".so") && aps_exists(word) &&
            !toolchain_is_installed(toolchain, word))
            aps_strings_add(toolchain->arena, &parts, word);
    }
    return parts;
}

bool build_portable_digest(struct toolchain *toolchain, const char *program, int64_t deadline,
                           struct aps_digest *digest)
{
    struct aps_arena *arena = toolchain->arena;
    struct aps_strings parts = {0};
    struct aps_strings binaries = program ? parts_of(toolchain, program) : toolchain->prebuilt;
    for (size_t i = 0; i < binaries.count; i++) {
        if (!digest_binary(toolchain, binaries.items[i], deadline, digest))
            return false;
        aps_strings_add(arena, &parts, aps_copy_text(arena, digest->hex));
    }
    aps_strings_extend(arena, &parts, toolchain->source_digests);
    for (size_t i = 0; !program && i < toolchain->compiler.count; i++) {
        const char *flag = toolchain->compiler.items[i];
        if ((aps_starts_with(flag, "-D") || aps_starts_with(flag, "-U")) && !strchr(flag, '/'))
            aps_strings_add(arena, &parts, flag);
    }

    struct aps_hasher hasher = {0};
    aps_sort(parts.items, parts.count, sizeof *parts.items, aps_compare_strings);
    for (size_t i = 0; i < parts.count; i++)
        if (i == 0 || strcmp(parts.items[i], parts.items[i - 1]) != 0)
            aps_hash_text(&hasher, parts.items[i]);
    *digest = aps_hash_result(&hasher);
    return true;
}
