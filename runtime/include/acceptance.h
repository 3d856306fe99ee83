/*
 * Step handlers, hooks and scenarios for acceptance-pipeline, in C11 or C++17.
 *
 * The body of each macro receives `aps_step *step`. Whatever an accessor returns lives until the
 * execution's cleanups have run. Names that end in an underscore are not for direct use.
 */
#ifndef APS_ACCEPTANCE_H
#define APS_ACCEPTANCE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Our make fragment and CMake package keep a handler's asserts, whatever NDEBUG says. */
#if defined NDEBUG && !defined APS_ASSERTS_KEPT
#error "under NDEBUG, a false assert() in a handler would pass; compile this file with -UNDEBUG"
#endif

#ifndef APS_DEVICE
#include "acceptance_check.h"
#endif

#ifdef __cplusplus
extern "C" {
#endif

typedef struct aps_step aps_step;

/* Handlers. An exact text wins over patterns, whose arguments are named "$1", "$2", ... */
#define APS_STEP(text) APS_DEFINE_(step_, APS_STEP_, text, "", "", APS_NUMBER_)
#define APS_STEP_EXPR(expression) APS_DEFINE_(step_, APS_EXPR_, expression, "", "", APS_NUMBER_)
#define APS_STEP_REGEX(pattern) APS_DEFINE_(step_, APS_REGEX_, pattern, "", "", APS_NUMBER_)

/* Defines {name} for expressions: APS_PARAMETER_TYPE("colour", "red|green"); */
#define APS_PARAMETER_TYPE(name, pattern) APS_DEFINE_TYPE_(name, pattern, APS_NUMBER_)

/* Hooks around each execution that matches the tag expression; "" matches all. */
#define APS_BEFORE(tags) APS_DEFINE_(before_, APS_BEFORE_, "", "", tags, APS_NUMBER_)
#define APS_AFTER(tags) APS_DEFINE_(after_, APS_AFTER_, "", "", tags, APS_NUMBER_)

/* Hooks around each step of those executions. */
#define APS_BEFORE_STEP(tags) APS_DEFINE_(before_step_, APS_BEFORE_STEP_, "", "", tags, APS_NUMBER_)
#define APS_AFTER_STEP(tags) APS_DEFINE_(after_step_, APS_AFTER_STEP_, "", "", tags, APS_NUMBER_)

/* Hooks that run once for each worker, around all of its executions. */
#define APS_BEFORE_ALL() APS_DEFINE_(before_all_, APS_BEFORE_ALL_, "", "", "", APS_NUMBER_)
#define APS_AFTER_ALL() APS_DEFINE_(after_all_, APS_AFTER_ALL_, "", "", "", APS_NUMBER_)

/* A scenario in C, with tags such as "@critical @slow". Its steps are ordinary calls. */
#define APS_SCENARIO(title, proves, tags) \
    APS_DEFINE_(scenario_, APS_SCENARIO_, title, proves, tags, APS_NUMBER_)
#define APS_GIVEN(...) APS_CALL_("Given", #__VA_ARGS__, __VA_ARGS__)
#define APS_WHEN(...) APS_CALL_("When", #__VA_ARGS__, __VA_ARGS__)
#define APS_THEN(...) APS_CALL_("Then", #__VA_ARGS__, __VA_ARGS__)
#define APS_AND(...) APS_CALL_("And", #__VA_ARGS__, __VA_ARGS__)

/* The named value. One that is missing, malformed or out of range fails the execution. */
const char *aps_str(aps_step *step, const char *name);
int aps_int(aps_step *step, const char *name);
int64_t aps_i64(aps_step *step, const char *name);
uint64_t aps_u64(aps_step *step, const char *name);
double aps_double(aps_step *step, const char *name);
bool aps_bool(aps_step *step, const char *name);

/* Counts the value's comma-separated, trimmed items. */
size_t aps_list(aps_step *step, const char *name, const char *const **items);

bool aps_has(aps_step *step, const char *name);

/* The step's text with its placeholders replaced, which counts as reading them. */
const char *aps_text(aps_step *step);

/* Fails the execution because a value makes no sense. */
void aps_reject(aps_step *step, const char *format, ...)
    __attribute__((__noreturn__, __format__(__printf__, 2, 3)));

/* Moves to the next row below the table's header; the accessors then read that row first. */
bool aps_next_row(aps_step *step);

/* The raw grid, from 0, first row included. */
size_t aps_table_rows(aps_step *step);
size_t aps_table_columns(aps_step *step);
const char *aps_table_cell(aps_step *step, size_t row, size_t column);

/* NULL if the step has none. */
const char *aps_doc_string(aps_step *step);

/*
 * Keeps probes such as "shorter, case", or "all", off the named value wherever this handler runs.
 * The name may also be "$doc" or "$table".
 */
void aps_exempt(aps_step *step, const char *name, const char *probes);

/*
 * This execution's instance of a type, shared by every file that spells the type the same. It
 * starts zeroed. In C++ it is then constructed, and destroyed after the cleanups.
 */
#define APS_WORLD(step, ...) APS_WORLD_OF_(step, #__VA_ARGS__, __VA_ARGS__)

/* Cleanups run last in, first out, also after a failed assertion. */
void aps_defer(aps_step *step, void (*cleanup)(void *), void *argument);

/* A private empty folder, removed after the execution however that ends. */
const char *aps_scratch_dir(aps_step *step);

/* A NUL follows each stream's bytes. */
typedef struct aps_run_result {
    const char *command;
    int status;
    const char *out, *err;
    size_t out_size, err_size;
} aps_run_result;

/* Runs a shell command in that folder, and waits for it. */
const aps_run_result *aps_run(aps_step *step, const char *command);

/* Of the execution's last command. If there was none, the execution fails. */
const aps_run_result *aps_last_run(aps_step *step);

/* These end the execution. A skipped one does not fail the run, and a pending one does. */
void aps_skip(aps_step *step, const char *format, ...)
    __attribute__((__noreturn__, __format__(__printf__, 2, 3)));
void aps_pending(aps_step *step, const char *format, ...)
    __attribute__((__noreturn__, __format__(__printf__, 2, 3)));

/* Whether this execution has failed so far. */
bool aps_failed(aps_step *step);

/* From 0 up. No two executions that run at once have the same number. */
int aps_worker(aps_step *step);

/* Fails unless the texts are equal, and shows the lines around their first difference. */
void aps_assert_text(aps_step *step, const char *actual, const char *expected);

/* Copies the data into the reports. */
void aps_attach(aps_step *step, const char *name, const char *media_type, const void *data,
                size_t size);

/* The file goes into the reports if the execution fails, by a crash or a timeout too. */
void aps_attach_on_failure(aps_step *step, const char *path);

/* The rest serves the macros and the ready-made steps. */

/* For aps_has(): an empty doc string may still have a line, a blank one. */
#define APS_DOC_LINES_ "$doc.lines"

const aps_run_result *aps_run_with_input_(aps_step *step, const char *command, const char *input);

enum aps_kind_ {
    APS_STEP_,
    APS_EXPR_,
    APS_REGEX_,
    APS_TYPE_,
    APS_BEFORE_,
    APS_AFTER_,
    APS_SCENARIO_,
    APS_BEFORE_STEP_,
    APS_AFTER_STEP_,
    APS_BEFORE_ALL_,
    APS_AFTER_ALL_
};

/* Each macro brings its own, so that registering needs no heap. */
struct aps_entry_ {
    struct aps_entry_ *next;
    const char *text, *detail, *tags;
    void (*body)(aps_step *);
    const char *file;
    int line;
    enum aps_kind_ kind;
};

void aps_enter_(struct aps_entry_ *entry, enum aps_kind_ kind, const char *text, const char *detail,
                const char *tags, void (*body)(aps_step *), const char *file, int line);
void aps_announce_(aps_step *step, const char *keyword, const char *call, const char *file,
                   int line);
void *aps_world_(aps_step *step, const char *type, size_t size, size_t alignment, const char *file,
                 int line);
void *aps_object_world_(aps_step *step, const char *type, size_t size, size_t alignment,
                        const char *file, int line, void (*construct)(void *),
                        void (*destroy)(void *));

/* What the operands of a failed equality point to. A text's pointer is the text itself. */
enum aps_operand_ {
    APS_NO_T_,
    APS_INTMAX_T_,
    APS_UINTMAX_T_,
    APS_FLOAT_T_,
    APS_DOUBLE_T_,
    APS_LDOUBLE_T_,
    APS_TEXT_T_
};

/* As it was written. */
struct aps_comparison_ {
    const char *file;
    int line;
    const char *left, *sign, *right;
};

void aps_compare_strings_(const struct aps_comparison_ *comparison, const char *left,
                          const char *right, bool allows_null);
void aps_compare_memory_(const struct aps_comparison_ *comparison, const void *left,
                         const void *right, size_t size);
void aps_comparison_failed_(const char *file, int line, enum aps_operand_ type, const void *left,
                            const void *right, const char *format, ...)
    __attribute__((__noreturn__, __format__(__printf__, 6, 7)));

/* Check's assertions report to us, so one that passes costs nothing, and none needs a file. */
void aps_assertion_failed_(const char *file, int line, const char *assertion, const char *format,
                           ...) __attribute__((__noreturn__, __format__(__printf__, 4, 5)));
// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the names are Check's
#define _ck_assert_failed aps_assertion_failed_
#define _mark_point(file, line) ((void)0)
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)

