/*
 * Finds steps that say one thing in several ways, for gherkin-ir-dry-checker and for
 * gherkin-lint --similar. Equal texts are gathered into phrases, whatever their keywords. Phrases
 * that differ only in placeholder names have one shape, and the others are compared in pairs,
 * by the words that they share.
 */
#ifndef APS_LINT_VOCABULARY_H
#define APS_LINT_VOCABULARY_H

#include "ir/site.h"

/* One step, where it is written. */
struct occurrence {
    const struct aps_feature *feature;
    const struct aps_feature_step *step;
    struct aps_site site;
    size_t order; /* among all the steps */
};

/* A step text, and steps that have it, in order. */
struct phrase {
    const char *text;
    const char *shape; /* the text with PLACEHOLDER_MARK for each placeholder */
    struct occurrence *items;
    size_t count;
};

/* No text has this byte, as it is not UTF-8. */
#define PLACEHOLDER_MARK '\xFF'

struct phrases {
    struct phrase *items;
    size_t count;
};

enum finding_kind {
    DUPLICATE_IN_SCENARIO,
    EXACT_DUPLICATE,
    PLACEHOLDER_VARIANT,
    NEAR_DUPLICATE,
    POSSIBLE_SYNONYM,
};

struct finding {
    enum finding_kind kind;
    struct phrases members; /* by first occurrence */
    double score;           /* of a pair that shares words; otherwise 0 */
};

struct vocabulary {
    struct aps_arena *arena;
    size_t occurrence_count;
    struct phrases phrases; /* by first occurrence */
    APS_LIST(struct finding) findings;
    size_t omitted; /* similar pairs that are left out, none more alike than those listed */
};

void vocabulary_collect(struct vocabulary *vocabulary, const struct aps_feature *const *features,
                        size_t count);

/* Each adds to `findings`. Duplicates come first. */
void vocabulary_find_duplicates(struct vocabulary *vocabulary, bool include_exact);
void vocabulary_find_similar(struct vocabulary *vocabulary);

const char *finding_kind_name(enum finding_kind kind);

/* Says on stderr how many pairs were omitted, if any were. */
void vocabulary_note_omitted(const struct vocabulary *vocabulary, const char *subject);

/* dry_report.c */
void dry_report_write(FILE *out, const char *feature_name, const struct vocabulary *vocabulary);

#endif
