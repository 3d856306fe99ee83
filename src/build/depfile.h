/* Finds out what a compiler or a linker read. False means that it cannot be known. */
#ifndef APS_BUILD_DEPFILE_H
#define APS_BUILD_DEPFILE_H

#include "build/record.h"

/* Fills in the product's inputs from the file that -MD wrote, and the headers that it sought. */
bool depfile_read_compiled(struct contents *contents, const char *path, struct product *product);

/* Fills in the inputs from a linker's --dependency-file, less its own files in `temporary`. */
bool depfile_read_linked(struct contents *contents, const char *path, const char *temporary,
                         struct product *product);

#endif
