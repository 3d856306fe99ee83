/*
 * The language server. It reads features with the parser, the lint and the matcher that a run uses,
 * and learns the rest from files that runs leave. It never builds or runs anything.
 */
#ifndef APS_LSP_SERVER_H
#define APS_LSP_SERVER_H

#include <stdbool.h>

/*
 * Serves one client on stdin and stdout. `build_folder` is NULL, or a further place to look for
 * those files. True if the client asked for a shutdown before it left.
 */
bool lsp_serve(const char *build_folder);

#endif
