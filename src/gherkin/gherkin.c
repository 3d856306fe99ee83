#include "gherkin/gherkin.h"

#include <string.h>

#include "gherkin/parser.h"
#include "os/input.h"
#include "os/search.h"

enum { MOST_PRINTED_ERRORS = 20 };

/* With CR alone for line ends, a whole file would pass for the title of an empty feature. */
static void check_line_end(struct parser *parser, const struct line *line)
{
    struct aps_span text = aps_trim(line->text);
    const char *inner = memchr(text.start, '\r', text.length);
    if (!inner || line->kind == LINE_ROW)
        return;
    const char *cause = "a carriage return without a line feed; save the file with LF or CRLF";
    if (line_is_step(line->kind))
        aps_warn(parser->diagnostics, line_position(line, inner), "%s", cause);
    else
        aps_error(parser->diagnostics, line_position(line, inner), "%s", cause);
}

static void finish(struct parser *parser, bool faultless)
{
    const struct aps_feature *feature = parser->feature;
    check_description(parser, LINE_BLANK);
    if (parser->tags.count)
        aps_error(parser->diagnostics, (struct aps_position){parser->lines.number + 1, 0},
                  "the file ends after tags, with nothing for them to mark");
    else if (!feature->name && (faultless || feature->dialect == APS_PORTABLE))
        aps_error(parser->diagnostics, (struct aps_position){1, 0}, "there is no 'Feature:' line");

    for (size_t i = 0; i < feature->scenarios.count; i++) {
        check_for_lost_rows(parser, &feature->scenarios.items[i]);
        if (feature->dialect == APS_FULL)
            parse_equivalences(parser, &feature->scenarios.items[i]);
        else
            check_portable_names(parser, &feature->scenarios.items[i]);
    }
}

struct aps_feature *gherkin_salvage(struct aps_arena *arena, const char *text,
                                    enum aps_dialect dialect, enum aps_severity slip_severity,
                                    struct aps_diagnostics *diagnostics)
{
    struct parser parser = {
        .arena = arena,
        .diagnostics = diagnostics,
        .feature = APS_NEW(arena, struct aps_feature, 1),
        .language = language_named(aps_span_of("en")),
        .slip_severity = slip_severity,
        .lines.unread = aps_span_of(text),
    };
    parser.feature->dialect = dialect;
    parser.feature->source = diagnostics->path;

    size_t earlier_errors = diagnostics->errors;
    for (struct aps_span raw; lines_next(&parser.lines, &raw);) {
        struct line line = line_read(parser.language, raw, parser.lines.number);
        check_line_end(&parser, &line);
        if (dialect == APS_FULL)
            parse_full_line(&parser, &line);
        else
            parse_portable_line(&parser, &line);
        if (line.kind != LINE_BLANK && line.kind != LINE_COMMENT)
            parser.previous = line.kind;
        if (!diagnostics->keeper && diagnostics->errors - earlier_errors >= MOST_PRINTED_ERRORS)
            return parser.feature;
    }
    finish(&parser, diagnostics->errors == earlier_errors);
    return parser.feature;
}

struct aps_feature *gherkin_parse(struct aps_arena *arena, const char *text,
                                  enum aps_dialect dialect, struct aps_diagnostics *diagnostics)
{
    size_t earlier_errors = diagnostics->errors;
    struct aps_feature *feature = gherkin_salvage(arena, text, dialect, APS_AS_ERROR, diagnostics);
    return diagnostics->errors == earlier_errors ? feature : NULL;
}

bool gherkin_find(struct aps_arena *arena, struct aps_strings paths, struct aps_strings *files)
{
    return aps_find_files(arena, paths, ".feature", files) &&
           (files->count > 0 || aps_complain(paths.items[0], "no .feature files here"));
}

const char *gherkin_read(struct aps_arena *arena, struct aps_diagnostics *diagnostics)
{
    return aps_read_text(arena, diagnostics, FEATURE_LIMIT_MIB);
}

struct aps_feature *gherkin_load(struct aps_arena *arena, enum aps_dialect dialect,
                                 struct aps_diagnostics *diagnostics)
{
    const char *text = gherkin_read(arena, diagnostics);
    return text ? gherkin_parse(arena, text, dialect, diagnostics) : NULL;
}

const char *gherkin_dialect_named(const char *name, enum aps_dialect *dialect)
{
    *dialect = strcmp(name, "full") == 0 ? APS_FULL : APS_PORTABLE;
    return *dialect == APS_FULL || strcmp(name, "portable") == 0 ? NULL : "use portable or full";
}
