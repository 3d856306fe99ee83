/*
 * Part of <acceptance.h>: Check's comparisons, with their names, meanings and messages. They are
 * defined afresh so that a failure keeps its operands as values, and quotes them before macros are
 * expanded. They also need no C library, and let a C++ operand point into a temporary.
 */
#ifndef APS_ACCEPTANCE_ASSERT_H
#define APS_ACCEPTANCE_ASSERT_H

/* So that neither these redefinitions nor the casts in them draw a warning. */
#pragma GCC system_header

#define ck_assert(condition) \
    ((condition) ? (void)0 : APS_FAIL_("Assertion '" #condition "' failed", NULL))

#define ck_assert_int_eq(x, y) APS_COMPARE_(APS_INT_, x, ==, y, #x, #y)
#define ck_assert_int_ne(x, y) APS_COMPARE_(APS_INT_, x, !=, y, #x, #y)
#define ck_assert_int_lt(x, y) APS_COMPARE_(APS_INT_, x, <, y, #x, #y)
#define ck_assert_int_le(x, y) APS_COMPARE_(APS_INT_, x, <=, y, #x, #y)
#define ck_assert_int_gt(x, y) APS_COMPARE_(APS_INT_, x, >, y, #x, #y)
#define ck_assert_int_ge(x, y) APS_COMPARE_(APS_INT_, x, >=, y, #x, #y)

#define ck_assert_uint_eq(x, y) APS_COMPARE_(APS_UINT_, x, ==, y, #x, #y)
#define ck_assert_uint_ne(x, y) APS_COMPARE_(APS_UINT_, x, !=, y, #x, #y)
#define ck_assert_uint_lt(x, y) APS_COMPARE_(APS_UINT_, x, <, y, #x, #y)
#define ck_assert_uint_le(x, y) APS_COMPARE_(APS_UINT_, x, <=, y, #x, #y)
#define ck_assert_uint_gt(x, y) APS_COMPARE_(APS_UINT_, x, >, y, #x, #y)
#define ck_assert_uint_ge(x, y) APS_COMPARE_(APS_UINT_, x, >=, y, #x, #y)

#define ck_assert_ptr_eq(x, y) APS_COMPARE_(APS_POINTER_, x, ==, y, #x, #y)
#define ck_assert_ptr_ne(x, y) APS_COMPARE_(APS_POINTER_, x, !=, y, #x, #y)
#define ck_assert_ptr_null(x) APS_TEST_(APS_POINTER_, !, x, #x, " == NULL")
#define ck_assert_ptr_nonnull(x) APS_TEST_(APS_POINTER_, !!, x, #x, " != NULL")

#define ck_assert_str_eq(x, y) APS_STRINGS_(x, "==", y, #x, #y, false)
#define ck_assert_str_ne(x, y) APS_STRINGS_(x, "!=", y, #x, #y, false)
#define ck_assert_str_lt(x, y) APS_STRINGS_(x, "<", y, #x, #y, false)
#define ck_assert_str_le(x, y) APS_STRINGS_(x, "<=", y, #x, #y, false)
#define ck_assert_str_gt(x, y) APS_STRINGS_(x, ">", y, #x, #y, false)
#define ck_assert_str_ge(x, y) APS_STRINGS_(x, ">=", y, #x, #y, false)
#define ck_assert_pstr_eq(x, y) APS_STRINGS_(x, "==", y, #x, #y, true)
#define ck_assert_pstr_ne(x, y) APS_STRINGS_(x, "!=", y, #x, #y, true)

#define ck_assert_mem_eq(x, y, size) APS_MEMORY_(x, "==", y, #x, #y, size)
#define ck_assert_mem_ne(x, y, size) APS_MEMORY_(x, "!=", y, #x, #y, size)
#define ck_assert_mem_lt(x, y, size) APS_MEMORY_(x, "<", y, #x, #y, size)
#define ck_assert_mem_le(x, y, size) APS_MEMORY_(x, "<=", y, #x, #y, size)
#define ck_assert_mem_gt(x, y, size) APS_MEMORY_(x, ">", y, #x, #y, size)
#define ck_assert_mem_ge(x, y, size) APS_MEMORY_(x, ">=", y, #x, #y, size)

#define ck_assert_float_eq(x, y) APS_COMPARE_(APS_FLOAT_, x, ==, y, #x, #y)
#define ck_assert_float_ne(x, y) APS_COMPARE_(APS_FLOAT_, x, !=, y, #x, #y)
#define ck_assert_float_lt(x, y) APS_COMPARE_(APS_FLOAT_, x, <, y, #x, #y)
#define ck_assert_float_le(x, y) APS_COMPARE_(APS_FLOAT_, x, <=, y, #x, #y)
#define ck_assert_float_gt(x, y) APS_COMPARE_(APS_FLOAT_, x, >, y, #x, #y)
#define ck_assert_float_ge(x, y) APS_COMPARE_(APS_FLOAT_, x, >=, y, #x, #y)
#define ck_assert_float_eq_tol(x, y, t) APS_NEAR_(APS_FLOAT_, x, y, t, #x, #y, #t)
#define ck_assert_float_ne_tol(x, y, t) APS_APART_(APS_FLOAT_, x, y, t, #x, #y, #t)
#define ck_assert_float_le_tol(x, y, t) APS_AT_MOST_(APS_FLOAT_, x, y, t, #x, #y, #t)
#define ck_assert_float_ge_tol(x, y, t) APS_AT_LEAST_(APS_FLOAT_, x, y, t, #x, #y, #t)
#define ck_assert_float_finite(x) APS_TEST_(APS_FLOAT_, __builtin_isfinite, x, #x, " is finite")
#define ck_assert_float_infinite(x) APS_TEST_(APS_FLOAT_, __builtin_isinf, x, #x, " is infinite")
#define ck_assert_float_nan(x) APS_TEST_(APS_FLOAT_, __builtin_isnan, x, #x, " is NaN")
#define ck_assert_float_nonnan(x) APS_TEST_(APS_FLOAT_, !__builtin_isnan, x, #x, " is not NaN")

#define ck_assert_double_eq(x, y) APS_COMPARE_(APS_DOUBLE_, x, ==, y, #x, #y)
#define ck_assert_double_ne(x, y) APS_COMPARE_(APS_DOUBLE_, x, !=, y, #x, #y)
#define ck_assert_double_lt(x, y) APS_COMPARE_(APS_DOUBLE_, x, <, y, #x, #y)
#define ck_assert_double_le(x, y) APS_COMPARE_(APS_DOUBLE_, x, <=, y, #x, #y)
#define ck_assert_double_gt(x, y) APS_COMPARE_(APS_DOUBLE_, x, >, y, #x, #y)
#define ck_assert_double_ge(x, y) APS_COMPARE_(APS_DOUBLE_, x, >=, y, #x, #y)
#define ck_assert_double_eq_tol(x, y, t) APS_NEAR_(APS_DOUBLE_, x, y, t, #x, #y, #t)
#define ck_assert_double_ne_tol(x, y, t) APS_APART_(APS_DOUBLE_, x, y, t, #x, #y, #t)
#define ck_assert_double_le_tol(x, y, t) APS_AT_MOST_(APS_DOUBLE_, x, y, t, #x, #y, #t)
#define ck_assert_double_ge_tol(x, y, t) APS_AT_LEAST_(APS_DOUBLE_, x, y, t, #x, #y, #t)
#define ck_assert_double_finite(x) APS_TEST_(APS_DOUBLE_, __builtin_isfinite, x, #x, " is finite")
#define ck_assert_double_infinite(x) APS_TEST_(APS_DOUBLE_, __builtin_isinf, x, #x, " is infinite")
#define ck_assert_double_nan(x) APS_TEST_(APS_DOUBLE_, __builtin_isnan, x, #x, " is NaN")
#define ck_assert_double_nonnan(x) APS_TEST_(APS_DOUBLE_, !__builtin_isnan, x, #x, " is not NaN")

#define ck_assert_ldouble_eq(x, y) APS_COMPARE_(APS_LDOUBLE_, x, ==, y, #x, #y)
#define ck_assert_ldouble_ne(x, y) APS_COMPARE_(APS_LDOUBLE_, x, !=, y, #x, #y)
#define ck_assert_ldouble_lt(x, y) APS_COMPARE_(APS_LDOUBLE_, x, <, y, #x, #y)
#define ck_assert_ldouble_le(x, y) APS_COMPARE_(APS_LDOUBLE_, x, <=, y, #x, #y)
#define ck_assert_ldouble_gt(x, y) APS_COMPARE_(APS_LDOUBLE_, x, >, y, #x, #y)
#define ck_assert_ldouble_ge(x, y) APS_COMPARE_(APS_LDOUBLE_, x, >=, y, #x, #y)
#define ck_assert_ldouble_eq_tol(x, y, t) APS_NEAR_(APS_LDOUBLE_, x, y, t, #x, #y, #t)
#define ck_assert_ldouble_ne_tol(x, y, t) APS_APART_(APS_LDOUBLE_, x, y, t, #x, #y, #t)
#define ck_assert_ldouble_le_tol(x, y, t) APS_AT_MOST_(APS_LDOUBLE_, x, y, t, #x, #y, #t)
#define ck_assert_ldouble_ge_tol(x, y, t) APS_AT_LEAST_(APS_LDOUBLE_, x, y, t, #x, #y, #t)
#define ck_assert_ldouble_finite(x) APS_TEST_(APS_LDOUBLE_, __builtin_isfinite, x, #x, " is finite")
#define ck_assert_ldouble_infinite(x) \
    APS_TEST_(APS_LDOUBLE_, __builtin_isinf, x, #x, " is infinite")
#define ck_assert_ldouble_nan(x) APS_TEST_(APS_LDOUBLE_, __builtin_isnan, x, #x, " is NaN")
#define ck_assert_ldouble_nonnan(x) APS_TEST_(APS_LDOUBLE_, !__builtin_isnan, x, #x, " is not NaN")

/* The rest serves those macros. Each evaluates its operands once; `xs` is how `x` was written. */

/* What is compared: its type, its name for the runtime, and its printf() conversion. */
#define APS_INT_(part) part(intmax_t, APS_INTMAX_T_, "%jd")
#define APS_UINT_(part) part(uintmax_t, APS_UINTMAX_T_, "%ju")
#define APS_POINTER_(part) part(const void *, APS_NO_T_, "%p")
#define APS_FLOAT_(part) part(float, APS_FLOAT_T_, "%.7g")
#define APS_DOUBLE_(part) part(double, APS_DOUBLE_T_, "%.15g")
#define APS_LDOUBLE_(part) part(long double, APS_LDOUBLE_T_, "%.15Lg")
#define APS_C_TYPE_(type, name, conversion) type
#define APS_TYPE_NAME_(type, name, conversion) name
#define APS_SHOWN_(type, name, conversion) "%s == " conversion

#define APS_FAIL_(...) aps_assertion_failed_(__FILE__, __LINE__, __VA_ARGS__)

#define APS_TEST_(kind, test, x, xs, claim)                                                  \
    do {                                                                                     \
        kind(APS_C_TYPE_) aps_x_ = (x);                                                      \
        if (!test(aps_x_))                                                                   \
            APS_FAIL_("", "Assertion '%s' failed: " kind(APS_SHOWN_), xs claim, xs, aps_x_); \
    } while (0)

#define APS_FAIL_ON_OPERANDS_(kind, is_equality, more, ...)                                   \
    aps_comparison_failed_(                                                                   \
        __FILE__, __LINE__, is_equality ? kind(APS_TYPE_NAME_) : APS_NO_T_, &aps_x_, &aps_y_, \
        "Assertion '%s' failed: " kind(APS_SHOWN_) ", " kind(APS_SHOWN_) more, __VA_ARGS__)

#define APS_COMPARE_(kind, x, comparison, y, xs, ys)                                            \
    do {                                                                                        \
        kind(APS_C_TYPE_) aps_x_ = (x);                                                         \
        kind(APS_C_TYPE_) aps_y_ = (y);                                                         \
        if (!(aps_x_ comparison aps_y_))                                                        \
            APS_FAIL_ON_OPERANDS_(kind, *#comparison == '=', "", xs " " #comparison " " ys, xs, \
                                  aps_x_, ys, aps_y_);                                          \
    } while (0)

/* `holds` sees the difference, x less y, as `aps_d_`, and the tolerance as `aps_t_`. */
#define APS_TOLERATE_(kind, is_equality, holds, claim, x, y, t, xs, ys, ts)                        \
    do {                                                                                           \
        kind(APS_C_TYPE_) aps_x_ = (x), aps_y_ = (y), aps_t_ = (t), aps_d_ = aps_x_ - aps_y_;      \
        if (!(holds))                                                                              \
            APS_FAIL_ON_OPERANDS_(kind, is_equality, ", " kind(APS_SHOWN_), claim, xs, aps_x_, ys, \
                                  aps_y_, ts, aps_t_);                                             \
    } while (0)

#define APS_NEAR_(kind, x, y, t, xs, ys, ts)                           \
    APS_TOLERATE_(kind, true, (aps_d_ < aps_t_) && (-aps_d_ < aps_t_), \
                  "fabsl(" ys " - " xs ") < " ts, x, y, t, xs, ys, ts)
#define APS_APART_(kind, x, y, t, xs, ys, ts)                         \
    APS_TOLERATE_(kind, false, aps_d_ >= aps_t_ || -aps_d_ >= aps_t_, \
                  "fabsl(" ys " - " xs ") >= " ts, x, y, t, xs, ys, ts)
#define APS_AT_MOST_(kind, x, y, t, xs, ys, ts) \
    APS_TOLERATE_(kind, false, aps_d_ < aps_t_, xs " <= " ys ", error < " ts, x, y, t, xs, ys, ts)
#define APS_AT_LEAST_(kind, x, y, t, xs, ys, ts) \
    APS_TOLERATE_(kind, false, -aps_d_ < aps_t_, xs " >= " ys ", error < " ts, x, y, t, xs, ys, ts)

/* As the arguments of one call, C++ temporaries live until the comparison is over. */
#define APS_STRINGS_(x, comparison, y, xs, ys, allows_null)                                    \
    do {                                                                                       \
        static const struct aps_comparison_ aps_c_ = {__FILE__, __LINE__, xs, comparison, ys}; \
        aps_compare_strings_(&aps_c_, (x), (y), allows_null);                                  \
    } while (0)

#define APS_MEMORY_(x, comparison, y, xs, ys, size)                                            \
    do {                                                                                       \
        static const struct aps_comparison_ aps_c_ = {__FILE__, __LINE__, xs, comparison, ys}; \
        aps_compare_memory_(&aps_c_, (const void *)(x), (const void *)(y), (size));            \
    } while (0)

#endif
