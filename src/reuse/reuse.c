#include "reuse/reuse.h"

#include <sys/stat.h>
#include <time.h>

#include "build/contents.h"
#include "config.h"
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
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    reuse->started = now.tv_sec * APS_SECOND + now.tv_nsec;
    aps_strings_extend(&reuse->arena, &reuse->watched, settings->depends_on);
    if (program && !settings->implementation_hash) {
        aps_strings_add(&reuse->arena, &reuse->watched, program);
        reuse->knows_code = true;
    }
    return digest_watched(reuse, &(struct aps_diagnostics){0}, &reuse->watched_content);
}

/*
 * By content, since a restored cache may find them at other paths. Their order counts, since the
 * first that has a symbol provides it.
 */
static void hash_libraries(struct reuse *reuse, struct aps_strings paths, struct aps_hasher *hasher)
{
    for (size_t i = 0; i < paths.count; i++) {
        struct aps_digest digest;
        if (aps_digest_file(paths.items[i], &digest)) {
            aps_strings_add(&reuse->arena, &reuse->libraries, paths.items[i]);
            aps_hash_text(hasher, digest.hex);
        } else if (!reuse->settings->implementation_hash) {
            reuse->hides_code = true; /* as under an emulator, which has paths of its own */
        }
    }
}

/* --implementation-hash stands for the code that we cannot see, and hides none that we can. */
void reuse_set_code(struct reuse *reuse, const struct tested_code *code)
{
    const char *stand_in = reuse->settings->implementation_hash;
    const char *facts[] = {
        APS_VERSION,   reuse->watched_content.hex,
        stand_in,      code->digest,
        code->wrapper, code->device,
        code->worker,
    };
    struct aps_hasher hasher = {0};
    for (size_t i = 0; i < APS_COUNT(facts); i++)
        aps_hash_text(&hasher, facts[i] ? facts[i] : "");
    reuse->hides_code = code->device && !stand_in;
    hash_libraries(reuse, code->libraries, &hasher);

    reuse->context = aps_hash_result(&hasher);
    reuse->knows_code = reuse->knows_code || stand_in || code->digest;
    reuse->is_ready = true;
    store_load(&reuse->store, aps_format(&reuse->arena, "%s/" STORE_NAME, reuse->work_dir));
}

bool reuse_find(struct reuse *reuse, const struct aps_digest *key, struct aps_arena *arena,
                struct aps_answer *answer)
{
    if (!reuse->is_ready || reuse->settings->level == LEVEL_FULL)
        return false;
    if (reuse->settings->level == LEVEL_SOFT)
        return store_find(&reuse->store, key, NULL, arena, answer);
    if (!reuse->knows_code || !store_find(&reuse->store, key, &reuse->context, arena, answer))
        return false;

    bool has_unseen_code = answer->started_program || reuse->hides_code;
    if (has_unseen_code && reuse->settings->depends_on.count == 0) {
        reuse->held_back++;
        return false;
    }
    return true;
}

void reuse_add(struct reuse *reuse, const struct aps_digest *key, const struct aps_answer *answer)
{
    if (reuse->is_ready)
        store_add(&reuse->store, key, &reuse->context, answer);
}

/* A library's digest is taken only after a worker has loaded it, so its time has to tell. */
static bool has_held_still(const struct reuse *reuse)
{
    for (size_t i = 0; i < reuse->libraries.count; i++) {
        struct stat status;
        if (stat(reuse->libraries.items[i], &status) != 0 ||
            contents_change_time(&status) >= reuse->started)
            return false;
    }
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

void reuse_save(struct reuse *reuse, bool code_has_held_still)
{
    if (!reuse_has_news(reuse))
        return;
    if (code_has_held_still && has_held_still(reuse))
        store_save(&reuse->store);
    else
        fputs("no verdict of this run is kept for reuse, since the code or a path of --depends-on "
              "changed while it ran\n",
              stderr);
}

void reuse_explain(const struct reuse *reuse)
{
    if (!reuse->is_ready)
        return;
    if (reuse->settings->level == LEVEL_SOFT)
        fputs("--level soft reuses verdicts whatever became of the code, so they may be out of "
              "date\n",
              stderr);
    if (reuse->settings->level == LEVEL_HARD && !reuse->knows_code)
        fputs("nothing is reused, since the mutator cannot tell whether the code has changed; give "
              "--implementation-hash\n",
              stderr);
    if (reuse->held_back)
        fprintf(stderr,
                "%zu verdict%s not reused, since the tests started another program, loaded code, "
                "or ended too abruptly to tell; name the files that they use with --depends-on\n",
                reuse->held_back, reuse->held_back == 1 ? " was" : "s were");
}

void reuse_close(struct reuse *reuse)
{
    store_release(&reuse->store);
    aps_arena_release(&reuse->arena);
}
