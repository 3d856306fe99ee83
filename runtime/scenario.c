/* Scenarios written in C: a thin front that gives them a feature, and their calls sentences. */
#include <string.h>

#include "runtime/program.h"
#include "runtime/step.h"

static bool read_tags(struct aps_arena *arena, const struct aps_definition *definition,
                      struct aps_strings *tags)
{
    for (const char *at = definition->tags; *(at += strspn(at, " \t,"));) {
        struct aps_span tag = {at, strcspn(at, " \t,")};
        if (*at != '@')
            return aps_definition_fault(definition, "the tag '%.*s' must start with '@'",
                                        APS_SPAN_ARGS(tag));
        aps_strings_add(arena, tags, aps_copy(arena, tag));
        at += tag.length;
    }
    return true;
}

const struct aps_feature *aps_feature_of_c_scenarios(struct aps_program *program)
{
    struct aps_definitions definitions = program->registry->scenarios;
    if (definitions.count == 0 || program->options.mode == APS_SERVE) {
        aps_complain(program->options.program,
                     definitions.count
                         ? "scenarios written in C have no IR, and so cannot be mutated"
                         : "nothing to run: link a generated test, or files with an APS_SCENARIO");
        return NULL;
    }
    struct aps_arena *arena = &program->arena;
    struct aps_feature *feature = APS_NEW(arena, struct aps_feature, 1);
    feature->name = "Scenarios in C";
    for (size_t i = 0; i < definitions.count; i++) {
        const struct aps_definition *definition = &definitions.items[i];
        struct aps_scenario *scenario = APS_APPEND(arena, feature->scenarios);
        scenario->name = definition->text;
        if (*definition->detail)
            APS_APPEND(arena, scenario->proves)->text = definition->detail;
        if (!read_tags(arena, definition, &scenario->tags))
            return NULL;
    }
    return feature;
}

/* The end of the argument that starts at `at`: a comma or a bracket outside all nesting. */
static const char *end_of_argument(const char *at)
{
    char quote = '\0';
    for (int depth = 0; *at; at++) {
        if (quote && *at == '\\' && at[1])
            at++;
        else if (quote && *at == quote)
            quote = '\0';
        else if (quote)
            continue;
        else if (*at == '"' || *at == '\'')
            quote = *at;
        else if (depth == 0 && strchr(",)", *at))
            break;
        else
            depth += !!strchr("([{", *at) - !!strchr(")]}", *at);
    }
    return at;
}

/* `an_open_order(step, 42, "tea")` reads as `an open order 42, "tea"`. */
static const char *sentence_for(struct aps_arena *arena, const char *call)
{
    struct aps_builder sentence;
    FILE *out = aps_builder_open(&sentence);
    for (; *call && *call != '('; call++)
        putc(*call == '_' ? ' ' : *call, out);

    for (const char *separator = " "; *call == '(' || *call == ',';) {
        const char *start = call + 1 + strspn(call + 1, " ");
        call = end_of_argument(start);
        struct aps_span argument = aps_span_between(start, call);
        if (argument.length && !aps_span_is(argument, "step")) {
            fprintf(out, "%s%.*s", separator, APS_SPAN_ARGS(argument));
            separator = ", ";
        }
    }
    return aps_builder_close(&sentence, arena);
}

void aps_announce_(aps_step *step, const char *keyword, const char *call, const char *file,
                   int line)
{
    step->current = (struct aps_current){.sentence = sentence_for(&step->arena, call)};
    aps_note_place(step, file, line, aps_format(&step->arena, "%s ", keyword),
                   step->current.sentence);
    if (!aps_ends_with(call, ")"))
        aps_fail(step, APS_ASSERTION, "'%s' is no call, and so checks nothing", call);
}
