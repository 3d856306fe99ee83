/* What <acceptance.h> has in place of Check with -DAPS_DEVICE. Include that one, and not this. */
#ifndef APS_ACCEPTANCE_DEVICE_H
#define APS_ACCEPTANCE_DEVICE_H

/* Handlers get these from Check's header on the host. */
#if __STDC_HOSTED__
#include <float.h>
#include <math.h>
#include <string.h>
#endif

#ifdef __cplusplus
extern "C" {
#endif

/*
 * Runs handlers as the host asks for them. `get` waits for a byte and returns it, and `put` sends
 * one at once. When either returns a negative number, the link has closed, and this returns 0.
 * `memory` holds the worlds and the values of one execution.
 */
int aps_device_run(int (*get)(void), int (*put)(int), void *memory, size_t size);

#ifdef __cplusplus
}
#endif

/* A device has no files, and starts afresh for each execution. */
#undef APS_BEFORE_ALL
#undef APS_AFTER_ALL
#undef APS_SCENARIO
#undef APS_CALL_
// clang-format off
#define APS_BEFORE_ALL() _Pragma("GCC error \"a device has no APS_BEFORE_ALL; use APS_BEFORE\"") APS_BEFORE("")
#define APS_AFTER_ALL() _Pragma("GCC error \"a device has no APS_AFTER_ALL; use APS_AFTER\"") APS_AFTER("")
#define APS_SCENARIO(...) _Pragma("GCC error \"a device has no APS_SCENARIO; write a feature\"") APS_BEFORE("")
#define APS_CALL_(...) _Pragma("GCC error \"a device has no APS_GIVEN, APS_WHEN, APS_THEN or APS_AND\"")
#define aps_scratch_dir _Pragma("GCC error \"a device has no aps_scratch_dir\"") aps_scratch_dir
#define aps_attach_on_failure _Pragma("GCC error \"a device has no aps_attach_on_failure\"") aps_attach_on_failure
// clang-format on

/* The assertions have the names, the meanings and the messages of Check's. */

