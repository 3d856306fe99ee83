/*
 * Where a test program enters the runtime. This is an archive member of its own, since only a
 * program may hold a pre-init function, and a shared library may link the rest.
 */
#include "runtime/program/preparation.h"
#include "runtime/program/program.h"

#ifdef __GLIBC__
static void prepare(int argc, char **argv, char **environment)
{
    (void)environment;
    aps_prepare_early(argc, argv);
}

/* These run before all constructors, even those of shared libraries. */
__attribute__((section(".preinit_array"), used)) static void (*prepare_first)(int, char **,
                                                                              char **) = prepare;
#else
__attribute__((constructor(101))) static void prepare(void)
{
    aps_prepare_early(0, NULL);
}
#endif

int aps_run_feature(int argc, char **argv, const char *ir)
{
    return aps_run_program(argc, argv, ir);
}

int aps_run_scenarios(int argc, char **argv)
{
    return aps_run_program(argc, argv, NULL);
}
