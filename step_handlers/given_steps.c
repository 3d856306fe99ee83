/* The feature and the handler that the commands are given. */
#include "driver.h"

static FILE *start_outline(aps_step *step, int columns)
{
    FILE *file = driver_create(step, "given.feature");
    fputs("Feature: Given\nScenario: Given\nGiven a step\nExamples:\n|", file);
    for (int column = 1; column <= columns; column++)
        fprintf(file, " c%d |", column);
    return file;
}

static void add_row(FILE *file, int cells, const char *value)
{
    fputs("\n|", file);
    for (int cell = 0; cell < cells; cell++)
        fprintf(file, " %s |", value);
}

APS_STEP("a feature whose table has <rows> rows and <columns> columns")
{
    int rows = aps_int(step, "rows"), columns = aps_int(step, "columns");
    FILE *file = start_outline(step, columns);
    for (int row = 0; row < rows; row++)
        add_row(file, columns, "x");
    driver_close(file);
}

APS_STEP("a feature with a header of <header> cells and a row of <row> cells")
{
    int header = aps_int(step, "header"), row = aps_int(step, "row");
    FILE *file = start_outline(step, header);
    add_row(file, row, "x");
    driver_close(file);
}

APS_STEP_EXPR("a feature whose only value is {string}")
{
    const char *value = aps_str(step, "$1");
    FILE *file = start_outline(step, 1);
    add_row(file, 1, value);
    driver_close(file);
}

APS_STEP("the feature:")
{
    FILE *file = driver_create(step, "given.feature");
    fputs(aps_doc_string(step), file);
    driver_close(file);
}

APS_STEP("its handler is:")
{
    FILE *file = driver_create(step, "given.c");
    fprintf(file, "#include <acceptance.h>\nAPS_STEP(\"a step\")\n{\n%s\n}\n",
            aps_doc_string(step));
    driver_close(file);
}
