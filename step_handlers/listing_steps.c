/*
 * The steps of a-feature.feature. The other features use the ready-made command steps. This one
 * must also run under a bare gherkin-mutator, which reads no doc strings and links only this
 * folder.
 */
#ifndef _XOPEN_SOURCE
#define _XOPEN_SOURCE 700
#endif

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

#include <acceptance.h>

struct listing {
    char feature[PATH_MAX];
    int lines;
};

static void put_row(FILE *feature, int columns)
{
    for (int column = 1; column <= columns; column++)
        fprintf(feature, "| c%d ", column);
    fputs("|\n", feature);
}

APS_STEP("a feature whose table has <rows> rows and <columns> columns")
{
    int rows = aps_int(step, "rows"), columns = aps_int(step, "columns");
    struct listing *listing = APS_WORLD(step, struct listing);
    snprintf(listing->feature, sizeof listing->feature, "%s/given.feature", aps_scratch_dir(step));
    FILE *feature = fopen(listing->feature, "w");
    ck_assert_ptr_nonnull(feature);
    fputs("Feature: Given\nScenario: Given\nGiven a step\nExamples:\n", feature);
    put_row(feature, columns);
    for (int row = 0; row < rows; row++)
        put_row(feature, columns);
    ck_assert_int_eq(fclose(feature), 0);
}

APS_STEP("I list its mutations")
{
    struct listing *listing = APS_WORLD(step, struct listing);
    ck_assert_int_eq(setenv("GIVEN_FEATURE", listing->feature, 1), 0);
    // NOLINTNEXTLINE(cert-env33-c): the command is a constant
    FILE *list = popen("gherkin-mutator --list --feature \"$GIVEN_FEATURE\"", "r");
    ck_assert_ptr_nonnull(list);
    for (int byte = getc(list); byte != EOF; byte = getc(list))
        listing->lines += byte == '\n';
    ck_assert_int_eq(pclose(list), 0);
}

APS_STEP("there are <mutations> mutations")
{
    ck_assert_int_eq(APS_WORLD(step, struct listing)->lines, aps_int(step, "mutations"));
}
