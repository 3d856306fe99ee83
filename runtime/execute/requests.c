/* Answers what handlers ask through the core: finds each value by its name, and checks it. */
#include <string.h>

#include "base/number.h"
#include "runtime/adapters/libraries.h"
#include "runtime/execute/conversions.h"
#include "runtime/execute/diff.h"
#include "runtime/execute/run.h"

#define NO_COLUMN SIZE_MAX

static struct aps_table current_table(const struct aps_run *run)
{
    const struct aps_feature_step *step = run->current.binding.step;
    return step ? step->table : (struct aps_table){0};
}

static const struct aps_argument *take_numbered(struct aps_arguments arguments,
                                                struct aps_span digits)
{
    uint64_t number;
    bool exists = aps_to_natural(digits, &number) && number > 0 && number <= arguments.count;
    return exists ? &arguments.items[number - 1] : NULL;
}

/* "$2" is the second argument, and "$2.1" the first group inside its parameter type. */
static const struct aps_argument *argument_named(const struct aps_run *run, const char *name,
                                                 size_t *index)
{
    struct aps_arguments arguments = run->current.binding.arguments;
    if (name[0] != '$')
        return NULL;
    struct aps_span inner = aps_span_of(name + 1), outer;
    aps_span_cut(&inner, '.', &outer);
    const struct aps_argument *argument = take_numbered(arguments, outer);
    if (!argument)
        return NULL;
    *index = (size_t)(argument - arguments.items);
    return inner.start ? take_numbered(argument->inner, inner) : argument;
}

static size_t column_named(struct aps_run *run, const char *name)
{
    struct aps_table table = current_table(run);
    size_t found = NO_COLUMN;
    for (size_t column = 0; table.count && column < table.items[0].count; column++) {
        const char *heading = table.items[0].items[column].text;
        if (strchr(heading, '<'))
            heading = aps_read_value(run, aps_table_cell_value(run, 0, column), "$table");
        if (strcmp(heading, name) != 0)
            continue;
        if (found != NO_COLUMN)
            aps_stop(run, APS_TEST_REJECTED, "the table has two columns named '%s'", name);
        found = column;
    }
    return found;
}

static const struct aps_cell *example_cell(const struct aps_run *run, const char *name)
{
    return run->task ? aps_example_value(run->task->execution.example, aps_span_of(name)) : NULL;
}

/* An argument comes first, then the table's row under the cursor, and then the example. */
static bool find_value(struct aps_run *run, const char *name, struct aps_value *value)
{
    size_t index;
    const struct aps_argument *argument = argument_named(run, name, &index);
    if (argument && argument->text) {
        *value = aps_argument_value(run, index, argument);
        return true;
    }
    size_t column = run->current.row ? column_named(run, name) : NO_COLUMN;
    if (column != NO_COLUMN) {
        *value = aps_table_cell_value(run, run->current.row, column);
        return true;
    }
    const struct aps_cell *cell = example_cell(run, name);
    if (cell)
        *value = aps_example_cell_value(run, cell);
    return cell;
}

static struct aps_reply read_named(struct aps_run *run, const struct aps_request *request)
{
    struct aps_value value;
    if (!find_value(run, request->name, &value))
        aps_stop(run, APS_TEST_REJECTED, "missing value: this step has none named '%s'",
                 request->name);
    struct aps_reply reply = {0};
    const char *fault =
        aps_convert(&run->arena, request, aps_read_value(run, value, request->name), &reply);
    if (fault)
        aps_stop(run, APS_TEST_REJECTED, "invalid value: '%s' is %s", request->name, fault);
    return reply;
}

static size_t count_rows(struct aps_run *run)
{
    run->current.asked_for_table = true;
    if (run->current.binding.step)
        aps_note_rows_read(run);
    return current_table(run).count;
}

static size_t count_columns(struct aps_run *run)
{
    return count_rows(run) ? current_table(run).items[0].count : 0;
}

static const char *read_cell(struct aps_run *run, size_t row, size_t column)
{
    size_t rows = count_rows(run), columns = count_columns(run);
    if (row >= rows || column >= columns)
        aps_stop(run, APS_TEST_REJECTED,
                 "missing value: a table of %zu by %zu cells has none at [%zu][%zu]", rows, columns,
                 row, column);
    return aps_read_value(run, aps_table_cell_value(run, row, column), "$table");
}

/* After the last row the cursor is off the table, and a second loop starts from the top. */
static bool next_row(struct aps_run *run)
{
    struct aps_current *current = &run->current;
    size_t rows = count_rows(run);
    if (rows > 0 && !current->used_header)
        aps_log_add(run->log,
                    &(struct aps_event){.kind = APS_HEADER_USED, .use.step = current->step_index});
    current->used_header = true;
    current->row = current->row + 1 < rows ? current->row + 1 : 0;
    run->log->table_row = current->row;
    return current->row > 0;
}

