/*
 * Each edit is picked at random. Besides the row and its column, edits draw on the literals of the
 * code, and on what the code compared while it ran the row: where an input holds one operand, the
 * other takes its place.
 */
#include "suggest/vary.h"

#include <stdlib.h>
#include <string.h>

#include "base/utf8.h"
#include "probe/variants.h"

enum { LONGEST_LITERAL = 16, LONGEST_PIECE = 6 };

/* Beyond this, a sum or a difference of two operands could overflow. */
#define LARGEST_OPERAND (INT64_MAX / 4)

static void add_literal(struct aps_arena *arena, struct aps_strings *literals, const char *text)
{
    if (*text && strlen(text) <= LONGEST_LITERAL && !strchr(text, '\\') &&
        !aps_strings_have(*literals, text))
        aps_strings_add(arena, literals, text);
}

static const char *after_quoted(const char *at)
{
    char quote = *at++;
    while (*at && *at != quote && *at != '\n')
        at += *at == '\\' && at[1] ? 2 : 1;
    return at + (*at != '\0');
}

static const char *after_token(const char *at)
{
    if (*at == '"' || *at == '\'')
        return after_quoted(at);
    if (aps_starts_with(at, "//") || strncmp(at, "#include", strlen("#include")) == 0)
        return at + strcspn(at, "\n");
    if (aps_starts_with(at, "/*")) {
        const char *end = strstr(at + 2, "*/");
        return end ? end + 2 : at + strlen(at);
    }
    const char *end = at;
    while (aps_is_in_name(*end))
        end++;
    return end + (end == at);
}

void collect_literals(struct aps_arena *arena, const char *code, struct aps_strings *literals)
{
    for (const char *at = code, *end; *at; at = end) {
        end = after_token(at);
        if (aps_is_digit(*at))
            add_literal(arena, literals, aps_format(arena, "%lld", strtoll(at, NULL, 0)));
        else if ((*at == '"' || *at == '\'') && end - at > 2)
            add_literal(arena, literals, aps_copy(arena, aps_span_between(at + 1, end - 1)));
    }
}

struct editor {
    struct aps_arena *arena;
    struct aps_random *random;
    const struct row *model;
    struct aps_strings literals;
    struct row *row;
    const struct column *column;
    const char *text; /* of the cell that is being edited */
};

static size_t below(const struct editor *editor, size_t bound)
{
    return aps_random_below(editor->random, bound);
}

static const char *one_of(const struct editor *editor, struct aps_strings strings)
{
    return strings.count ? strings.items[below(editor, strings.count)] : "";
}

/* -1, 0 or 1 */
static int nudge(const struct editor *editor)
{
    return (int)below(editor, 3) - 1;
}

/* Up to `most` bytes, cut between code points. */
static struct aps_span piece_of(const struct editor *editor, const char *text, size_t most)
{
    size_t length = strlen(text), start = aps_utf8_boundary(text, below(editor, length + 1));
    size_t end = start + (most ? 1 + below(editor, most) : 0);
    return aps_span_between(text + start,
                            text + (end < length ? aps_utf8_boundary(text, end) : length));
}

/* Something to put into a text. */
static const char *some_text(const struct editor *editor)
{
    static const char plain[] = "0019aAzZx .,-+_:/";
    switch (below(editor, 6)) {
    case 0:
    case 1:
        return one_of(editor, editor->literals);
    case 2:
        return aps_copy(editor->arena, piece_of(editor, editor->text, LONGEST_PIECE));
    case 3:
        return aps_copy(editor->arena,
                        piece_of(editor, one_of(editor, editor->column->values), LONGEST_PIECE));
    case 4:
        return aps_format(editor->arena, "%c", plain[below(editor, strlen(plain))]);
    default:
        return aps_format(editor->arena, "%c", '!' + (int)below(editor, '~' - '!' + 1));
    }
}

static struct operands some_operands(const struct editor *editor)
{
    size_t count = editor->model->compared.count;
    struct operands pair =
        count ? editor->model->compared.items[below(editor, count)] : (struct operands){0};
    if (pair.left < -LARGEST_OPERAND || pair.left > LARGEST_OPERAND ||
        pair.right < -LARGEST_OPERAND || pair.right > LARGEST_OPERAND)
        return (struct operands){0};
    return below(editor, 4) ? pair : (struct operands){pair.right, pair.left};
}

