#include "gherkin/gherkin.h"
#include "fuzz.h"
#include "lint/lint.h"
#include "mutate/mutation.h"
#include "report/report.h"

static void mutate_and_report(struct aps_arena *arena, const struct aps_feature *feature,
                              const char *text)
{
    struct mutations mutations = {0};
    struct results results = {0};
    list_example_mutations(arena, feature, &mutations);
    for (enum step_part part = ALL_BUT_FIRST_ROWS; part <= FIRST_ROWS; part++)
        list_step_mutations(arena, feature, &(struct aps_survey){0}, part, &mutations);
    for (size_t i = 0; i < mutations.count; i++) {
        require(aps_site_text(feature, &mutations.items[i].site));
        *APS_APPEND(arena, results) =
            (struct result){&mutations.items[i], .output = "", .error = ""};
    }
    *APS_APPEND(arena, results.sources) = (struct source){.path = feature->source, .text = text};

    struct aps_builder page;
    report_html(aps_builder_open(&page), &results);
    report_elements(page.out, &results);
    aps_builder_discard(&page);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct aps_arena arena = {0};
    const char *text = as_text(&arena, data, size);
    for (enum aps_dialect dialect = APS_PORTABLE; text && dialect <= APS_FULL; dialect++) {
        struct aps_diagnostics diagnostics = {.path = "fuzz.feature", .keeper = &arena};
        const struct aps_feature *feature = gherkin_parse(&arena, text, dialect, &diagnostics);
        require(!feature == (diagnostics.errors > 0));
        if (feature) {
            require_round_trip(&arena, feature);
            mutate_and_report(&arena, feature, text);
        }
        lint_feature(gherkin_salvage(&arena, text, dialect, APS_AS_WARNING, &diagnostics),
                     &diagnostics);
    }
    aps_arena_release(&arena);
    return 0;
}