static bool has_doc_string(const struct aps_run *run)
{
    return run->current.binding.step && run->current.binding.step->doc_string.text;
}

static const char *read_doc_string(struct aps_run *run)
{
    run->current.asked_for_doc_string = true;
    return has_doc_string(run) ? aps_read_value(run, aps_doc_string_value(run), "$doc") : NULL;
}

static void check_probe_names(struct aps_run *run, const char *probes)
{
    struct aps_span rest = aps_span_of(probes);
    for (struct aps_span probe; aps_span_cut(&rest, ',', &probe);)
        if (!aps_is_probe_name(aps_trim(probe)))
            aps_stop(run, APS_TEST_FAILED,
                     "aps_exempt: there is no probe '%.*s'; use any of " APS_PROBE_NAMES,
                     APS_SPAN_ARGS(aps_trim(probe)));
}

static void exempt_cells(struct aps_run *run, size_t first_row, size_t column, const char *name,
                         const char *probes)
{
    for (size_t row = first_row; row < current_table(run).count; row++)
        aps_exempt_value(run, aps_table_cell_value(run, row, column), name, probes);
}

static void exempt_table(struct aps_run *run, const char *probes)
{
    struct aps_table table = current_table(run);
    if (table.count == 0)
        return;
    aps_exempt_rows(run, probes);
    for (size_t column = 0; column < table.items[0].count; column++)
        exempt_cells(run, 0, column, "$table", probes);
}

/* A table's column is exempt in every row, wherever the cursor is. */
static void exempt_named(struct aps_run *run, const char *name, const char *probes)
{
    size_t index, column = column_named(run, name);
    const struct aps_argument *argument = argument_named(run, name, &index);
    const struct aps_cell *cell = example_cell(run, name);
    if (argument && argument->text)
        aps_exempt_value(run, aps_argument_value(run, index, argument), name, probes);
    else if (column != NO_COLUMN)
        exempt_cells(run, 1, column, name, probes);
    else if (cell)
        aps_exempt_value(run, aps_example_cell_value(run, cell), name, probes);
    else if (!argument)
        aps_stop(run, APS_TEST_REJECTED, "aps_exempt: this step has no value named '%s'", name);
}

static void exempt(struct aps_run *run, const char *name, const char *probes)
{
    check_probe_names(run, probes);
    if (strcmp(name, "$table") == 0)
        exempt_table(run, probes);
    else if (strcmp(name, "$doc") != 0)
        exempt_named(run, name, probes);
    else if (has_doc_string(run))
        aps_exempt_value(run, aps_doc_string_value(run), name, probes);
}

/* The test program compares the sizes, since they may come from different executions. */
static void note_world(struct aps_run *run, const struct aps_request *request)
{
    aps_log_add(run->log, &(struct aps_event){
                              .kind = APS_WORLD_MADE,
                              .size = request->size,
                              .name = aps_span_of(request->name),
                              .file = aps_span_of(request->detail),
                              .line = (int)request->row,
                          });
}

static void compare_texts(struct aps_run *run, const char *actual, const char *expected)
{
    if (!actual || !expected)
        aps_stop(run, APS_TEST_FAILED, "the %s text is NULL", actual ? "expected" : "actual");
    if (strcmp(actual, expected) != 0)
        aps_stop(run, APS_TEST_FAILED, "%s", aps_diff(&run->arena, actual, expected));
}

static struct aps_reply number_reply(uint64_t number)
{
    return (struct aps_reply){.number = number};
}

static struct aps_reply text_reply(const char *text)
{
    return (struct aps_reply){.text = text, .size = text ? strlen(text) + 1 : 0};
}

struct aps_reply aps_answer_request(struct aps_run *run, const struct aps_request *request)
{
    struct aps_value unused;
    switch (request->kind) {
    case APS_ASK_HAS:
        return number_reply(find_value(run, request->name, &unused));
    case APS_ASK_TEXT:
        return text_reply(run->current.binding.step ? aps_read_step_text(run)
                                                    : run->current.sentence);
    case APS_ASK_NEXT_ROW:
        return number_reply(next_row(run));
    case APS_ASK_ROWS:
        return number_reply(count_rows(run));
    case APS_ASK_COLUMNS:
        return number_reply(count_columns(run));
    case APS_ASK_CELL:
        return text_reply(read_cell(run, request->row, request->column));
    case APS_ASK_DOC_STRING:
        return text_reply(read_doc_string(run));
    case APS_ASK_FAILED:
        aps_poll_libraries(run);
        return number_reply(run->log->has_failed);
    case APS_ASK_WORKER:
        return number_reply((uint64_t)run->host->worker);
    case APS_TELL_EXEMPT:
        exempt(run, request->name, request->detail);
        return number_reply(0);
    case APS_TELL_WORLD:
        note_world(run, request);
        return number_reply(0);
    case APS_TELL_TEXTS:
        compare_texts(run, request->name, request->detail);
        return number_reply(0);
    default:
        return read_named(run, request);
    }
}