/* In the notation of `numeral`, and counted in units of its last digit. */
static const char *written_like(const struct editor *editor, const struct numeral *numeral,
                                int64_t units)
{
    int64_t now;
    return numeral_in_units(numeral, &now) ? numeral_plus(editor->arena, numeral, units - now)
                                           : NULL;
}

static const char *edited_number(const struct editor *editor, const struct numeral *numeral)
{
    static const int factors[] = {-1, 0, 2, 10, 100};
    struct operands pair = some_operands(editor);
    int64_t literal = strtoll(one_of(editor, editor->literals), NULL, 10) % LARGEST_OPERAND;
    int64_t peer = strtoll(one_of(editor, editor->column->values), NULL, 10) % LARGEST_OPERAND;
    switch (below(editor, 10)) {
    case 0:
        return numeral_plus(editor->arena, numeral, below(editor, 2) ? 1 : -1);
    case 1:
        return numeral_plus(editor->arena, numeral, (int64_t)below(editor, 33) - 16);
    case 2:
        return numeral_times(editor->arena, numeral, factors[below(editor, APS_COUNT(factors))]);
    case 3:
        return written_like(editor, numeral,
                            (int64_t)below(editor, (size_t)2 << below(editor, 16)) - 1);
    case 4:
        return written_like(editor, numeral, peer + nudge(editor));
    case 5:
        return written_like(editor, numeral, literal + nudge(editor));
    case 6:
    case 7:
        return written_like(editor, numeral, pair.right + nudge(editor));
    default:
        return numeral_plus(editor->arena, numeral, pair.right - pair.left + nudge(editor));
    }
}

static const char *replace(const struct editor *editor, struct aps_span part, const char *with)
{
    return with ? aps_splice(editor->arena, editor->text, part, with) : NULL;
}

static const char *edit_digits(const struct editor *editor)
{
    struct spans runs = digit_runs(editor->arena, aps_span_of(editor->text));
    if (runs.count == 0)
        return NULL;
    struct aps_span run = runs.items[below(editor, runs.count)];
    struct numeral numeral = numeral_of_digits(run, 10, run.start[0] == '0');
    return replace(editor, run, edited_number(editor, &numeral));
}

static const char *insert_text(const struct editor *editor)
{
    return replace(editor, piece_of(editor, editor->text, 0), some_text(editor));
}

static const char *append_text(const struct editor *editor)
{
    return aps_format(editor->arena, "%s%s", editor->text, some_text(editor));
}

static const char *delete_text(const struct editor *editor)
{
    return replace(editor, piece_of(editor, editor->text, below(editor, 2) ? 1 : LONGEST_PIECE),
                   "");
}

static const char *replace_text(const struct editor *editor)
{
    return replace(editor, piece_of(editor, editor->text, below(editor, 2) ? 1 : LONGEST_PIECE),
                   some_text(editor));
}

/* A whole word or number gives way, as one keyword does to another. */
static const char *replace_word(const struct editor *editor)
{
    struct aps_span word = piece_of(editor, editor->text, 0);
    while (word.start > editor->text &&
           (aps_is_letter(word.start[-1]) || aps_is_digit(word.start[-1])))
        word.start--;
    while (aps_is_letter(word.start[word.length]) || aps_is_digit(word.start[word.length]))
        word.length++;
    return replace(editor, word, some_text(editor));
}

static const char *repeat_text(const struct editor *editor)
{
    struct aps_span piece = piece_of(editor, editor->text, LONGEST_PIECE);
    const char *copies = "";
    for (size_t count = 2 + below(editor, (size_t)1 << below(editor, 5)); count > 0; count--)
        copies = aps_format(editor->arena, "%s%.*s", copies, APS_SPAN_ARGS(piece));
    return replace(editor, piece, copies);
}

/* Its start, and the end of another value of the column or of nothing. */
static const char *splice_text(const struct editor *editor)
{
    const char *other = below(editor, 3) ? one_of(editor, editor->column->values) : "";
    return replace(editor, aps_span_of(piece_of(editor, editor->text, 0).start),
                   piece_of(editor, other, 0).start);
}

