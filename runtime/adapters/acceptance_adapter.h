/*
 * Part of <acceptance.h>, and not for direct use. An adapter lets handlers assert with another
 * library, whose failures would otherwise pass, crash or exit in silence.
 *
 * An adapter that needs only a library's symbols is a C file in our library, and is listed in
 * linked.c. One that needs the library's header is a header too, and is listed at the end of this.
 */
#ifndef APS_ACCEPTANCE_ADAPTER_H
#define APS_ACCEPTANCE_ADAPTER_H

#pragma GCC system_header

#ifdef __cplusplus
extern "C" {
#endif

/* Each member but the name may be left out. */
struct aps_adapter_ {
    const char *name;

    /* Once, before any hook. */
    void (*prepare)(void);

    /* Calls `parts` as one test of the library, and says whether that passed. */
    bool (*run)(void (*parts)(void), bool are_global_hooks);

    /* Calls a handler, a hook or a cleanup, and returns also if the library jumps out of it. */
    void (*call)(void (*function)(void *), void *argument);

    /* Reports the failures that the library has counted since the last time. */
    void (*poll)(void);

    /* Called as handlers are: first in an execution, and after its cleanups. */
    void (*set_up)(aps_step *step);
    void (*tear_down)(aps_step *step);

    /* How to find a message that the library can only print. */
    const char *first_line_holds, *message_ends_at;

    /* Why the tests cannot run, unless another adapter of this name is adopted. */
    const char *fault;
};

enum aps_news_ { APS_CHECK_FAILED_, APS_TOOL_FOUND_ERROR_, APS_TEST_SKIPS_, APS_TEST_IS_PENDING_ };

/* Adopts those of the libraries that are linked, and then this one, if it is not NULL. */
void aps_adopt_(const struct aps_adapter_ *adapter);

/* It returns. `file` is NULL if the place is unknown, and `message` if it was printed. */
void aps_library_reports_(const char *name, enum aps_news_ news, const char *file, int line,
                          const char *message);

#ifdef __cplusplus
}
#endif

#define APS_ADOPT_LINKED_() aps_adopt_(APS_NULL_)

/*
 * GoogleTest and Unity may be included after this header, where #ifdef cannot see them. So each
 * handler asks again: APS_IF_DEFINED_(NAME)(code) keeps the code if NAME is a macro by then.
 */
#define APS_KEEP_(...) __VA_ARGS__
#define APS_DROP_(...)
#define APS_SECOND_(first, second, ...) second
#define APS_CHOOSE_(...) APS_SECOND_(__VA_ARGS__, APS_KEEP_, ~)
#define APS_IF_DEFINED_(name) APS_CHOOSE_(APS_NAME_(APS_WITHOUT_, name))
#define APS_WITHOUT_UNITY_FRAMEWORK_H ~, APS_DROP_
#define APS_WITHOUT_GOOGLETEST_INCLUDE_GTEST_GTEST_H_ ~, APS_DROP_

// clang-format off
#define APS_ADOPT_INCLUDED_(number) \
    APS_IF_DEFINED_(UNITY_FRAMEWORK_H)(APS_ADOPT_UNITY_(number)) \
    APS_IF_DEFINED_(GOOGLETEST_INCLUDE_GTEST_GTEST_H_)(APS_ADOPT_GTEST_(number))
// clang-format on

#include "acceptance_gtest.h"
#include "acceptance_unity.h"

APS_ADOPT_INCLUDED_(in_header_)

#ifdef BOOST_TEST_UNIT_TEST_HPP_071894GER
#include "acceptance_boost.h"
#endif
#ifdef CATCH_IMPL
#include "acceptance_catch2.h"
#endif
#if defined DOCTEST_LIBRARY_INCLUDED && !defined DOCTEST_CONFIG_DISABLE
#include "acceptance_doctest.h"
#endif

#endif
