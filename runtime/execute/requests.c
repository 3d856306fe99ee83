/* Answers what handlers ask through the core: finds each value by its name, and checks it. */
#include <errno.h>
#include <string.h>

#include "base/number.h"
#include "runtime/execute/call.h"
#include "runtime/execute/conversions.h"
#include "runtime/execute/diff.h"
#include "runtime/execute/libraries.h"
#include "runtime/execute/uses.h"

#define NO_COLUMN SIZE_MAX

static struct aps_table current_table(const struct aps_executor *run)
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
static const struct aps_argument *argument_named(const struct aps_executor *run, const char *name,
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

/* A cell that names others. */
static const char *label(struct aps_executor *run, size_t row, size_t column)
{
    const char *text = current_table(run).items[row].items[column].text;
    return strchr(text, '<')
               ? aps_read_value(run, aps_table_cell_value(run, row, column), "$table", APS_AS_TEXT)
               : text;
}

static size_t column_named(struct aps_executor *run, const char *name)
{
    struct aps_table table = current_table(run);
    size_t found = NO_COLUMN;
    for (size_t column = 0; table.count && column < table.items[0].count; column++) {
        if (strcmp(label(run, 0, column), name) != 0)
            continue;
        if (found != NO_COLUMN)
            aps_stop(APS_TEST_REJECTED, "the table has two columns named '%s'", name);
        found = column;
    }
    return found;
}

static const struct aps_cell *example_cell(const struct aps_executor *run, const char *name)
{
    return run->task ? aps_example_value(run->task->execution.example, aps_span_of(name)) : NULL;
}

struct named_row {
    size_t row, count;
};

static bool may_have_named_rows(const struct aps_executor *run)
{
    struct aps_table table = current_table(run);
    return table.count > 0 && table.items[0].count == 2 && !run->current.used_header;
}

static void index_names(struct aps_executor *run)
{
    for (size_t row = 0; row < current_table(run).count; row++) {
        struct named_row *named = APS_MAP_ENTRY(&run->arena, &run->current.named_rows,
                                                label(run, row, 0), struct named_row);
        *named = (struct named_row){row, named->count + 1};
    }
}

/* Its names and its rows are no values: they are not a list, and another name is another field. */
static void take_as_names_and_values(struct aps_executor *run)
{
    struct aps_table table = current_table(run);
    run->current.asked_for_table = run->current.has_named_rows = true;
    aps_exempt_rows(run, "all");
    for (size_t row = 0; aps_wants_exemptions(run) && row < table.count; row++)
        if (!strchr(table.items[row].items[0].text, '<'))
            aps_exempt_value(run, aps_table_cell_value(run, row, 0), "$table", "all");
}

/* In a table of two columns and no header, the value beside the name. */
static bool find_named_row(struct aps_executor *run, const char *name, struct aps_value *value)
{
    if (!may_have_named_rows(run))
        return false;
    if (run->current.named_rows.count == 0)
        index_names(run);
    const struct named_row *named = aps_map_get(&run->current.named_rows, aps_span_of(name));
    if (!named)
        return false;
    if (named->count > 1)
        aps_stop(APS_TEST_REJECTED, "the table has two rows named '%s'", name);
    *value = aps_table_cell_value(run, named->row, 1);
    return true;
}

/* An argument comes first, then the row under the cursor, the example, and a named row. */
static bool find_value(struct aps_executor *run, const char *name, struct aps_value *value)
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
    return cell || find_named_row(run, name, value);
}

static enum aps_reading reading_of(enum aps_request_kind kind)
{
    if (kind == APS_ASK_INT || kind == APS_ASK_U64)
        return APS_AS_INTEGER;
    return kind == APS_ASK_DOUBLE ? APS_AS_DOUBLE : APS_AS_TEXT;
}

static struct aps_reply read_named(struct aps_executor *run, const struct aps_request *request)
{
    struct aps_value value;
    if (!find_value(run, request->name, &value))
        aps_stop(APS_TEST_REJECTED, "missing value: this step has none named '%s'", request->name);
    if (value.site.kind == APS_SITE_TABLE_CELL && !run->current.row && !run->current.has_named_rows)
        take_as_names_and_values(run);
    struct aps_reply reply = {0};
    const char *text = aps_read_value(run, value, request->name, reading_of(request->kind));
    const char *fault = aps_convert(&run->arena, request, text, &reply);
    if (fault)
        aps_stop(APS_TEST_REJECTED, "invalid value: '%s' is %s", request->name, fault);
    return reply;
}

static size_t count_rows(struct aps_executor *run)
{
    run->current.asked_for_table = true;
    if (run->current.binding.step)
        aps_note_rows_read(run);
    return current_table(run).count;
}

static size_t count_columns(struct aps_executor *run)
{
    return count_rows(run) ? current_table(run).items[0].count : 0;
}

static const char *read_cell(struct aps_executor *run, size_t row, size_t column)
{
    size_t rows = count_rows(run), columns = count_columns(run);
    if (row >= rows || column >= columns)
        aps_stop(APS_TEST_REJECTED,
                 "missing value: a table of %zu by %zu cells has none at [%zu][%zu]", rows, columns,
                 row, column);
    return aps_read_value(run, aps_table_cell_value(run, row, column), "$table", APS_AS_TEXT);
}

