#include "ledger.h"

#include <sqlite3.h>
#include <stdbool.h>
#include <stdlib.h>

struct ledger {
    sqlite3 *db;
};

/* An account exists from its first entry on, and its balance is the sum of its entries. */
static const char SCHEMA[] =
    "CREATE TABLE IF NOT EXISTS entry ("
    "id INTEGER PRIMARY KEY, account TEXT NOT NULL, amount INTEGER NOT NULL)";

static bool execute(ledger *book, const char *sql)
{
    return sqlite3_exec(book->db, sql, NULL, NULL, NULL) == SQLITE_OK;
}

/* NULL on failure, which sqlite3_step() then refuses. */
static sqlite3_stmt *prepare_for(ledger *book, const char *sql, const char *account)
{
    sqlite3_stmt *statement = NULL;
    if (sqlite3_prepare_v2(book->db, sql, -1, &statement, NULL) == SQLITE_OK)
        sqlite3_bind_text(statement, 1, account, -1, SQLITE_STATIC);
    return statement;
}

ledger *ledger_open(const char *path)
{
    ledger *book = calloc(1, sizeof *book);
    if (book && sqlite3_open(path, &book->db) == SQLITE_OK && execute(book, SCHEMA))
        return book;
    ledger_close(book);
    return NULL;
}

void ledger_close(ledger *book)
{
    if (book)
        sqlite3_close(book->db);
    free(book);
}

enum ledger_status ledger_balance(ledger *book, const char *account, int64_t *balance)
{
    sqlite3_stmt *query =
        prepare_for(book, "SELECT sum(amount) FROM entry WHERE account = ?1", account);
    enum ledger_status status = LEDGER_STORAGE_FAILED;
    if (sqlite3_step(query) == SQLITE_ROW) {
        status = sqlite3_column_type(query, 0) == SQLITE_NULL ? LEDGER_NO_SUCH_ACCOUNT : LEDGER_OK;
        *balance = sqlite3_column_int64(query, 0);
    }
    sqlite3_finalize(query);
    return status;
}

static enum ledger_status post(ledger *book, const char *account, int64_t amount)
{
    sqlite3_stmt *insert =
        prepare_for(book, "INSERT INTO entry (account, amount) VALUES (?1, ?2)", account);
    bool stored =
        sqlite3_bind_int64(insert, 2, amount) == SQLITE_OK && sqlite3_step(insert) == SQLITE_DONE;
    sqlite3_finalize(insert);
    return stored ? LEDGER_OK : LEDGER_STORAGE_FAILED;
}

static enum ledger_status end_transaction(ledger *book, enum ledger_status status)
{
    if (status == LEDGER_OK && execute(book, "COMMIT"))
        return LEDGER_OK;
    execute(book, "ROLLBACK");
    return status == LEDGER_OK ? LEDGER_STORAGE_FAILED : status;
}

enum ledger_status ledger_open_account(ledger *book, const char *account, int64_t deposit)
{
    if (deposit < 0)
        return LEDGER_BAD_AMOUNT;
    if (!execute(book, "BEGIN IMMEDIATE"))
        return LEDGER_STORAGE_FAILED;
    int64_t balance;
    enum ledger_status status = ledger_balance(book, account, &balance);
    if (status == LEDGER_NO_SUCH_ACCOUNT)
        return end_transaction(book, post(book, account, deposit));
    return end_transaction(book, status == LEDGER_OK ? LEDGER_DUPLICATE : status);
}

static enum ledger_status move(ledger *book, const char *from, const char *to, int64_t amount,
                               int64_t *shortfall)
{
    int64_t available = 0, held = 0;
    enum ledger_status status = ledger_balance(book, from, &available);
    if (status == LEDGER_OK)
        status = ledger_balance(book, to, &held);
    if (status != LEDGER_OK)
        return status;
    if (amount > available) {
        *shortfall = amount - available;
        return LEDGER_OVERDRAFT;
    }
    if (amount > INT64_MAX - held)
        return LEDGER_BAD_AMOUNT;
    status = post(book, from, -amount);
    return status == LEDGER_OK ? post(book, to, amount) : status;
}

enum ledger_status ledger_transfer(ledger *book, const char *from, const char *to, int64_t amount,
                                   int64_t *shortfall)
{
    if (amount <= 0)
        return LEDGER_BAD_AMOUNT;
    if (!execute(book, "BEGIN IMMEDIATE"))
        return LEDGER_STORAGE_FAILED;
    return end_transaction(book, move(book, from, to, amount, shortfall));
}

enum ledger_status ledger_statement(ledger *book, const char *account, struct ledger_entry *entries,
                                    size_t *count)
{
    sqlite3_stmt *query = prepare_for(
        book,
        "SELECT amount, sum(amount) OVER (ORDER BY id) FROM entry WHERE account = ?1 ORDER BY id",
        account);
    size_t room = *count;
    int step = sqlite3_step(query);
    bool known = step != SQLITE_DONE;
    for (*count = 0; step == SQLITE_ROW && *count < room; step = sqlite3_step(query))
        entries[(*count)++] =
            (struct ledger_entry){sqlite3_column_int64(query, 0), sqlite3_column_int64(query, 1)};
    sqlite3_finalize(query);
    if (step != SQLITE_ROW && step != SQLITE_DONE)
        return LEDGER_STORAGE_FAILED;
    return known ? LEDGER_OK : LEDGER_NO_SUCH_ACCOUNT;
}
