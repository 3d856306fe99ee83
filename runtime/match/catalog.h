/* What a run leaves for gherkin-lsp, so that an editor knows the handlers without running them. */
#ifndef APS_RUNTIME_MATCH_CATALOG_H
#define APS_RUNTIME_MATCH_CATALOG_H

#include "runtime/match/registry.h"

#define APS_CATALOG_NAME "suite.handlers"

/* `sources` are the feature files. They and the handlers' files are relative to `folder`. */
void aps_catalog_write(FILE *out, const struct aps_registry *registry, const char *folder,
                       struct aps_strings sources);

/* For a handler or a parameter type. */
const char *aps_catalog_kind(enum aps_kind_ kind);

#endif
