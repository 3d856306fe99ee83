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

#include <check.h>

/* Check's macro of this name breaks the C++ standard headers. Use ck_abort_msg(). */
#undef fail

#ifdef __cplusplus
#include <type_traits>
extern "C" {
#endif

typedef struct aps_step aps_step;

/* Handlers. An exact text wins over patterns, whose arguments are named "$1", "$2", ... */
#define APS_STEP(text) APS_DEFINE_(APS_STEP_, text, "", "", __COUNTER__)
#define APS_STEP_EXPR(expression) APS_DEFINE_(APS_EXPR_, expression, "", "", __COUNTER__)
#define APS_STEP_REGEX(pattern) APS_DEFINE_(APS_REGEX_, pattern, "", "", __COUNTER__)

/* Defines {name} for expressions: APS_PARAMETER_TYPE("colour", "red|green"); */
#define APS_PARAMETER_TYPE(name, pattern) APS_DEFINE_TYPE_(name, pattern, __COUNTER__)

/* Hooks around each execution that matches the tag expression; "" matches all. */
#define APS_BEFORE(tags) APS_DEFINE_(APS_BEFORE_, "", "", tags, __COUNTER__)
#define APS_AFTER(tags) APS_DEFINE_(APS_AFTER_, "", "", tags, __COUNTER__)

/* A scenario in C, with tags such as "@critical @slow". Its steps are ordinary calls. */
#define APS_SCENARIO(title, proves, tags) \
    APS_DEFINE_(APS_SCENARIO_, title, proves, tags, __COUNTER__)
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

/* This execution's zeroed instance of `type`, shared by every file that spells it the same. */
#define APS_WORLD(step, type) \
    APS_AS_WORLD_(type,       \
                  aps_world_(step, #type, sizeof(type), __alignof__(type), __FILE__, __LINE__))

/* Cleanups run last in, first out, also after a failed assertion. */
void aps_defer(aps_step *step, void (*cleanup)(void *), void *argument);

/* A private empty folder, removed after the execution however that ends. */
const char *aps_scratch_dir(aps_step *step);

/* The rest serves the macros. */

enum aps_kind_ {
    APS_STEP_,
    APS_EXPR_,
    APS_REGEX_,
    APS_TYPE_,
    APS_BEFORE_,
    APS_AFTER_,
    APS_SCENARIO_
};

void aps_define_(enum aps_kind_ kind, const char *text, const char *detail, const char *tags,
                 void (*body)(aps_step *), const char *file, int line);
void aps_announce_(aps_step *step, const char *keyword, const char *call, const char *file,
                   int line);
void *aps_world_(aps_step *step, const char *type, size_t size, size_t alignment, const char *file,
                 int line);

#define APS_NAME_(prefix, number) prefix##number

#define APS_REGISTER_(kind, text, detail, tags, body, number)                           \
    __attribute__((__constructor__)) static void APS_NAME_(aps_register_, number)(void) \
    {                                                                                   \
        aps_define_(kind, text, detail, tags, body, __FILE__, __LINE__);                \
    }

#define APS_DEFINE_(kind, text, detail, tags, number)                             \
    static void APS_NAME_(aps_body_, number)(aps_step *);                         \
    APS_REGISTER_(kind, text, detail, tags, APS_NAME_(aps_body_, number), number) \
    static void APS_NAME_(aps_body_, number)(__attribute__((__unused__)) aps_step * step)

#define APS_DEFINE_TYPE_(name, pattern, number)               \
    APS_REGISTER_(APS_TYPE_, name, pattern, "", NULL, number) \
    struct aps_step

#define APS_CALL_(keyword, spelling, ...)                           \
    do {                                                            \
        aps_announce_(step, keyword, spelling, __FILE__, __LINE__); \
        APS_STRICTLY_(__VA_ARGS__;)                                 \
    } while (0)

#ifdef __cplusplus
}

template <typename World> inline World *aps_as_world_(void *memory)
{
    static_assert(std::is_trivial<World>::value,
                  "a world is zeroed memory, so its type must be trivial");
    return static_cast<World *>(memory);
}

#define APS_AS_WORLD_(type, memory) aps_as_world_<type>(memory)
#define APS_STRICTLY_(...) __VA_ARGS__
#else
#define APS_AS_WORLD_(type, memory) ((type *)(memory))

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

#endif
