#include "os/usage.h"

#include <string.h>

#include "base/diagnostics.h"
#include "config.h"
#include "os/events.h"
#include "os/output.h"

int aps_usage_error(const struct aps_command *command, const char *format, ...)
{
    struct aps_arena arena = {0};
    va_list arguments;
    va_start(arguments, format);
    aps_complain(command->name, "%s", aps_vformat(&arena, format, arguments));
    va_end(arguments);
    aps_arena_release(&arena);

    fprintf(stderr, "%.*s\nSee '%s --help'.\n", (int)strcspn(command->help, "\n"), command->help,
            command->name);
    return APS_EXIT_USAGE;
}

static int answer(const struct aps_command *command, int option)
{
    if (option == 'h')
        fputs(command->help, stdout);
    else
        printf("%s (acceptance-pipeline) %s\n", command->name, APS_VERSION);
    return aps_flush_stdout(command->name) ? APS_EXIT_SUCCESS : APS_EXIT_FAILURE;
}

static int refuse_option(const struct aps_command *command, const char *argument)
{
    if (optopt && !aps_starts_with(argument, "--"))
        return aps_usage_error(command, "unknown option '-%c'", optopt);
    struct aps_span name = {argument, strcspn(argument, "=")};
    bool is_mixed_up = aps_span_is(name, "--jobs") || aps_span_is(name, "--workers");
    return aps_usage_error(command, "unknown option '%s'%s", argument,
                           is_mixed_up ? "; test programs take --jobs, and the mutator --workers"
                                       : "");
}

int aps_read_options(const struct aps_command *command, int argc, char **argv, void *settings)
{
    aps_guard_standard_streams();
    optind = 0;
    for (int option, index;
         (option = getopt_long(argc, argv, ":h", command->options, &index)) >= 0;) {
        if (option == 'h' || option == 'V')
            return answer(command, option);
        if (option == ':')
            return aps_usage_error(command, "%s needs a value", argv[optind - 1]);
        if (option == '?')
            return refuse_option(command, argv[optind - 1]);

        const char *expected = command->take(settings, option, optarg);
        if (expected)
            return aps_usage_error(command, "bad value '%s' for --%s: %s", optarg,
                                   command->options[index].name, expected);
    }
    return APS_CARRY_ON;
}

struct aps_strings aps_operands(int argc, char **argv)
{
    return (struct aps_strings){(const char **)argv + optind, (size_t)(argc - optind)};
}
