/*
 * How the programs of a suite make one report. The suite names a file in the environment; each
 * program reads the running totals from it, prints no opening or closing, and writes them back.
 */
#ifndef APS_RUNTIME_TALLY_H
#define APS_RUNTIME_TALLY_H

#include "runtime/format.h"

#define APS_TALLY_VARIABLE "APS_SUITE_TALLY"

/* The file says who wrote it, so a program that ends early cannot pass for one that finished. */
enum aps_tally_writer { APS_FROM_SUITE = 's', APS_FROM_PROGRAM = 'p' };

bool aps_tally_read(const char *path, enum aps_tally_writer writer, struct aps_tally *tally);
bool aps_tally_write(const char *path, enum aps_tally_writer writer, struct aps_tally tally);

#endif
