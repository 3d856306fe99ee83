/* The sentences that all the reports share. */
#ifndef APS_REPORT_WORDING_H
#define APS_REPORT_WORDING_H

#include "campaign/results.h"

/* Why a value survived and what to do about it, or an error's cause; "" for a kill. */
const char *explain(struct aps_arena *arena, const struct results *results,
                    const struct result *result);

/* The start of that for a probed survivor, as in "'total' is checked loosely by steps.c:41". */
const char *probed_fault(struct aps_arena *arena, const struct result *result);

/* As in "features/a.feature:7:3". */
const char *place_of(struct aps_arena *arena, const struct mutation *mutation);

/* As mutation_description(), but a change of code has its line and column. */
const char *describe(struct aps_arena *arena, const struct mutation *mutation);

/* Whether a mutant of code leaves out a call or an assignment, or makes a test true or false. */
bool removes_a_statement(const struct mutation *mutation);
bool fixes_a_condition(const struct mutation *mutation);

/* As in "features/a.feature:7: Title/example_2". */
const char *execution_in_words(struct aps_arena *arena, const struct execution_name *execution);

/* As in "'total'", "the argument '12'" or "the doc string". */
const char *value_name(struct aps_arena *arena, const struct mutation *mutation);

/* As in "steps.c:41"; "its handler" if that is not known. */
const char *handler_place(struct aps_arena *arena, const struct result *result);

/* The kinds of the result's probes. */
const char *probe_names(struct aps_arena *arena, const struct result *result, bool passing_only);

/* What the execution did with the probe: "passed", "failed", "refused", "stopped" or "error". */
const char *probe_ending(const struct probe_outcome *probe);

/* Indented lines on a result's role, probes, edge, executions and reuse; "" if it has none. */
const char *result_particulars(struct aps_arena *arena, const struct result *result);

/* As in "features/a.feature:7: the unmutated feature fails", without the step and the message. */
const char *breakage_title(struct aps_arena *arena, const struct breakage *breakage);

/* Lines on what the score does not show: flaky assertions, and what was skipped or reused. */
struct aps_strings caveats(struct aps_arena *arena, const struct results *results);

/* "timed out" or "was interrupted" */
const char *stop_in_a_word(enum aps_reason stop);

/* "mutation"; or "value" in a run that probes, and "mutant" in code. */
const char *result_noun(const struct results *results);

#endif
