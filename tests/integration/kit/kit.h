/* Handlers for the Compatibility Kit. Each file in samples/ is linked into its own sample alone. */
#ifndef KIT_H
#define KIT_H

#include <acceptance.h>

void attach_text(aps_step *step, const char *media_type, const char *text);

/* A file in the sample's own folder. */
void attach_file(aps_step *step, const char *file, const char *name, const char *media_type);

#endif