#define APS_PASTE_(first, second) first##second
#define APS_NAME_(prefix, number) APS_PASTE_(prefix, number)

#define APS_REGISTER_(kind, text, detail, tags, body, number)                           \
    __attribute__((__constructor__)) static void APS_NAME_(aps_register_, number)(void) \
    {                                                                                   \
        static struct aps_entry_ aps_place_;                                            \
        aps_enter_(&aps_place_, kind, text, detail, tags, body, __FILE__, __LINE__);    \
        APS_ADOPT_LINKED_();                                                            \
    }

/* A backtrace shows a body by its kind and its line, as in aps_step_at_line_42_n3. */
#define APS_BODY_NAME_(word, line, number) aps_##word##at_line_##line##_n##number
#define APS_BODY_(word, line, number) APS_BODY_NAME_(word, line, number)

#define APS_DEFINE_BODY_(body, kind, text, detail, tags, number) \
    APS_ADOPT_INCLUDED_(number)                                  \
    static void body(aps_step *);                                \
    APS_REGISTER_(kind, text, detail, tags, body, number)        \
    static void body(__attribute__((__unused__)) aps_step *step)

#define APS_DEFINE_(word, kind, text, detail, tags, number) \
    APS_DEFINE_BODY_(APS_BODY_(word, __LINE__, number), kind, text, detail, tags, number)

