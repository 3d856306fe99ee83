/* The typed driver. Every step goes through it, and it uses only the ledger's public API. */
#ifndef DRIVER_H
#define DRIVER_H

#include <acceptance.h>

#include "ledger.h"

void an_account(aps_step *step, const char *name, int64_t cents);
void an_account_is_opened(aps_step *step, const char *name, int64_t cents);
void a_transfer_is_made(aps_step *step, const char *from, const char *to, int64_t cents);
void the_ledger_is_reopened(aps_step *step);

void the_request_ends_in(aps_step *step, enum ledger_status status);
void the_shortfall_is(aps_step *step, int64_t cents);
void the_balance_is(aps_step *step, const char *name, int64_t cents);
size_t statement_of(aps_step *step, const char *name, struct ledger_entry *entries, size_t room);

#endif