/* After the last row the cursor is off the table, and a second loop starts from the top. */
static bool next_row(struct aps_executor *run)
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

static bool has_doc_string(const struct aps_executor *run)
{
    return run->current.binding.step && run->current.binding.step->doc_string.text;
}

static bool has(struct aps_executor *run, const char *name)
{
    const struct aps_feature_step *step = run->current.binding.step;
    if (strcmp(name, APS_DOC_LINES_) == 0)
        return has_doc_string(run) && (*step->doc_string.text || step->doc_string.is_blank_line);
    struct aps_value unused;
    return find_value(run, name, &unused);
}

static const char *read_doc_string(struct aps_executor *run)
{
    run->current.asked_for_doc_string = true;
    return has_doc_string(run) ? aps_read_value(run, aps_doc_string_value(run), "$doc", APS_AS_TEXT)
                               : NULL;
}

static void check_probe_names(const char *probes)
{
    struct aps_span rest = aps_span_of(probes);
    for (struct aps_span probe; aps_span_cut(&rest, ',', &probe);)
        if (!aps_is_probe_name(aps_trim(probe)))
            aps_stop(APS_TEST_FAILED,
                     "aps_exempt: there is no probe '%.*s'; use any of " APS_PROBE_NAMES,
                     APS_SPAN_ARGS(aps_trim(probe)));
}

static void exempt_cells(struct aps_executor *run, size_t first_row, size_t column,
                         const char *name, const char *probes)
{
    /* A handler may say the same in each turn of its loop over the rows. */
    if (!aps_wants_exemptions(run) || !aps_is_new_exemption(run, column, name, probes))
        return;
    for (size_t row = first_row; row < current_table(run).count; row++)
        aps_exempt_value(run, aps_table_cell_value(run, row, column), name, probes);
}

static void exempt_table(struct aps_executor *run, const char *probes)
{
    struct aps_table table = current_table(run);
    if (table.count == 0)
        return;
    aps_exempt_rows(run, probes);
    for (size_t column = 0; column < table.items[0].count; column++)
        exempt_cells(run, 0, column, "$table", probes);
}

/* In every row, wherever the cursor is. What looks like a heading may yet name the first row. */
static void exempt_column(struct aps_executor *run, size_t column, const char *name,
                          const char *probes)
{
    exempt_cells(run, 1, column, name, probes);
    if (column == 0 && may_have_named_rows(run))
        aps_exempt_value(run, aps_table_cell_value(run, 0, 1), name, probes);
}

static void exempt_named(struct aps_executor *run, const char *name, const char *probes)
{
    size_t index, column = column_named(run, name);
    const struct aps_argument *argument = argument_named(run, name, &index);
    const struct aps_cell *cell = example_cell(run, name);
    struct aps_value named;
    if (argument && argument->text)
        aps_exempt_value(run, aps_argument_value(run, index, argument), name, probes);
    else if (column != NO_COLUMN)
        exempt_column(run, column, name, probes);
    else if (cell)
        aps_exempt_value(run, aps_example_cell_value(run, cell), name, probes);
    else if (find_named_row(run, name, &named))
        aps_exempt_value(run, named, name, probes);
    else if (!argument)
        aps_stop(APS_TEST_REJECTED, "aps_exempt: this step has no value named '%s'", name);
}

static void exempt(struct aps_executor *run, const char *name, const char *probes)
{
    check_probe_names(probes);
    if (strcmp(name, "$table") == 0)
        exempt_table(run, probes);
    else if (strcmp(name, "$doc") != 0)
        exempt_named(run, name, probes);
    else if (has_doc_string(run))
        aps_exempt_value(run, aps_doc_string_value(run), name, probes);
}

/* The test program compares the sizes, since they may come from different executions. */
static void note_world(struct aps_executor *run, const struct aps_request *request)
{
    aps_log_add(run->log, &(struct aps_event){
                              .kind = APS_WORLD_MADE,
                              .size = request->size,
                              .name = aps_span_of(request->name),
                              .file = aps_span_of(request->detail),
                              .line = (int)request->row,
                          });
}

static void compare_texts(struct aps_executor *run, const char *actual, const char *expected)
{
    if (!actual || !expected)
        aps_stop(APS_TEST_FAILED, "the %s text is NULL", actual ? "expected" : "actual");
    if (strcmp(actual, expected) != 0)
        aps_comparison_failed_(NULL, 0, APS_TEXT_T_, actual, expected, "%s",
                               aps_diff(&run->arena, actual, expected));
}

static struct aps_reply number_reply(uint64_t number)
{
    return (struct aps_reply){.number = number};
}

static struct aps_reply text_reply(const char *text)
{
    return (struct aps_reply){.text = text, .size = text ? strlen(text) + 1 : 0};
}

static struct aps_reply answer(struct aps_executor *run, const struct aps_request *request)
{
    switch (request->kind) {
    case APS_ASK_HAS:
        return number_reply(has(run, request->name));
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
        aps_poll_libraries();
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

struct aps_reply aps_port_ask(const struct aps_request *request)
{
    int saved = errno; /* a handler may be about to compare it with this very value */
    struct aps_reply reply = answer(aps_lock_run(), request);
    aps_port_unlock();
    errno = saved;
    return reply;
}
