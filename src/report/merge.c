/* Joins the shards' JSON reports into the results of the whole run. */
#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "base/utf8.h"
#include "gherkin/gherkin.h"
#include "os/digest.h"
#include "os/files.h"
#include "report/report.h"
#include "report/shard.h"
#include "report/wording.h"

struct part {
    const char *path;
    struct results results;
};

static int by_index(const void *left, const void *right)
{
    const struct part *a = left, *b = right;
    return aps_compare_sizes(a->results.shard.index, b->results.shard.index);
}

/* The fingerprint leaves out comments and layout, but the results' lines and columns do not. */
static bool saw_the_same_files(const struct results *left, const struct results *right)
{
    for (size_t i = 0; i < left->sources.count && i < right->sources.count; i++) {
        const char *a = left->sources.items[i].digest, *b = right->sources.items[i].digest;
        if (a && b && strcmp(a, b) != 0)
            return false;
    }
    return true;
}

static bool are_one_run(const struct part *parts, size_t count)
{
    const struct results *first = &parts[0].results;
    for (size_t i = 1; i < count; i++) {
        const struct results *results = &parts[i].results;
        struct shard shard = results->shard;
        if (shard.count != first->shard.count || results->probing != first->probing ||
            results->of_source != first->of_source ||
            strcmp(shard.fingerprint, first->shard.fingerprint) != 0 ||
            !saw_the_same_files(first, results))
            return aps_complain(
                parts[i].path,
                "this shard is from another run than %s: the features, the selection "
                "or the number of shards differ",
                parts[0].path);
        if (shard.index == parts[i - 1].results.shard.index)
            return aps_complain(parts[i].path, "shard %zu/%zu is repeated; %s has it too",
                                shard.index, shard.count, parts[i - 1].path);
    }
    for (size_t i = 0; i < first->shard.count; i++)
        if (i == count || parts[i].results.shard.index != i + 1)
            return aps_complain(parts[0].path, "shard %zu/%zu of this run is missing", i + 1,
                                first->shard.count);
    return true;
}

/*
 * A shard that had nothing to run, or that fails the run anyway, may have built no code. Any other
 * that names none is of an earlier release, and can only be merged with its like.
 */
static bool tested_the_same_code(const struct part *parts, size_t count)
{
    const struct part *first = NULL;
    for (const struct part *part = parts; part < parts + count; part++) {
        const char *code = part->results.shard.code;
        if (!code && (part->results.count == 0 || part->results.incomplete))
            continue;
        first = first ? first : part;
        const char *first_code = first->results.shard.code;
        if (strcmp(code ? code : "", first_code ? first_code : "") != 0)
            return aps_complain(part->path,
                                "this shard was built from other code than %s; run all the shards "
                                "on the same sources, with the same compiler and flags",
                                first->path);
    }
    return true;
}

static const char *read_code(struct aps_arena *arena, const char *path)
{
    struct aps_span bytes = aps_read_file(arena, path);
    if (bytes.start)
        return aps_utf8_repair(arena, aps_span_after(bytes, aps_byte_order_mark_length(bytes)));
    aps_complain(path, "cannot read it: %s", strerror(errno));
    return NULL;
}

/* A file that is not there is no fault, since most reports can do without it. */
static bool load_unedited(struct aps_arena *arena, struct source *source)
{
    if (!source->digest || access(source->path, F_OK) != 0)
        return true;
    source->text = source->is_code
                       ? read_code(arena, source->path)
                       : gherkin_read(arena, &(struct aps_diagnostics){.path = source->path});
    if (!source->text)
        return false;
    struct aps_digest digest = aps_digest_of(aps_span_of(source->text));
    return strcmp(digest.hex, source->digest) == 0 ||
           aps_complain(source->path, "this file has been edited since the shards ran; run them "
                                      "again, or merge beside the files that they ran on");
}

/* Several shards may have run the same baseline. */
static bool has_breakage(struct aps_arena *arena, const struct results *results,
                         const struct breakage *breakage)
{
    const char *title = breakage_title(arena, breakage);
    for (size_t i = 0; i < results->breakages.count; i++)
        if (strcmp(title, breakage_title(arena, &results->breakages.items[i])) == 0)
            return true;
    return false;
}

static void add_failures(struct aps_arena *arena, struct results *results, const struct part *part)
{
    const struct results *shard = &part->results;
    for (size_t i = 0; i < shard->breakages.count; i++) {
        const struct breakage *breakage = &shard->breakages.items[i];
        aps_complain(part->path, "in this shard, %s", breakage_title(arena, breakage));
        if (!has_breakage(arena, results, breakage))
            *APS_APPEND(arena, results->breakages) = *breakage;
    }
    if (shard->stop) {
        results->stop = shard->stop;
        aps_complain(part->path, "this shard %s", stop_in_a_word(shard->stop));
    } else if (shard->incomplete && shard->breakages.count == 0) {
        aps_complain(part->path, "an unmutated feature did not pass in this shard");
    }
    results->incomplete = results->incomplete || shard->incomplete;
}

static bool has_place(struct notices notices, const struct notice *notice)
{
    for (size_t i = 0; i < notices.count; i++)
        if (notices.items[i].at.line == notice->at.line &&
            strcmp(notices.items[i].source, notice->source) == 0)
            return true;
    return false;
}

static void add_part(struct aps_arena *arena, struct results *results, const struct part *part)
{
    const struct results *shard = &part->results;
    results->may_reuse = results->may_reuse || shard->may_reuse;
    results->skipped += shard->skipped;
    for (size_t cause = 0; cause < SKIP_CAUSE_COUNT; cause++)
        results->skipped_for[cause] += shard->skipped_for[cause];
    for (size_t i = 0; i < shard->count; i++)
        *APS_APPEND(arena, *results) = shard->items[i];
    APS_APPEND_ALL(arena, results->confined, shard->confined);
    for (size_t i = 0; i < shard->flaky.count; i++)
        if (!has_place(results->flaky, &shard->flaky.items[i]))
            *APS_APPEND(arena, results->flaky) = shard->flaky.items[i];
    add_failures(arena, results, part);
}

bool report_merge(struct aps_arena *arena, struct aps_strings paths, struct results *results)
{
    struct part *parts = APS_NEW(arena, struct part, paths.count);
    for (size_t i = 0; i < paths.count; i++) {
        parts[i].path = paths.items[i];
        if (!shard_load(arena, parts[i].path, &parts[i].results))
            return false;
    }
    aps_sort(parts, paths.count, sizeof *parts, by_index);
    if (!are_one_run(parts, paths.count) || !tested_the_same_code(parts, paths.count))
        return false;

    const struct results *first = &parts[0].results;
    *results = (struct results){
        .sources = first->sources,
        .dialect = first->dialect,
        .probing = first->probing,
        .of_source = first->of_source,
        .replay = first->replay,
        .narrowing = first->narrowing,
    };
    bool unedited = true;
    for (size_t i = 0; i < results->sources.count; i++)
        unedited = load_unedited(arena, &results->sources.items[i]) && unedited;
    for (size_t i = 0; unedited && i < paths.count; i++)
        add_part(arena, results, &parts[i]);
    if (results->count == 0 && results->skipped_for[SKIPPED_WITH_EXECUTION])
        fputs("nothing to mutate: executions were skipped, so nothing was tested\n", stderr);
    return unedited;
}
