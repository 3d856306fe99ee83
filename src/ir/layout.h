/*
 * The IR's `layout` keys: how a feature was written, as opposed to what it tests. They let a test
 * program show the feature without parsing it. Each is left out where it would say nothing, and
 * none repeats a value, so a mutation never makes one untrue.
 */
#ifndef APS_IR_LAYOUT_H
#define APS_IR_LAYOUT_H

#include "base/document.h"
#include "ir/feature.h"

/* Each adds the `layout` of its subject to the open object. */
void aps_layout_write_feature(struct aps_json *json, const struct aps_feature *feature);
void aps_layout_write_rule(struct aps_json *json, const struct aps_rule *rule);
void aps_layout_write_scenario(struct aps_json *json, const struct aps_scenario *scenario);
void aps_layout_write_step(struct aps_json *json, const struct aps_feature_step *step);
void aps_layout_write_block(struct aps_json *json, const struct aps_example_block *block,
                            bool has_rows);

/* Each takes the object that may hold a `layout`. */
void aps_layout_read_feature(const struct aps_node *object, struct aps_feature *feature);
void aps_layout_read_rule(const struct aps_node *object, struct aps_rule *rule);
void aps_layout_read_scenario(const struct aps_node *object, struct aps_scenario *scenario);
void aps_layout_read_step(const struct aps_node *object, struct aps_feature_step *step);
void aps_layout_read_block(const struct aps_node *object, struct aps_example_block *block);

#endif
