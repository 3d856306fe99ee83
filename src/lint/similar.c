/* gherkin-lint --similar: the findings of vocabulary.h across a suite, as notes. */
#include "lint/lint.h"
#include "lint/vocabulary.h"

static void note_member(struct aps_arena *arena, const struct finding *finding,
                        const struct phrase *member)
{
    const struct occurrence *here = member->items;
    const struct occurrence *first = finding->members.items[0].items;
    const char *relation = "differs only in placeholder names from";
    if (finding->score > 0)
        relation = aps_format(arena, "is %.0f%% like", 100 * finding->score);
    aps_note(&(struct aps_diagnostics){.path = here->feature->source}, here->step->at,
             "%s: '%s' %s '%s' (%s:%d)", finding_kind_name(finding->kind), member->text, relation,
             first->step->text, first->feature->source, first->step->at.line);
}

void lint_similar(struct lint *lint)
{
    struct vocabulary vocabulary = {.arena = lint->arena};
    vocabulary_collect(&vocabulary, lint->features.items, lint->features.count);
    vocabulary_find_similar(&vocabulary);

    for (size_t i = 0; i < vocabulary.findings.count; i++) {
        const struct finding *finding = &vocabulary.findings.items[i];
        for (size_t m = 1; m < finding->members.count; m++)
            note_member(lint->arena, finding, &finding->members.items[m]);
    }
    vocabulary_note_omitted(&vocabulary, "gherkin-lint");
}
