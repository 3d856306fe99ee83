#include "reuse/reuse.h"

#include "config.h"
#include "os/files.h"
#include "reuse/tree.h"

#define STORE_NAME "metadata/gherkin-mutator-verdicts"

static bool digest_watched(const struct reuse *reuse, struct aps_diagnostics *diagnostics,
                           struct aps_digest *digest)
{
    struct aps_hasher hasher = {0};
    for (size_t i = 0; i < reuse->watched.count; i++)
        if (!hash_tree(&hasher, reuse->watched.items[i], reuse->work_dir, diagnostics))
            return false;
    *digest = aps_hash_result(&hasher);
    return true;
}

bool reuse_open(struct reuse *reuse, const struct reuse_settings *settings, const char *work_dir,
                const char *program)
{
    *reuse = (struct reuse){.settings = settings, .work_dir = work_dir};
    aps_strings_extend(&reuse->arena, &reuse->watched, settings->depends_on);
    if (program && !settings->implementation_hash)
        aps_strings_add(&reuse->arena, &reuse->watched, program);
    return digest_watched(reuse, &(struct aps_diagnostics){0}, &reuse->watched_content);
}

static const char *obstacle_to_hard(const struct reuse_settings *settings,
                                    const struct runner *runner)
{
    if (!runner->confinement || confinement_inputs(runner->confinement)->is_incomplete)
        return "the mutator sees which files the tests use only if it can confine them";
    if (settings->implementation_hash)
        return NULL;
    if (!runner->knows_code && !runner->settings->program)
        return "the mutator cannot tell whether the code has changed; give --implementation-hash";
    if (runner->settings->device && settings->depends_on.count == 0)
        return "the mutator cannot see into a device; name its firmware with --depends-on";
    return NULL;
}

static bool context_of(struct reuse *reuse, struct aps_span list, struct aps_digest *context)
{
    struct aps_hasher hasher = {0};
    aps_hash_text(&hasher, reuse->code.hex);
    bool is_known = surroundings_hash(&reuse->surroundings, list, &hasher);
    *context = aps_hash_result(&hasher);
    return is_known;
}

static bool list_holds(void *reuse, struct aps_span list, struct aps_span context)
{
    struct aps_digest now;
    return context_of(reuse, list, &now) && aps_span_is(context, now.hex);
}

/* --implementation-hash stands for the code that we cannot see, and hides none that we can. */
void reuse_begin(struct reuse *reuse, const struct runner *runner, struct subjects subjects)
{
    const struct runner_settings *settings = runner->settings;
    const char *facts[] = {
        APS_VERSION,
        reuse->watched_content.hex,
        reuse->settings->implementation_hash,
        runner->knows_code ? runner->code.hex : NULL,
        settings->run_under,
        settings->device,
        settings->worker,
    };
    struct aps_hasher hasher = {0};
    for (size_t i = 0; i < APS_COUNT(facts); i++)
        aps_hash_text(&hasher, facts[i] ? facts[i] : "");
    reuse->code = aps_hash_result(&hasher);
    reuse->obstacle = obstacle_to_hard(reuse->settings, runner);
    reuse->is_ready = true;
    store_load(&reuse->store, aps_format(&reuse->arena, "%s/" STORE_NAME, reuse->work_dir));
    if (reuse->obstacle)
        return;

    struct surroundings *surroundings = &reuse->surroundings;
    surroundings->inputs = confinement_inputs(runner->confinement);
    surroundings->sources = runner->toolchain.source_paths;
    surroundings->workdir = &runner->workdir;
    if (settings->program)
        surroundings->program = aps_real_path(&reuse->arena, settings->program);
    aps_strings_extend(&reuse->arena, &surroundings->texts,
                       (struct aps_strings){facts, APS_COUNT(facts)});
    for (size_t i = 0; i < subjects.count; i++)
        aps_strings_add(&reuse->arena, &surroundings->texts, subjects.items[i].text);
    surroundings_settle(surroundings);
    if (reuse->settings->level == LEVEL_HARD)
        store_check_lists(&reuse->store, &reuse->code, list_holds, reuse);
}

bool reuse_find(struct reuse *reuse, const struct aps_digest *key, struct aps_arena *arena,
                struct aps_answer *answer)
{
    return reuse->is_ready && reuse->settings->level != LEVEL_FULL &&
           store_find(&reuse->store, key, reuse->settings->level == LEVEL_SOFT, arena, answer);
}

void reuse_add(struct reuse *reuse, const struct aps_digest *key, const struct aps_answer *answer)
{
    if (reuse->is_ready)
        store_add(&reuse->store, key, answer);
}

static bool watched_has_held_still(const struct reuse *reuse)
{
    struct aps_arena scratch = {0};
    struct aps_digest content;
    bool readable = digest_watched(reuse, &(struct aps_diagnostics){.keeper = &scratch}, &content);
    aps_arena_release(&scratch);
    return readable && aps_same_digest(&content, &reuse->watched_content);
}

bool reuse_has_news(const struct reuse *reuse)
{
    return reuse->store.added.count > 0;
}

/* With no list of inputs, the verdicts can serve only --level soft. */
void reuse_save(struct reuse *reuse, bool code_has_held_still)
{
    if (!reuse_has_news(reuse))
        return;
    const char *edited = NULL, *list = NULL;
    struct aps_digest context = reuse->code;
    if (!code_has_held_still || !watched_has_held_still(reuse))
        edited = "the code or a path of --depends-on";
    else if (!reuse->obstacle && !reuse->surroundings.inputs->is_incomplete)
        list = surroundings_list(&reuse->surroundings, &edited);
    if (list)
        context_of(reuse, aps_span_of(list), &context);
    if (!edited)
        store_save(&reuse->store, &context, &reuse->code, list);
    else if (reuse->settings->level != LEVEL_FULL)
        aps_note(&(struct aps_diagnostics){.path = reuse->store.path}, APS_NOWHERE,
                 "no verdict of this run is kept, since %s changed while it ran", edited);
}

void reuse_explain(const struct reuse *reuse)
{
    if (reuse->is_ready && reuse->settings->level == LEVEL_SOFT)
        fputs("--level soft reuses verdicts whatever became of the code, so they may be out of "
              "date\n",
              stderr);
    if (reuse->obstacle && reuse->settings->level == LEVEL_HARD)
        fprintf(stderr, "nothing is reused, since %s\n", reuse->obstacle);
}

void reuse_close(struct reuse *reuse)
{
    store_release(&reuse->store);
    aps_arena_release(&reuse->surroundings.arena);
    aps_arena_release(&reuse->arena);
}
