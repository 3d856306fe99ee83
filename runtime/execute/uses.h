/* Follows the feature's values into the handlers: the mutated one always, and all in a trace. */
#ifndef APS_RUNTIME_EXECUTE_USES_H
#define APS_RUNTIME_EXECUTE_USES_H

#include "runtime/execute/run.h"

struct aps_value {
    struct aps_site site; /* an argument, an examples cell, a table's cell or a doc string */
    struct aps_expansion expansion; /* of the text that holds it; none for an examples cell */
    struct aps_span part;           /* of the expansion's result */
    const char *text;               /* as the handler gets it */
};

struct aps_value aps_argument_value(const struct aps_executor *run, size_t index,
                                    const struct aps_argument *argument);
struct aps_value aps_example_cell_value(const struct aps_executor *run,
                                        const struct aps_cell *cell);
struct aps_value aps_table_cell_value(struct aps_executor *run, size_t row, size_t column);
struct aps_value aps_doc_string_value(struct aps_executor *run);

/* Notes the read, and returns the value's text. */
const char *aps_read_value(struct aps_executor *run, struct aps_value value, const char *name,
                           enum aps_reading reading);
const char *aps_read_step_text(struct aps_executor *run);
void aps_note_rows_read(struct aps_executor *run);
void aps_note_binding(struct aps_executor *run);
void aps_note_mutant_read(struct aps_executor *run);
bool aps_wants_exemptions(const struct aps_executor *run);

/* False if this step has exempted the column of its table in this way before. */
bool aps_is_new_exemption(struct aps_executor *run, size_t column, const char *name,
                          const char *probes);

void aps_exempt_value(struct aps_executor *run, struct aps_value value, const char *name,
                      const char *probes);
void aps_exempt_rows(struct aps_executor *run, const char *probes);

#endif
