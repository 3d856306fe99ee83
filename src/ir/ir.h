/* The feature model as JSON. docs/ir.md describes it. Faults go to `diagnostics`. */
#ifndef APS_IR_IR_H
#define APS_IR_IR_H

#include "base/document.h"
#include "base/json.h"
#include "ir/feature.h"

enum { APS_IR_LIMIT_MIB = 128 };

/* Equal features give equal bytes, with one value to a line. Stops early at the limit. */
bool aps_ir_write(const struct aps_feature *feature, FILE *out,
                  struct aps_diagnostics *diagnostics);
const char *aps_ir_text(struct aps_arena *arena, const struct aps_feature *feature,
                        struct aps_diagnostics *diagnostics);

/* Takes UTF-8 text, or the NULL of a read that failed. Names a fault by its JSON path. */
struct aps_feature *aps_ir_read(struct aps_arena *arena, const char *text,
                                struct aps_diagnostics *diagnostics);

/* The same, but the rows of examples and their values go to an arena of their own. */
struct aps_feature *aps_ir_read_apart(struct aps_arena *arena, struct aps_arena *rows,
                                      const char *text, struct aps_diagnostics *diagnostics);

/* A data table, which the worker protocol carries too. */
void aps_table_write(struct aps_json *json, const char *key, struct aps_table table);
struct aps_table aps_table_read(struct aps_node array);

#endif
