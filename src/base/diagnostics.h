/* The one place that formats `path:line:column: error: cause`. */
#ifndef APS_BASE_DIAGNOSTICS_H
#define APS_BASE_DIAGNOSTICS_H

#include "base/text.h"

/* Both count from 1, columns in code points. 0 means unknown. */
struct aps_position {
    int line, column;
};

#define APS_NOWHERE ((struct aps_position){0, 0})

struct aps_position aps_position_in(const char *text, const char *at);

enum aps_severity { APS_AS_NOTE, APS_AS_WARNING, APS_AS_ERROR };

struct aps_diagnostic {
    enum aps_severity severity;
    struct aps_position at;
    const char *message;
};

/* Collects what is wrong with one file. */
struct aps_diagnostics {
    const char *path;
    FILE *out;   /* NULL: stderr */
    bool strict; /* warnings are errors */
    size_t errors, warnings;

    /* With an arena here, nothing is printed. Faults are kept in it, and `cause` is the first. */
    struct aps_arena *keeper;
    APS_LIST(struct aps_diagnostic) kept;
    const char *cause;
};

/* A warning is an error when `strict`. A note counts as nothing, and is never kept. */
void aps_diagnose(struct aps_diagnostics *diagnostics, enum aps_severity severity,
                  struct aps_position at, const char *format, ...) APS_PRINTF(4, 5);

/* Returns false, so that a failing function can end with `return aps_error(...)`. */
bool aps_error(struct aps_diagnostics *diagnostics, struct aps_position at, const char *format, ...)
    APS_PRINTF(3, 4);
void aps_warn(struct aps_diagnostics *diagnostics, struct aps_position at, const char *format, ...)
    APS_PRINTF(3, 4);
void aps_note(struct aps_diagnostics *diagnostics, struct aps_position at, const char *format, ...)
    APS_PRINTF(3, 4);

/* An error on stderr about a whole file, or about a command. Returns false. */
bool aps_complain(const char *subject, const char *format, ...) APS_PRINTF(2, 3);

#endif
