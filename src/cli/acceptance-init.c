#include <stdlib.h>

#include "generate/generate.h"
#include "generate/templates.h"
#include "os/files.h"
#include "os/installation.h"
#include "os/output.h"
#include "os/usage.h"

static const char HELP[] =
    "Usage: acceptance-init [--command] [<folder>]\n"
    "Write a first feature, its step handlers and a Makefile, overwriting nothing.\n"
    "\n"
    "  --command          test a command-line program, with ready-made steps and no C\n"
    "  --help, --version\n"
    "\n"
    "Exit status: 0 done, 1 a file could not be written, 2 wrong usage.\n";

static const char CLANGD_SETTINGS[] = "CompileFlags:\n  CompilationDatabase: build/acceptance\n";

struct project {
    const char *feature, *handlers; /* `handlers` may be NULL */
    const char *hints;              /* comments for a new Makefile */
    const char *settings;           /* what any Makefile needs above the include */
};

static const struct project LIBRARY_PROJECT = {template_scaffold_a_feature_feature,
                                               template_scaffold_stock_steps_c,
                                               template_scaffold_library_mk, ""};
static const struct project COMMAND_PROJECT = {template_scaffold_command_feature, NULL,
                                               template_scaffold_command_mk,
                                               "ACCEPTANCE_STEPS = command\n"};

static const char *take_option(void *project, int option, const char *value)
{
    (void)option;
    (void)value;
    *(struct project *)project = COMMAND_PROJECT;
    return NULL;
}

static const struct option OPTIONS[] = {{"command", no_argument, NULL, 'c'}, APS_COMMON_OPTIONS};
static const struct aps_command COMMAND = {"acceptance-init", HELP, OPTIONS, take_option};

/* With `filling`, the template holds @INCLUDE@. */
static bool write_if_absent(const char *path, const char *template, const char *filling)
{
    if (aps_exists(path)) {
        printf("kept   %s\n", path);
        return true;
    }
    struct aps_output output;
    if (!aps_output_open(&output, path))
        return false;
    if (filling) {
        template_write_until(output.out, &template, "@INCLUDE@");
        fputs(filling, output.out);
    }
    template_write_until(output.out, &template, NULL);
    return aps_output_commit(&output) && printf("wrote  %s\n", path) > 0;
}

/* The pkg-config form works on any machine, but only if pkg-config can see this installation. */
static const char *include_line(struct aps_arena *arena, const char *argv0)
{
    // NOLINTNEXTLINE(cert-env33-c): the command is a constant
    if (system("pkg-config --exists acceptance 2>/dev/null") == 0)
        return "include $(or $(shell pkg-config --variable=makefile acceptance),"
               "$(error acceptance-pipeline is missing))";
    const char *fragment = installed_file(arena, argv0, "share/acceptance/acceptance.mk");
    if (!fragment)
        return NULL;
    puts("note   pkg-config cannot find acceptance-pipeline, so the Makefile's include has a path "
         "of this machine; add the installation's lib/pkgconfig to PKG_CONFIG_PATH to avoid that");
    return aps_format(arena, "include %s", fragment);
}

static const char *find_makefile(struct aps_arena *arena, const char *folder)
{
    static const char *const names[] = {"GNUmakefile", "makefile", "Makefile"};
    for (size_t i = 0; i < APS_COUNT(names); i++) {
        const char *path = aps_format(arena, "%s%s", folder, names[i]);
        if (aps_exists(path))
            return path;
    }
    return NULL;
}

/* `folder` is "" or ends in a slash. */
static bool scaffold(struct aps_arena *arena, const struct project *project, const char *folder,
                     const char *argv0)
{
    const char *include = include_line(arena, argv0), *makefile = find_makefile(arena, folder);
    if (!include || !write_if_absent(aps_format(arena, "%sfeatures/a-feature.feature", folder),
                                     project->feature, NULL))
        return false;
    if (project->handlers &&
        !write_if_absent(aps_format(arena, "%sstep_handlers/stock_steps.c", folder),
                         project->handlers, NULL))
        return false;

    /* A project that has a Makefile may have compile commands of its own. */
    if (project->handlers && !makefile &&
        !write_if_absent(aps_format(arena, "%s.clangd", folder), CLANGD_SETTINGS, NULL))
        return false;

    const char *lines = aps_format(arena, "%s%s", project->settings, include);
    if (makefile)
        printf("kept   %s; add %s to it:\n\n%s\n", makefile,
               *project->settings ? "these lines" : "this line", lines);
    else if (!write_if_absent(aps_format(arena, "%sMakefile", folder),
                              template_scaffold_Makefile_in,
                              aps_format(arena, "%s\n%s", project->hints, lines)))
        return false;
    printf("\nThen run, in %s: make acceptance mutate probe\n", *folder ? folder : "this folder");
    return aps_flush_stdout(COMMAND.name);
}

int main(int argc, char **argv)
{
    struct project project = LIBRARY_PROJECT;
    int status = aps_read_options(&COMMAND, argc, argv, &project);
    if (status != APS_CARRY_ON)
        return status;
    if (argc - optind > 1)
        return aps_usage_error(&COMMAND, "expected one folder at most");

    struct aps_arena arena = {0};
    const char *folder = optind < argc ? argv[optind] : "";
    if (*folder && !aps_ends_with(folder, "/"))
        folder = aps_format(&arena, "%s/", folder);
    bool done = scaffold(&arena, &project, folder, argv[0]);
    aps_arena_release(&arena);
    return done ? APS_EXIT_SUCCESS : APS_EXIT_FAILURE;
}
