/* A list of variants in the making. */
#ifndef APS_PROBE_VARIATION_H
#define APS_PROBE_VARIATION_H

#include "protocol/trace.h"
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
    bool needs_next;               /* that it passes means nothing unless the next one does too */
    bool is_malformed;             /* so only a Then step that fails shows an effect */
};

struct variants {
    struct variant *items;
    size_t count;
};

struct variant_request {
    const char *text;
    struct aps_strings peers; /* in byte order */
    unsigned exempt;
    bool is_doc_string;
    bool is_input; /* and so gets far variants too */
    enum aps_reading reading;
    struct aps_strings last_resort; /* peers to put after all the other variants */
};

struct variation {
    struct aps_arena *arena;
    const struct variant_request *request;
    struct shape shape;
    struct variants variants;
    bool is_double; /* a number that its handler may keep in a double */
};

/* Whether the text differs from the value as its handler reads it, and from each variant so far. */
bool is_new_variant(const struct variation *variation, const char *text);

/* Adds the variant unless it is exempt, has no text or is not new. */
void add_variant(struct variation *variation, struct variant variant);

/* The same for the value with `part` replaced, by the variant's text or by `with`. */
void add_in_place_of(struct variation *variation, struct aps_span part, struct variant variant);
void add_splice(struct variation *variation, enum probe_kind kind, struct aps_span part,
                const char *with);

#endif
