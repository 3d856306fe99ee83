/* Users' text, written so that it stays text wherever it goes. */
#ifndef APS_BASE_ESCAPE_H
#define APS_BASE_ESCAPE_H

#include "base/text.h"

/* On one line of a terminal: control characters become \n, \t, \x1b, \u009b and so on. */
void aps_put_visible(FILE *out, const char *text);

/* Each line of `text` behind `prefix`, with control characters other than tabs made visible. */
void aps_put_lines(FILE *out, const char *prefix, const char *text);

/* As XML or HTML, in content or in a double-quoted attribute. */
void aps_put_markup(FILE *out, struct aps_span text);

/* Writes ` name="value"`. */
void aps_put_attribute(FILE *out, const char *name, const char *value);

/* As a C string literal in ASCII, quotes included. */
void aps_put_c_literal(FILE *out, struct aps_span text);

/* As one word of a shell command. */
void aps_put_shell_word(FILE *out, const char *text);

#endif
