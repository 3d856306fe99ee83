/*
 * The functions of one C file, as a tree that is tied to the file's own tokens. parse.c makes it
 * from what libclang says, and is the only file that knows libclang.
 *
 * Macros are the difficulty: a node may start or end inside an expansion, and then no piece of the
 * file's text is just that node. syntax.c works out when one is.
 */
#ifndef APS_SOURCE_SYNTAX_H
#define APS_SOURCE_SYNTAX_H

#include "base/text.h"

enum { NO_TOKEN = -1 };

/* Bytes of the file. */
struct range {
    size_t start, end;
};

struct token {
    struct range range;
    int macro;     /* the name of the innermost use of a macro that holds it, or NO_TOKEN */
    int macro_end; /* in such a name: the last token of that use */
    int outer;     /* in such a name: the name of the next use around it */
};

/* Tokens, both ends included. */
struct extent {
    int first, last;
};

enum node_kind {
    NODE_OTHER,
    NODE_BINARY,
    NODE_COMPOUND_ASSIGNMENT,
    NODE_UNARY,
    NODE_INTEGER,
    NODE_CHARACTER,
    NODE_CALL,
    NODE_CAST,
    NODE_CONVERSION, /* an implicit one */
    NODE_PARENTHESES,
    NODE_COMPOUND_LITERAL,
    NODE_INITIALIZER_LIST,
    NODE_STATEMENT_EXPRESSION,
    NODE_CHOICE, /* ?: */
    NODE_IF,
    NODE_WHILE,
    NODE_DO,
    NODE_FOR,
    NODE_SWITCH,
    NODE_LABEL, /* `case` and `default` too */
    NODE_BLOCK,
};

enum type_class { TYPE_OTHER, TYPE_SIGNED, TYPE_UNSIGNED, TYPE_REAL, TYPE_POINTER };

/* It also holds for all that is below the node. */
enum evaluation { AT_RUN_TIME, AT_COMPILE_TIME, NEVER_EVALUATED };

struct node {
    struct node *parent, *previous, *next, *first_child, *last_child;
    enum node_kind kind;
    enum evaluation evaluation;
    enum type_class type;
    const char *type_name; /* of a standard type that promotion leaves as it is, or NULL */
    uint64_t value;        /* of a constant */

    struct extent edges; /* a token that a macro made counts as that use of the macro */
    bool starts_parent;  /* with the very same token */
    int operator_token;  /* NO_TOKEN unless it is written in the file */

    bool has_effects; /* or may have */
    bool has_compound_literal;
};

struct function {
    const char *name;
    const struct node *body;
    const char *error; /* if there is one, the body may not be what the compiler sees */
};

struct syntax {
    struct aps_span text;
    APS_LIST(struct token) tokens;
    APS_LIST(struct range) comments;
    APS_LIST(struct extent) skipped; /* by #if and its kin */
    APS_LIST(struct function) functions;
};

/* parse.c: `syntax->text` is that of `path`. Returns NULL, or why the file is not understood. */
const char *syntax_parse(struct aps_arena *arena, const char *path, struct aps_strings flags,
                         struct syntax *syntax);

/* The last token that starts at or before the offset. */
int token_at(const struct syntax *syntax, size_t offset);

/* Empty for a token that is not there. */
struct aps_span token_text(const struct syntax *syntax, int token);
bool token_is(const struct syntax *syntax, int token, const char *text);

struct range extent_range(const struct syntax *syntax, struct extent extent);
struct aps_span range_text(const struct syntax *syntax, struct range range);

/* For a node whose children are complete. */
int find_operator(const struct syntax *syntax, const struct node *node);

/* Empty if the node has none that is written in the file. */
struct aps_span operator_text(const struct syntax *syntax, const struct node *node);
bool operator_is(const struct syntax *syntax, const struct node *node, const char *text);

/*
 * Finds the tokens that stand for the node and for nothing else, so that parentheses around them
 * would change nothing. `beside` is the token of the operator whose operand it is, or NO_TOKEN.
 */
bool node_extent(const struct syntax *syntax, const struct node *node, int beside,
                 struct extent *extent);

/* Below, and above, any parentheses and implicit conversions. */
const struct node *node_inside(const struct node *node);
const struct node *node_outside(const struct node *node);

/* Whether it is what an `if`, a loop or a ?: tests. */
bool node_is_condition(const struct syntax *syntax, const struct node *node);

#endif
