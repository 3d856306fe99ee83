/*
 * The places where a C file can be changed. A site has its mutants, each an edit that gives
 * ordinary C, and a pattern: the code that can act as the original or as any one of them.
 */
#ifndef APS_SOURCE_SITES_H
#define APS_SOURCE_SITES_H

#include "source/syntax.h"

struct edit {
    const char *kind; /* such as "boundary" */
    struct range range;
    const char *mutated;
};

struct site {
    const char *function;
    size_t family;
    struct range whole;
    struct range operands[2]; /* unused ones are empty */

    /*
     * $1 and $2 are the operands, with the sites inside them. $n is its first mutant's number, and
     * $i its own.
     */
    const char *pattern;
    APS_LIST(struct edit) edits; /* none in a loop, or in a statement that libclang did not see */
    bool is_loop;

    const char *obstacle; /* why it cannot be instrumented, or NULL */
    bool is_left_alone;   /* the compiler needs it as it is, or does not see it */
};

/* In the order of the text, and a site before those inside it. */
struct sites {
    struct site *items;
    size_t count;
};

struct sites find_sites(struct aps_arena *arena, const struct syntax *syntax);

/* The lines that have an `equivalent:` comment, on them or alone above them. */
struct exempt_lines {
    struct range *items;
    size_t count;
};

struct exempt_lines find_exempt_lines(struct aps_arena *arena, const struct syntax *syntax);
bool is_exempt(struct exempt_lines lines, size_t offset);

#endif
