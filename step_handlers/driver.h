/* Drives the built commands from outside, in the execution's scratch folder. */
#ifndef DRIVER_H
#define DRIVER_H

#include <stdio.h>

#include <acceptance.h>

struct run {
    int status;
    char out[65536], err[65536];
};

/* Close it with driver_close(). */
FILE *driver_create(aps_step *step, const char *name);
void driver_close(FILE *file);

/* `argv` starts with the command's name, and ends with NULL. */
void driver_run(aps_step *step, const char *const *argv);
const struct run *driver_last_run(aps_step *step);

#endif
