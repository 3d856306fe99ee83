/*
 * Handlers find this header before the system's, so their assert() checks even under NDEBUG. That
 * macro stays defined, since the layout of a struct in the code under test may depend on it.
 */
#pragma push_macro("NDEBUG")
#undef NDEBUG
#include_next <assert.h>
#pragma pop_macro("NDEBUG")
