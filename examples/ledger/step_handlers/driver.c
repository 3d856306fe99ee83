#include "driver.h"

#include <stdio.h>

struct session {
    ledger *book;
    enum ledger_status last_status;
    int64_t shortfall;
};

static struct session *session(aps_step *step)
{
    return APS_WORLD(step, struct session);
}

/* A database in the scratch folder: no execution sees another's data. */
static void open_ledger(aps_step *step)
{
    char path[4096];
    snprintf(path, sizeof path, "%s/ledger.db", aps_scratch_dir(step));
    session(step)->book = ledger_open(path);
    ck_assert_ptr_nonnull(session(step)->book);
}

APS_BEFORE("")
{
    open_ledger(step);
}

APS_AFTER("")
{
    ledger_close(session(step)->book);
}

void the_ledger_is_reopened(aps_step *step)
{
    ledger_close(session(step)->book);
    open_ledger(step);
}

void an_account(aps_step *step, const char *name, int64_t cents)
{
    ck_assert_int_eq(ledger_open_account(session(step)->book, name, cents), LEDGER_OK);
}

void an_account_is_opened(aps_step *step, const char *name, int64_t cents)
{
    session(step)->last_status = ledger_open_account(session(step)->book, name, cents);
}

void a_transfer_is_made(aps_step *step, const char *from, const char *to, int64_t cents)
{
    struct session *current = session(step);
    current->last_status = ledger_transfer(current->book, from, to, cents, &current->shortfall);
}

void the_request_ends_in(aps_step *step, enum ledger_status status)
{
    ck_assert_int_eq(session(step)->last_status, status);
}

void the_shortfall_is(aps_step *step, int64_t cents)
{
    ck_assert_int_eq(session(step)->shortfall, cents);
}

void the_balance_is(aps_step *step, const char *name, int64_t cents)
{
    int64_t balance = 0;
    ck_assert_int_eq(ledger_balance(session(step)->book, name, &balance), LEDGER_OK);
    ck_assert_int_eq(balance, cents);
}

size_t statement_of(aps_step *step, const char *name, struct ledger_entry *entries, size_t room)
{
    ck_assert_int_eq(ledger_statement(session(step)->book, name, entries, &room), LEDGER_OK);
    return room;
}
