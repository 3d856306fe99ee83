/* A list of variants in the making. */
#ifndef APS_PROBE_VARIATION_H
#define APS_PROBE_VARIATION_H

#include "ir/feature.h"
#include "value/alter.h"
#include "value/meaning.h"
#include "verdict/probes.h"

struct variant {
    enum probe_kind kind;
    unsigned
        exempted_by; /* any of these exempts it; a far variant goes with the near one on its side */
    const char *text;              /* the whole new value */
    const struct aps_table *table; /* only for a table's rows, which `text` then shows */
    bool is_near;                  /* a number, moved by the least amount */
    bool is_extreme;               /* a sound handler may well refuse it */
    bool is_malformed;             /* so only a Then step that fails shows an effect */
};

struct variants {
    struct variant *items;
    size_t count;
};

struct variant_request {
    const char *text;
    const struct aps_strings *peers; /* in byte order; may be NULL */
    unsigned exempt;
    bool is_doc_string;
    bool is_input; /* and so gets far variants too */
};

struct variation {
    struct aps_arena *arena;
    const struct variant_request *request;
    struct shape shape;
    struct variants variants;
};

/* Whether the text differs from the value, and from each variant so far. */
bool is_new_variant(const struct variation *variation, const char *text);

/* Adds the variant unless it is exempt, has no text or is not new. */
void add_variant(struct variation *variation, struct variant variant);

/* The same for the value with `part` replaced. Does nothing if `with` is NULL. */
void add_splice(struct variation *variation, enum probe_kind kind, struct aps_span part,
                const char *with);

#endif
