#include "build/depfile.h"

#include <string.h>
#include <strings.h>

#include "os/files.h"

#define BLANKS " \t"
#define THIN_ARCHIVE "!<thin>\n"

/* Takes one word of a make rule off `*text`. The rule ends at a line break without a backslash. */
static struct aps_span next_word(char **text)
{
    char *from = *text + strspn(*text, BLANKS);
    while (from[0] == '\\' && from[1] == '\n')
        from += 2 + strspn(from + 2, BLANKS);

    char *start = from, *to = from;
    while (*from && !strchr(BLANKS "\n", *from)) {
        if ((from[0] == '\\' && from[1] && strchr(BLANKS "#:", from[1])) ||
            (from[0] == '$' && from[1] == '$'))
            from++;
        *to++ = *from++;
    }
    *text = from;
    return aps_span_between(start, to);
}

static void add_input(struct contents *contents, struct product *product, struct aps_span path)
{
    *APS_APPEND(contents->arena, product->inputs) = contents_file(contents, path);
}

/* `text` follows the word __has_include. False if a macro names the header. */
static bool note_sought(struct aps_arena *arena, const char *text, struct product *product)
{
    text += strspn(text, "_next");
    text += strspn(text, BLANKS);
    if (*text != '(')
        return true;
    text += 1 + strspn(text + 1, BLANKS);
    if (*text != '<' && *text != '"')
        return false;
    const char *name = aps_copy(arena, (struct aps_span){text + 1, strcspn(text + 1, ">\"\n")});
    if (!aps_strings_have(product->sought, name))
        aps_strings_add(arena, &product->sought, name);
    return true;
}

/* Libraries define a stand-in for old compilers, as in `#define HAS(x) __has_include(x)`. */
static bool is_in_definition(const char *text, const char *at)
{
    while (at > text && (at[-1] != '\n' || (at - 1 > text && at[-2] == '\\')))
        at--;
    at += strspn(at, BLANKS);
    return *at != '#' || aps_starts_with(at + 1 + strspn(at + 1, BLANKS), "define");
}

/* A member of a struct may be called `include` too, but no file name follows that. */
static bool assembler_reads_file(const char *text)
{
    for (const char *at = text; (at = strchr(at, '.')); at++) {
        if (strncasecmp(at, ".incbin", strlen(".incbin")) == 0)
            return true;
        if (strncasecmp(at, ".include", strlen(".include")) != 0)
            continue;
        const char *end = at + strlen(".include"), *next = end + strspn(end, BLANKS);
        if (*next == '"' || *next == '\\' || (next > end && (aps_is_letter(*next) || *next == '_')))
            return true;
    }
    return false;
}

/* Looks for the two ways to depend on a file that -MD does not list. */
static bool scan(struct aps_arena *arena, const char *path, struct product *product)
{
    static const char QUERY[] = "__has_include";
    struct aps_arena scratch = {0};
    const char *text = aps_read_file(&scratch, path).start;
    bool known = text && !assembler_reads_file(text);
    for (const char *at = text; known && (at = strstr(at, QUERY)); at++)
        known = note_sought(arena, at + strlen(QUERY), product) || is_in_definition(text, at);
    aps_arena_release(&scratch);
    return known;
}

bool depfile_read_compiled(struct contents *contents, const char *path, struct product *product)
{
    char *text = (char *)aps_read_file(contents->arena, path).start;
    if (!text || !(text = strstr(text, ": ")))
        return false;
    text++;
    for (struct aps_span word; (word = next_word(&text)).length;)
        add_input(contents, product, word);

    bool known = product->inputs.count > 0;
    for (size_t i = 0; known && i < product->inputs.count; i++)
        known = scan(contents->arena, product->inputs.items[i]->path, product);
    return known;
}

/* It holds only the names of its members. */
static bool is_thin_archive(const char *path)
{
    char start[sizeof THIN_ARCHIVE] = "";
    FILE *in = aps_ends_with(path, ".a") ? fopen(path, "r") : NULL;
    if (!in)
        return false;
    bool thin = fgets(start, sizeof start, in) && strcmp(start, THIN_ARCHIVE) == 0;
    fclose(in);
    return thin;
}

/* Linkers write a path to a line, and only some of them escape it. */
bool depfile_read_linked(struct contents *contents, const char *path, const char *temporary,
                         struct product *product)
{
    struct aps_span rest = aps_read_file(contents->arena, path), line;
    struct aps_map listed = {0};
    if (!rest.start || !aps_span_cut(&rest, '\n', &line) || line.length < 3 ||
        memcmp(line.start + line.length - 3, ": \\", 3) != 0)
        return false;
    while (aps_span_cut(&rest, '\n', &line) && line.length) {
        line.length -= line.start[line.length - 1] == '\\';
        char *name = aps_copy(contents->arena, aps_trim(line));
        bool was_scratch = aps_starts_with(name, temporary) && !aps_exists(name);
        if (was_scratch || aps_map_get(&listed, aps_span_of(name)))
            continue;
        struct aps_span input = aps_exists(name) ? aps_span_of(name) : next_word(&name);
        struct file *file = contents_file(contents, input);
        if (is_thin_archive(file->path))
            return false;
        aps_map_put(contents->arena, &listed, file->path, file);
        add_input(contents, product, input);
    }
    return product->inputs.count > 0;
}
