#include "runtime/tally.h"

#include <stdio.h>

#include "base/output.h"

bool aps_tally_read(const char *path, enum aps_tally_writer writer, struct aps_tally *tally)
{
    FILE *file = fopen(path, "rb");
    if (!file)
        return false;
    bool whole = getc(file) == (int)writer && fread(tally, sizeof *tally, 1, file) == 1;
    fclose(file);
    return whole;
}

bool aps_tally_write(const char *path, enum aps_tally_writer writer, struct aps_tally tally)
{
    FILE *file = fopen(path, "wb");
    if (!file)
        return false;
    putc((int)writer, file);
    fwrite(&tally, sizeof tally, 1, file);
    return aps_close_written(file);
}
