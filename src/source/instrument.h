/*
 * Writes a C file with its sites replaced by their patterns. Every line keeps its number, and the
 * file its name.
 */
#ifndef APS_SOURCE_INSTRUMENT_H
#define APS_SOURCE_INSTRUMENT_H

#include "source/catalogue.h"
#include "source/sites.h"

struct unit {
    struct catalogue catalogue; /* its lists are made as it is written */
    struct syntax syntax;
    struct sites sites;
};

/* The catalogue, and the code that the sites call. */
void write_preamble(FILE *out, const struct unit *unit);

/* The text that follows it. */
void write_instrumented(FILE *out, const struct unit *unit);

/*
 * libclang and the user's compiler may not see the same code, and a macro may make a string of its
 * argument. So the sites are first written with markers, for that compiler to preprocess, and those
 * that do not come out as code are given up.
 */
void write_marked(FILE *out, const struct unit *unit);
void keep_sites_in_code(struct unit *unit, const char *preprocessed);

/*
 * Gives up the sites on the lines that a compiler's errors name, or in the functions that hold
 * those lines. Tells whether there were any.
 */
bool give_up_rejected_sites(struct unit *unit, const char *errors, bool whole_functions);

#endif
