/*
 * The main() of a suite. It is in an archive of its own, which the linker uses only for a program
 * that has no main(), so that every name in libacceptance.a starts with aps_.
 */
#include "runtime/program/program.h"

int main(int argc, char **argv)
{
    return aps_run_scenarios(argc, argv);
}
