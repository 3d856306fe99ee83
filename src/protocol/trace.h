/*
 * What one unmutated execution did with its values: which handler ran each step, and which values
 * that handler was given, read or exempted. Probing takes a value's role and its peers from this.
 */
#ifndef APS_PROTOCOL_TRACE_H
#define APS_PROTOCOL_TRACE_H

#include "ir/site.h"

/* The step of a use that a hook made. */
#define APS_NO_STEP ((size_t)INT32_MAX)

enum aps_use_kind {
    APS_USE_GIVEN,    /* a pattern captured it as an argument, or as part of one */
    APS_USE_READ,     /* through an accessor */
    APS_USE_EXEMPTED, /* by aps_exempt() */
    APS_USE_KIND_COUNT
};

/* Which kind of accessor read a value. */
enum aps_reading { APS_AS_TEXT, APS_AS_INTEGER, APS_AS_DOUBLE };

/*
 * The site is an examples cell, a literal argument, a table's cell, a doc string or, for a handler
 * that asked about the rows, the whole table. Reading a text that holds placeholders is a use of
 * each of their cells as well. Exempting "$table" is a use of the table and of all its cells.
 */
struct aps_use {
    enum aps_use_kind kind;
    struct aps_site site;
    size_t step;        /* as aps_execution_step() counts, or APS_NO_STEP */
    const char *name;   /* the handler's: a column, "$1", "$doc", "$table", or "$text" for all */
    const char *probes; /* those exempted, as in "shorter, case" or "all"; else "" */
    enum aps_reading reading;
};

struct aps_handler_place {
    const char *text; /* the step's text or pattern, which no other handler has */
    const char *file;
    int line;
};

struct aps_trace {
    size_t scenario, row;
    APS_LIST(struct aps_handler_place) handlers; /* one for each step that was bound, in order */
    APS_LIST(struct aps_use) uses;               /* each once */
};

void aps_trace_write(struct aps_json *json, const struct aps_trace *trace);
struct aps_trace aps_trace_read(const struct aps_node *object);

#endif
