/* With -DAPS_DEVICE this stands in for Check's header. Include <acceptance.h>, and not this. */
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
#define aps_run _Pragma("GCC error \"a device has no aps_run\"") aps_run
#define aps_last_run _Pragma("GCC error \"a device has no aps_last_run\"") aps_last_run
#define aps_attach_on_failure _Pragma("GCC error \"a device has no aps_attach_on_failure\"") aps_attach_on_failure
// clang-format on

#define ck_assert_msg(condition, ...) \
    ((condition) ? (void)0 : APS_FAIL_("Assertion '" #condition "' failed", __VA_ARGS__))
#define ck_abort() ck_abort_msg(NULL)
#define ck_abort_msg(...) APS_FAIL_("Failed", __VA_ARGS__)
#define mark_point() ((void)0)

#endif