#define ck_assert(condition) ck_assert_msg(condition, NULL)
#define ck_assert_msg(condition, ...) \
    ((condition) ? (void)0 : APS_FAIL_("Assertion '" #condition "' failed", __VA_ARGS__))
#define ck_abort() ck_abort_msg(NULL)
#define ck_abort_msg(...) APS_FAIL_("Failed", __VA_ARGS__)
#define mark_point() ((void)0)

#define ck_assert_int_eq(x, y) APS_COMPARE_(intmax_t, "%jd", x, ==, y)
#define ck_assert_int_ne(x, y) APS_COMPARE_(intmax_t, "%jd", x, !=, y)
#define ck_assert_int_lt(x, y) APS_COMPARE_(intmax_t, "%jd", x, <, y)
#define ck_assert_int_le(x, y) APS_COMPARE_(intmax_t, "%jd", x, <=, y)
#define ck_assert_int_gt(x, y) APS_COMPARE_(intmax_t, "%jd", x, >, y)
#define ck_assert_int_ge(x, y) APS_COMPARE_(intmax_t, "%jd", x, >=, y)

#define ck_assert_uint_eq(x, y) APS_COMPARE_(uintmax_t, "%ju", x, ==, y)
#define ck_assert_uint_ne(x, y) APS_COMPARE_(uintmax_t, "%ju", x, !=, y)
#define ck_assert_uint_lt(x, y) APS_COMPARE_(uintmax_t, "%ju", x, <, y)
#define ck_assert_uint_le(x, y) APS_COMPARE_(uintmax_t, "%ju", x, <=, y)
#define ck_assert_uint_gt(x, y) APS_COMPARE_(uintmax_t, "%ju", x, >, y)
#define ck_assert_uint_ge(x, y) APS_COMPARE_(uintmax_t, "%ju", x, >=, y)

#define ck_assert_ptr_eq(x, y) APS_COMPARE_(const void *, "%p", x, ==, y)
#define ck_assert_ptr_ne(x, y) APS_COMPARE_(const void *, "%p", x, !=, y)
#define ck_assert_ptr_null(x) APS_TEST_(const void *, "%p", x, !, " == NULL")
#define ck_assert_ptr_nonnull(x) APS_TEST_(const void *, "%p", x, !!, " != NULL")

#define ck_assert_str_eq(x, y) APS_COMPARE_STRINGS_(x, ==, y, false, false)
#define ck_assert_str_ne(x, y) APS_COMPARE_STRINGS_(x, !=, y, false, false)
#define ck_assert_str_lt(x, y) APS_COMPARE_STRINGS_(x, <, y, false, false)
#define ck_assert_str_le(x, y) APS_COMPARE_STRINGS_(x, <=, y, false, false)
#define ck_assert_str_gt(x, y) APS_COMPARE_STRINGS_(x, >, y, false, false)
#define ck_assert_str_ge(x, y) APS_COMPARE_STRINGS_(x, >=, y, false, false)
#define ck_assert_pstr_eq(x, y) APS_COMPARE_STRINGS_(x, ==, y, true, false)
#define ck_assert_pstr_ne(x, y) APS_COMPARE_STRINGS_(x, !=, y, false, true)

#define ck_assert_mem_eq(x, y, size) APS_COMPARE_MEMORY_(x, ==, y, size)
#define ck_assert_mem_ne(x, y, size) APS_COMPARE_MEMORY_(x, !=, y, size)
#define ck_assert_mem_lt(x, y, size) APS_COMPARE_MEMORY_(x, <, y, size)
#define ck_assert_mem_le(x, y, size) APS_COMPARE_MEMORY_(x, <=, y, size)
#define ck_assert_mem_gt(x, y, size) APS_COMPARE_MEMORY_(x, >, y, size)
#define ck_assert_mem_ge(x, y, size) APS_COMPARE_MEMORY_(x, >=, y, size)

#define ck_assert_float_eq(x, y) APS_COMPARE_(float, "%g", x, ==, y)
#define ck_assert_float_ne(x, y) APS_COMPARE_(float, "%g", x, !=, y)
#define ck_assert_float_lt(x, y) APS_COMPARE_(float, "%g", x, <, y)
#define ck_assert_float_le(x, y) APS_COMPARE_(float, "%g", x, <=, y)
#define ck_assert_float_gt(x, y) APS_COMPARE_(float, "%g", x, >, y)
#define ck_assert_float_ge(x, y) APS_COMPARE_(float, "%g", x, >=, y)
#define ck_assert_float_eq_tol(x, y, t) APS_NEAR_(float, "%g", x, y, t)
#define ck_assert_float_ne_tol(x, y, t) APS_APART_(float, "%g", x, y, t)
#define ck_assert_float_le_tol(x, y, t) APS_AT_MOST_(float, "%g", x, y, t)
#define ck_assert_float_ge_tol(x, y, t) APS_AT_LEAST_(float, "%g", x, y, t)
#define ck_assert_float_finite(x) APS_TEST_(float, "%g", x, __builtin_isfinite, " is finite")
#define ck_assert_float_infinite(x) APS_TEST_(float, "%g", x, __builtin_isinf, " is infinite")
#define ck_assert_float_nan(x) APS_TEST_(float, "%g", x, __builtin_isnan, " is NaN")
#define ck_assert_float_nonnan(x) APS_TEST_(float, "%g", x, !__builtin_isnan, " is not NaN")

#define ck_assert_double_eq(x, y) APS_COMPARE_(double, "%g", x, ==, y)
#define ck_assert_double_ne(x, y) APS_COMPARE_(double, "%g", x, !=, y)
#define ck_assert_double_lt(x, y) APS_COMPARE_(double, "%g", x, <, y)
#define ck_assert_double_le(x, y) APS_COMPARE_(double, "%g", x, <=, y)
#define ck_assert_double_gt(x, y) APS_COMPARE_(double, "%g", x, >, y)
#define ck_assert_double_ge(x, y) APS_COMPARE_(double, "%g", x, >=, y)
#define ck_assert_double_eq_tol(x, y, t) APS_NEAR_(double, "%g", x, y, t)
#define ck_assert_double_ne_tol(x, y, t) APS_APART_(double, "%g", x, y, t)
#define ck_assert_double_le_tol(x, y, t) APS_AT_MOST_(double, "%g", x, y, t)
#define ck_assert_double_ge_tol(x, y, t) APS_AT_LEAST_(double, "%g", x, y, t)
#define ck_assert_double_finite(x) APS_TEST_(double, "%g", x, __builtin_isfinite, " is finite")
#define ck_assert_double_infinite(x) APS_TEST_(double, "%g", x, __builtin_isinf, " is infinite")
#define ck_assert_double_nan(x) APS_TEST_(double, "%g", x, __builtin_isnan, " is NaN")
#define ck_assert_double_nonnan(x) APS_TEST_(double, "%g", x, !__builtin_isnan, " is not NaN")

#define ck_assert_ldouble_eq(x, y) APS_COMPARE_(long double, "%Lg", x, ==, y)
#define ck_assert_ldouble_ne(x, y) APS_COMPARE_(long double, "%Lg", x, !=, y)
#define ck_assert_ldouble_lt(x, y) APS_COMPARE_(long double, "%Lg", x, <, y)
#define ck_assert_ldouble_le(x, y) APS_COMPARE_(long double, "%Lg", x, <=, y)
#define ck_assert_ldouble_gt(x, y) APS_COMPARE_(long double, "%Lg", x, >, y)
#define ck_assert_ldouble_ge(x, y) APS_COMPARE_(long double, "%Lg", x, >=, y)
#define ck_assert_ldouble_eq_tol(x, y, t) APS_NEAR_(long double, "%Lg", x, y, t)
#define ck_assert_ldouble_ne_tol(x, y, t) APS_APART_(long double, "%Lg", x, y, t)
#define ck_assert_ldouble_le_tol(x, y, t) APS_AT_MOST_(long double, "%Lg", x, y, t)
#define ck_assert_ldouble_ge_tol(x, y, t) APS_AT_LEAST_(long double, "%Lg", x, y, t)
#define ck_assert_ldouble_finite(x) \
    APS_TEST_(long double, "%Lg", x, __builtin_isfinite, " is finite")
#define ck_assert_ldouble_infinite(x) \
    APS_TEST_(long double, "%Lg", x, __builtin_isinf, " is infinite")
#define ck_assert_ldouble_nan(x) APS_TEST_(long double, "%Lg", x, __builtin_isnan, " is NaN")
#define ck_assert_ldouble_nonnan(x) \
    APS_TEST_(long double, "%Lg", x, !__builtin_isnan, " is not NaN")

/* The rest serves those macros. Each evaluates its operands once. */

#define APS_FAIL_(...) aps_assertion_failed_(__FILE__, __LINE__, __VA_ARGS__)

#define APS_TEST_(type, shown, x, test, claim)                                             \
    do {                                                                                   \
        type aps_x_ = (x);                                                                 \
        if (!test(aps_x_))                                                                 \
            APS_FAIL_("", "Assertion '%s" claim "' failed: %s == " shown, #x, #x, aps_x_); \
    } while (0)

#define APS_COMPARE_(type, shown, x, comparison, y)                                              \
    do {                                                                                         \
        type aps_x_ = (x);                                                                       \
        type aps_y_ = (y);                                                                       \
        if (!(aps_x_ comparison aps_y_))                                                         \
            APS_FAIL_("",                                                                        \
                      "Assertion '%s " #comparison " %s' failed: %s == " shown ", %s == " shown, \
                      #x, #y, #x, aps_x_, #y, aps_y_);                                           \
    } while (0)

/* `holds` sees the difference, x less y, as `aps_d_`, and the tolerance as `aps_t_`. */
#define APS_TOLERATE_(type, shown, x, y, t, holds, claim)                                          \
    do {                                                                                           \
        type aps_x_ = (x), aps_y_ = (y), aps_t_ = (t), aps_d_ = aps_x_ - aps_y_;                   \
        if (!(holds))                                                                              \
            APS_FAIL_("", "Assertion '%s' failed: %s == " shown ", %s == " shown ", %s == " shown, \
                      claim, #x, aps_x_, #y, aps_y_, #t, aps_t_);                                  \
    } while (0)

#define APS_NEAR_(type, shown, x, y, t)                                          \
    APS_TOLERATE_(type, shown, x, y, t, (aps_d_ < aps_t_) && (-aps_d_ < aps_t_), \
                  "fabsl(" #y " - " #x ") < " #t)
#define APS_APART_(type, shown, x, y, t)                                       \
    APS_TOLERATE_(type, shown, x, y, t, aps_d_ >= aps_t_ || -aps_d_ >= aps_t_, \
                  "fabsl(" #y " - " #x ") >= " #t)
#define APS_AT_MOST_(type, shown, x, y, t) \
    APS_TOLERATE_(type, shown, x, y, t, aps_d_ < aps_t_, #x " <= " #y ", error < " #t)
#define APS_AT_LEAST_(type, shown, x, y, t) \
    APS_TOLERATE_(type, shown, x, y, t, -aps_d_ < aps_t_, #x " >= " #y ", error < " #t)

#endif
