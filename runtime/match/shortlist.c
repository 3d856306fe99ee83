#include "runtime/match/shortlist.h"

#include <string.h>

#include "base/utf8.h"

enum { KEY_LENGTH = 4 };

/* Stands for whatever is not one certain byte. No pattern holds it, as it is not UTF-8. */
#define GAP '\xFF'

struct filed {
    size_t *items;
    size_t count;
};

/* The class's closing bracket, or NULL if that takes more than a glance to find. */
static const char *end_of_class(const char *at)
{
    at += at[1] == '^' ? 2 : 1;
    if (*at == ']')
        return NULL;
    for (; *at && *at != '[' && *at != ']'; at++)
        if (*at == '\\' && (!*++at || strchr("cQE", *at)))
            return NULL;
    return *at == ']' ? at : NULL;
}

/* Options, verbs and comments can change the meaning of the text that follows them. */
static bool opens_plain_group(const char *at)
{
    return at[1] == '?' ? strchr(":|=!<>", at[2]) != NULL : at[1] != '*';
}

/*
 * The bytes that every match holds, with a GAP between their runs. Only plain text outside all
 * groups counts, and any syntax that is not simple makes the result empty.
 */
static const char *certain_text(struct aps_arena *arena, const char *at)
{
    char *text = APS_NEW(arena, char, strlen(at) + 1);
    size_t length = 0;
    for (int depth = 0; *at; at++) {
        char byte = GAP;
        if (*at == '\\') {
            at++;
            if (!aps_is_letter(*at) && !strchr(APS_DIGITS, *at))
                byte = *at;
            else if (depth > 0 ? strchr("cQ", *at) != NULL : !strchr("dDsSwWbBAzZnt", *at))
                return "";
        } else if (*at == '[') {
            at = end_of_class(at);
            if (!at)
                return "";
        } else if ((*at == '(' && !opens_plain_group(at)) || (*at == '|' && depth == 0)) {
            return "";
        } else if (*at == '(' || *at == ')') {
            depth += *at == '(' ? 1 : -1;
        } else if (strchr("?*{", *at)) {
            if (length > 0 && text[length - 1] != GAP)
                length = aps_utf8_boundary(text, length - 1);
            if (*at == '{')
                at += strspn(at + 1, APS_DIGITS ", \t");
        } else if (!strchr("^$.+}", *at)) {
            byte = *at;
        }
        text[length++] = (char)(depth == 0 ? byte : GAP);
    }
    text[length] = '\0';
    return text;
}

/* The key with the fewest patterns so far is chosen, so common words are soon passed over. */
void aps_shortlist_add(struct aps_arena *arena, struct aps_shortlist *shortlist, const char *regex)
{
    struct aps_span best = {0};
    size_t fewest = SIZE_MAX;
    for (struct aps_span rest = aps_span_of(certain_text(arena, regex));
         rest.length >= KEY_LENGTH && fewest > 0; rest = aps_span_after(rest, 1)) {
        struct aps_span key = {rest.start, KEY_LENGTH};
        const struct filed *filed = aps_map_get(&shortlist->by_key, key);
        if (!memchr(key.start, GAP, key.length) && (!filed || filed->count < fewest)) {
            best = key;
            fewest = filed ? filed->count : 0;
        }
    }
    if (best.start) {
        struct filed *filed =
            APS_MAP_ENTRY(arena, &shortlist->by_key, aps_copy(arena, best), struct filed);
        *APS_APPEND(arena, *filed) = shortlist->is_unfiled.count;
    }
    *APS_APPEND(arena, shortlist->is_unfiled) = !best.start;
}

const bool *aps_shortlist_for(struct aps_arena *arena, const struct aps_shortlist *shortlist,
                              struct aps_span text)
{
    size_t count = shortlist->is_unfiled.count;
    if (count == 0)
        return NULL;
    bool *may_match =
        memcpy(APS_NEW(arena, bool, count), shortlist->is_unfiled.items, count * sizeof(bool));
    for (; text.length >= KEY_LENGTH; text = aps_span_after(text, 1)) {
        const struct filed *filed =
            aps_map_get(&shortlist->by_key, (struct aps_span){text.start, KEY_LENGTH});
        for (size_t i = 0; filed && i < filed->count; i++)
            may_match[filed->items[i]] = true;
    }
    return may_match;
}
