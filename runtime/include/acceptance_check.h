/* Part of <acceptance.h>: Check's header, made safe to include. */
#ifndef APS_ACCEPTANCE_CHECK_H
#define APS_ACCEPTANCE_CHECK_H

/* Where Check is found through -I, as under Homebrew, clang -pedantic would warn of its macros. */
#pragma GCC system_header
#include <check.h>

/* Check's macro of this name breaks the C++ standard headers. Use ck_abort_msg(). */
#undef fail

#endif