#define APS_DEFINE_TYPE_(name, pattern, number)                    \
    APS_REGISTER_(APS_TYPE_, name, pattern, "", APS_NULL_, number) \
    struct aps_step

#define APS_CALL_(keyword, spelling, ...)                           \
    do {                                                            \
        aps_announce_(step, keyword, spelling, __FILE__, __LINE__); \
        APS_STRICTLY_(__VA_ARGS__;)                                 \
    } while (0)

#ifdef __cplusplus
}

#include "acceptance_cxx.h"

#define APS_WORLD_OF_(step, spelling, ...) \
    aps_world_of_<__VA_ARGS__>(step, spelling, __FILE__, __LINE__)
#define APS_STRICTLY_(...) __VA_ARGS__
#define APS_NULL_ nullptr
#else
#define APS_NULL_ NULL
#define APS_WORLD_OF_(step, spelling, ...)                                                    \
    ((__VA_ARGS__ *)aps_world_(step, spelling, sizeof(__VA_ARGS__), __alignof__(__VA_ARGS__), \
                               __FILE__, __LINE__))

/* Older C compilers only warn of a step that does not exist, or of a wrong argument. */
// clang-format off
#define APS_STRICTLY_(...)                                                                         \
    _Pragma("GCC diagnostic push")                                                                 \
    _Pragma("GCC diagnostic error \"-Wimplicit-function-declaration\"")                            \
    _Pragma("GCC diagnostic error \"-Wint-conversion\"")                                           \
    _Pragma("GCC diagnostic error \"-Wincompatible-pointer-types\"")                               \
    __VA_ARGS__                                                                                    \
    _Pragma("GCC diagnostic pop")
// clang-format on
#endif

#include "acceptance_assert.h"

#ifdef APS_DEVICE
#include "acceptance_device.h"
#define APS_ADOPT_LINKED_() ((void)0)
#define APS_ADOPT_INCLUDED_(number)
#else
#include "acceptance_adapter.h"
#endif

/* With -pedantic, clang warns of __COUNTER__ outside a system header. Keep this last. */
#ifdef __clang__
#pragma clang system_header
#endif
#define APS_NUMBER_ __COUNTER__

#endif
