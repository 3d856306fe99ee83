/* The files that a trial has in the work directory, and which of them stay there. */
#ifndef APS_ENGINE_FILES_H
#define APS_ENGINE_FILES_H

#include "engine/runner.h"

/*
 * Writes <folder>/feature.json, with the change that the trial's job describes, and
 * <folder>/generated/<name>_test.c, and reserves <folder>/<name>_test. A failure ends the trial.
 */
bool trial_files_write(struct runner *runner, struct trial *trial, const char *folder);

/* Removes the files and their folders. */
void trial_files_remove(const struct trial_files *files);

/* For a mutant that was killed: removes the program, and the rest if the bound has been reached. */
void trial_files_trim(struct runner *runner, const struct trial_files *files);

uint64_t trial_files_size(const struct trial_files *files);

#endif
