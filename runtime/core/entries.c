/* The list that the macros of acceptance.h fill before main(). */
#include "runtime/core/core.h"

static struct aps_entry_ *newest_entry;

void aps_enter_(struct aps_entry_ *entry, enum aps_kind_ kind, const char *text, const char *detail,
                const char *tags, void (*body)(aps_step *), const char *file, int line)
{
    *entry = (struct aps_entry_){newest_entry, text, detail, tags, body, file, line, kind};
    newest_entry = entry;
}

const struct aps_entry_ *aps_entries(void)
{
    return newest_entry;
}
