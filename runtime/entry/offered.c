/*
 * The start of the program that `make acceptance` builds. Beside it, each feature has a link named
 * <feature>_test. Run through such a link, the program holds that feature alone.
 */
#include <string.h>

#include "base/diagnostics.h"
#include "os/files.h"
#include "os/usage.h"

void aps_add_feature_(const char *ir);
int aps_run_feature(int argc, char **argv, const char *ir);
int aps_run_scenarios(int argc, char **argv);

/* `name` is the link's path from the program's folder. An empty `ir` stands for the C scenarios. */
void aps_offer_feature_(const char *name, const char *ir);
int aps_run_offered_(int argc, char **argv);

struct offer {
    const char *name, *ir;
};

static struct aps_arena arena;
static APS_LIST(struct offer) offers;

void aps_offer_feature_(const char *name, const char *ir)
{
    *APS_APPEND(&arena, offers) = (struct offer){name, ir};
}

static const char *name_of_link(const char *link)
{
    const char *program = aps_real_path(&arena, link);
    const char *folder = aps_real_path(&arena, aps_folder_of(&arena, link));
    const char *top = program ? aps_folder_of(&arena, program) : NULL;
    if (!top || !folder || !aps_starts_with(folder, top))
        return aps_base_name(link);
    return aps_format(&arena, "%s/%s", folder, aps_base_name(link)) + strlen(top) + 1;
}

static int run_one(int argc, char **argv)
{
    const char *name = name_of_link(argv[0]);
    for (size_t i = 0; i < offers.count; i++) {
        const struct offer *offer = &offers.items[i];
        if (strcmp(offer->name, name) == 0)
            return *offer->ir ? aps_run_feature(argc, argv, offer->ir)
                              : aps_run_scenarios(argc, argv);
    }
    aps_complain(argv[0], "this was not part of the last build; run make acceptance again");
    return APS_EXIT_CANNOT_RUN;
}

int aps_run_offered_(int argc, char **argv)
{
    if (aps_ends_with(argv[0], "_test"))
        return run_one(argc, argv);
    for (size_t i = 0; i < offers.count; i++)
        if (*offers.items[i].ir)
            aps_add_feature_(offers.items[i].ir);
    return aps_run_scenarios(argc, argv);
}