/* The code compared a character of the text, or its end, with another. */
static const char *put_compared_character(const struct editor *editor)
{
    struct operands pair = some_operands(editor);
    int64_t wanted = pair.right + (pair.left != pair.right && below(editor, 3) ? 0 : nudge(editor));
    if (wanted < ' ' || wanted > '~' || pair.left < 0 || pair.left > '~')
        return NULL;
    const char *at = strchr(piece_of(editor, editor->text, 0).start, (int)pair.left);
    if (!at)
        at = strchr(editor->text, (int)pair.left);
    if (!at)
        return NULL;
    return replace(editor, (struct aps_span){at, *at && below(editor, 2)},
                   aps_format(editor->arena, "%c", (int)wanted));
}

/* The probes know how to keep a list, a date or JSON well formed. */
static const char *probe_text(const struct editor *editor)
{
    struct variants variants =
        list_variants(editor->arena, &(struct variant_request){editor->text, .is_input = true});
    return variants.count ? variants.items[below(editor, variants.count)].text : NULL;
}

/* Code that compares two inputs shows most when they are nearly the same. */
static const char *copy_cell(const struct editor *editor)
{
    const struct outline *outline = editor->row->outline;
    size_t other = below(editor, outline->columns.count);
    if (outline->columns.items[other].use == editor->column->use &&
        &outline->columns.items[other] != editor->column)
        return editor->row->cells[other];
    return one_of(editor, editor->column->values);
}

static const char *edited(const struct editor *editor)
{
    static const char *(*const edits[])(const struct editor *) = {
        edit_digits,
        edit_digits,
        insert_text,
        insert_text,
        append_text,
        delete_text,
        delete_text,
        replace_text,
        replace_word,
        repeat_text,
        splice_text,
        put_compared_character,
        put_compared_character,
        put_compared_character,
        probe_text,
        copy_cell,
    };
    struct shape shape = read_shape(editor->arena, editor->text);
    if (shape.kind == SHAPE_TRUTH)
        return probe_text(editor);
    if (shape.kind == SHAPE_NUMBER && below(editor, editor->column->is_number ? 8 : 2))
        return replace(editor, shape.core, edited_number(editor, &shape.numeral));
    if (editor->column->is_number)
        return copy_cell(editor);
    return edits[below(editor, APS_COUNT(edits))](editor);
}

/* A Then step's column is more likely an expectation, unless another is known to be that. */
static bool is_worth_varying(const struct outline *outline, const struct column *column)
{
    bool has_input = false, has_expectation = false;
    for (size_t i = 0; i < outline->columns.count; i++) {
        has_input |= outline->columns.items[i].use < COLUMN_THEN;
        has_expectation |= outline->columns.items[i].is_learnt;
    }
    return may_vary(column) && (column->use != COLUMN_THEN || !has_input || has_expectation);
}

/* Another cell that was the same may follow, since the code may need the two to stay so. */
static bool edit_a_cell(struct editor *editor)
{
    const struct outline *outline = editor->row->outline;
    size_t index = below(editor, outline->columns.count),
           twin = below(editor, outline->columns.count);
    editor->column = &outline->columns.items[index];
    editor->text = editor->row->cells[index];
    const char *text = is_worth_varying(outline, editor->column) ? edited(editor) : NULL;
    if (!text || strcmp(text, editor->text) == 0 || !may_hold(editor->column, text, editor->text))
        return false;
    if (outline->columns.items[twin].use == editor->column->use &&
        strcmp(editor->row->cells[twin], editor->text) == 0)
        editor->row->cells[twin] = text;
    editor->row->cells[index] = text;
    return true;
}

struct row *varied_row(struct aps_arena *arena, struct aps_random *random, const struct row *model,
                       struct aps_strings literals)
{
    enum { ATTEMPTS = 32 };
    struct editor editor = {arena, random, model, literals, .row = row_like(arena, model)};
    size_t wanted = 1 + below(&editor, 1 + below(&editor, 4)), made = 0;
    for (int attempt = 0; attempt < ATTEMPTS && made < wanted; attempt++)
        made += edit_a_cell(&editor);
    return made ? editor.row : NULL;
}
