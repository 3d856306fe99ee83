/* What handlers can do only where there are files: the scratch folder, and attachments. */
#ifndef APS_RUNTIME_EXECUTE_FILES_H
#define APS_RUNTIME_EXECUTE_FILES_H

/* A path beside the scratch folder, which handlers do not see, and which is removed with it. */
const char *aps_private_path(const char *name);

#endif
