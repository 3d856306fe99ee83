/* The accessors. Each is one request; finding the value and checking it is the host's work. */
#include "runtime/core/port.h"

static struct aps_reply ask(aps_step *step, enum aps_request_kind kind, const char *name)
{
    (void)step;
    return aps_port_ask(&(struct aps_request){.kind = kind, .name = name});
}

static int64_t ask_for_integer(aps_step *step, const char *name, size_t size)
{
    (void)step;
    struct aps_request request = {.kind = APS_ASK_INT, .name = name, .size = size};
    return (int64_t)aps_port_ask(&request).number;
}

static void tell(aps_step *step, enum aps_request_kind kind, const char *name, const char *detail)
{
    (void)step;
    aps_port_ask(&(struct aps_request){.kind = kind, .name = name, .detail = detail});
}

const char *aps_str(aps_step *step, const char *name)
{
    return ask(step, APS_ASK_STR, name).text;
}

int aps_int(aps_step *step, const char *name)
{
    return (int)ask_for_integer(step, name, sizeof(int));
}

int64_t aps_i64(aps_step *step, const char *name)
{
    return ask_for_integer(step, name, sizeof(int64_t));
}

uint64_t aps_u64(aps_step *step, const char *name)
{
    return ask(step, APS_ASK_U64, name).number;
}

double aps_double(aps_step *step, const char *name)
{
    union {
        uint64_t bits;
        double value;
    } number = {ask(step, APS_ASK_DOUBLE, name).number};
    return number.value;
}

bool aps_bool(aps_step *step, const char *name)
{
    return ask(step, APS_ASK_BOOL, name).number;
}

size_t aps_list(aps_step *step, const char *name, const char *const **items)
{
    struct aps_reply reply = ask(step, APS_ASK_LIST, name);
    size_t count = (size_t)reply.number;
    if (!items)
        return count;

    const char **list = aps_port_allocate((count + 1) * sizeof *list, _Alignof(const char *));
    for (size_t i = 0; i < count; i++) {
        list[i] = reply.text;
        while (*reply.text++)
            continue;
    }
    *items = list;
    return count;
}

bool aps_has(aps_step *step, const char *name)
{
    return ask(step, APS_ASK_HAS, name).number;
}

const char *aps_text(aps_step *step)
{
    return ask(step, APS_ASK_TEXT, NULL).text;
}

bool aps_next_row(aps_step *step)
{
    return ask(step, APS_ASK_NEXT_ROW, NULL).number;
}

size_t aps_table_rows(aps_step *step)
{
    return (size_t)ask(step, APS_ASK_ROWS, NULL).number;
}

size_t aps_table_columns(aps_step *step)
{
    return (size_t)ask(step, APS_ASK_COLUMNS, NULL).number;
}

const char *aps_table_cell(aps_step *step, size_t row, size_t column)
{
    (void)step;
    return aps_port_ask(&(struct aps_request){APS_ASK_CELL, .row = row, .column = column}).text;
}

const char *aps_doc_string(aps_step *step)
{
    return ask(step, APS_ASK_DOC_STRING, NULL).text;
}

bool aps_failed(aps_step *step)
{
    return ask(step, APS_ASK_FAILED, NULL).number;
}

int aps_worker(aps_step *step)
{
    return (int)ask(step, APS_ASK_WORKER, NULL).number;
}

void aps_exempt(aps_step *step, const char *name, const char *probes)
{
    tell(step, APS_TELL_EXEMPT, name, probes);
}

void aps_assert_text(aps_step *step, const char *actual, const char *expected)
{
    tell(step, APS_TELL_TEXTS, actual, expected);
}
