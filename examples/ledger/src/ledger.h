/* Accounts and transfers, in cents, kept in an SQLite file. */
#ifndef LEDGER_H
#define LEDGER_H

#include <stddef.h>
#include <stdint.h>

typedef struct ledger ledger;

enum ledger_status {
    LEDGER_OK,
    LEDGER_DUPLICATE,
    LEDGER_NO_SUCH_ACCOUNT,
    LEDGER_BAD_AMOUNT,
    LEDGER_OVERDRAFT,
    LEDGER_STORAGE_FAILED,
};

struct ledger_entry {
    int64_t amount, balance;
};

/* NULL if the file cannot be opened or created. */
ledger *ledger_open(const char *path);
void ledger_close(ledger *book);

enum ledger_status ledger_open_account(ledger *book, const char *account, int64_t deposit);
enum ledger_status ledger_balance(ledger *book, const char *account, int64_t *balance);

/* All or nothing. After LEDGER_OVERDRAFT, `*shortfall` is what `from` lacks. */
enum ledger_status ledger_transfer(ledger *book, const char *from, const char *to, int64_t amount,
                                   int64_t *shortfall);

/* Oldest first. `*count` is the room in `entries`, and becomes the number stored there. */
enum ledger_status ledger_statement(ledger *book, const char *account, struct ledger_entry *entries,
                                    size_t *count);

#endif
