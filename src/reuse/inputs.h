/*
 * What the tests take from outside their code: files, and variables of the environment.
 *
 * A run lists those that its tests used. The list is one line of words, each a letter and a name,
 * and it has a digest of their state. A later run reads the list, and works out that digest anew.
 * The state is taken after the baselines, since that is when the mutants meet it.
 */
#ifndef APS_REUSE_INPUTS_H
#define APS_REUSE_INPUTS_H

#include "engine/workdir.h"
#include "os/confine/confine.h"
#include "os/digest.h"

/* Zeroed but for the first five members, it has looked at nothing yet. */
struct surroundings {
    const struct inputs *inputs;   /* of this run; it grows */
    const struct workdir *workdir; /* other digests stand for our files in it */
    const char *program;           /* and for this real path, unless it is NULL */
    struct aps_strings sources;    /* of the tests */
    struct aps_strings texts;      /* that may name variables: features and commands */

    struct aps_arena arena;
    const char *project;
    int64_t settled_at;
    struct aps_map states; /* by the word, each as it was when first asked for */
};

/* Takes the state of each input so far. */
void surroundings_settle(struct surroundings *surroundings);

/* The list for this run; or NULL, with the name of an input that was edited while it ran. */
const char *surroundings_list(struct surroundings *surroundings, const char **edited);

/* Adds the state of all in the list. False if the tests may ask for a variable that it lacks. */
bool surroundings_hash(struct surroundings *surroundings, struct aps_span list,
                       struct aps_hasher *hasher);

#endif
