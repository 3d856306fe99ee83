/* Whole lines out of a pipe that delivers them in pieces. */
#ifndef APS_OS_LINES_H
#define APS_OS_LINES_H

#include "base/text.h"

/* A zeroed struct is empty. */
struct aps_lines {
    char *bytes;
    size_t length;
    size_t taken;    /* bytes already handed out */
    size_t searched; /* no line ends between `taken` and here */
};

/* Reads once. Closes the pipe at its end, and sets it to -1. Tells whether anything came. */
bool aps_lines_read(struct aps_lines *lines, int *pipe);

/* The line is valid until the next read. With `at_end`, a last line needs no line break. */
bool aps_lines_next(struct aps_lines *lines, bool at_end, struct aps_span *line);

void aps_lines_release(struct aps_lines *lines);

#endif
