/* Part of <acceptance.h>: Check's header, made safe to include. */
#ifndef APS_ACCEPTANCE_CHECK_H
#define APS_ACCEPTANCE_CHECK_H

/* Where Check is found through -I, as under Homebrew, clang -pedantic would warn of its macros. */
#pragma GCC system_header

/* Check's macro `fail` breaks the C++ standard headers, and would replace that of cmocka. */
#ifdef CHECK_H
#undef fail
#else
#pragma push_macro("fail")
#undef fail
#include <check.h>
#undef fail
#pragma pop_macro("fail")
#endif

#endif
