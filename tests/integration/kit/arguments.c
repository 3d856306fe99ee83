/* Steps with a data table or a doc string. */
#include "kit.h"

enum { MOST_CELLS = 8 };

struct grid {
    size_t rows, columns;
    const char *cells[MOST_CELLS][MOST_CELLS];
};

APS_STEP("the following table is transposed:")
{
    struct grid *grid = APS_WORLD(step, struct grid);
    grid->rows = aps_table_columns(step);
    grid->columns = aps_table_rows(step);
    ck_assert(grid->rows <= MOST_CELLS && grid->columns <= MOST_CELLS);
    for (size_t row = 0; row < grid->rows; row++)
        for (size_t column = 0; column < grid->columns; column++)
            grid->cells[row][column] = aps_table_cell(step, column, row);
}

APS_STEP("it should be:")
{
    const struct grid *grid = APS_WORLD(step, struct grid);
    ck_assert_uint_eq(grid->rows, aps_table_rows(step));
    ck_assert_uint_eq(grid->columns, aps_table_columns(step));
    for (size_t row = 0; row < grid->rows; row++)
        for (size_t column = 0; column < grid->columns; column++)
            ck_assert_str_eq(grid->cells[row][column], aps_table_cell(step, row, column));
}

APS_STEP("a step with a data table a doc string")
{
    ck_assert_str_eq(aps_table_cell(step, 0, 0), "hello");
    ck_assert_str_eq(aps_doc_string(step), "world");
}

APS_STEP("a step with a doc string a data table")
{
    ck_assert_str_eq(aps_doc_string(step), "hello");
    ck_assert_str_eq(aps_table_cell(step, 0, 0), "world");
}

APS_STEP("a doc string:")
{
    ck_assert_ptr_nonnull(aps_doc_string(step));
}

APS_STEP_EXPR("a {string} with a table")
{
    ck_assert_str_eq(aps_str(step, "$1"), "Cucumber");
    ck_assert_str_eq(aps_table_cell(step, 0, 1), "Cucumis sativus");
}

APS_STEP_EXPR("a {string} with a doc string:")
{
    ck_assert_str_eq(aps_str(step, "$1"), "Cucumber");
    ck_assert_str_eq(aps_doc_string(step), "Cucumis sativus");
}
