/* Compiles and links the program of one trial, on the compile engine. */
#ifndef APS_ENGINE_COMPILER_H
#define APS_ENGINE_COMPILER_H

#include "engine/runner.h"

/* From TO_BUILD to BUILDING, and from there, when the compiler has ended, to TO_RUN or DONE. */
void compiler_start(struct runner *runner, struct trial *trial);
void compiler_poll(struct runner *runner, struct trial *trial);

/* From BUILDING back to TO_BUILD. */
void compiler_stop(struct runner *runner, struct trial *trial);

#endif
