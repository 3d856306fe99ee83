/* From libclang's cursors to the tree of syntax.h. */
#include "config.h"
#include "source/syntax.h"

#if !APS_HAVE_LIBCLANG

#include "source/launcher.h"

const char *syntax_parse(struct aps_arena *arena, const char *path, struct aps_strings flags,
                         struct syntax *syntax)
{
    (void)arena, (void)path, (void)flags, (void)syntax;
    return HOW_TO_GET_PARSER;
}

#else

#include <clang-c/Index.h>
#include <string.h>

struct parser {
    struct aps_arena *arena;
    struct syntax *syntax;
    CXTranslationUnit unit;
    CXFile file;
};

struct cursors {
    struct aps_arena *arena;
    CXCursor *items;
    size_t count;
};

static const char *take_string(struct aps_arena *arena, CXString string)
{
    const char *text = clang_getCString(string);
    const char *copy = aps_copy_text(arena, text ? text : "");
    clang_disposeString(string);
    return copy;
}

/* A macro's argument is where it was written, and its body is where the macro was used. */
static bool offset_of(const struct parser *parser, CXSourceLocation location, size_t *offset)
{
    CXFile file;
    unsigned at;
    clang_getFileLocation(location, &file, NULL, NULL, &at);
    *offset = at;
    return file && clang_File_isEqual(file, parser->file);
}

static struct extent edges_of(const struct parser *parser, CXSourceRange range)
{
    const struct syntax *syntax = parser->syntax;
    struct extent edges = {NO_TOKEN, NO_TOKEN};
    size_t start, end;
    if (!offset_of(parser, clang_getRangeStart(range), &start) ||
        !offset_of(parser, clang_getRangeEnd(range), &end) || end == 0)
        return edges;

    /* Inside another macro's argument, an end in a macro's body is given as that macro's start. */
    int next = token_at(syntax, end);
    const struct token *token = next == NO_TOKEN ? NULL : &syntax->tokens.items[next];
    bool ends_in_macro = token && token->range.start == end && token->macro == next;
    return (struct extent){token_at(syntax, start),
                           ends_in_macro ? token->macro_end : token_at(syntax, end - 1)};
}

static void read_tokens(struct parser *parser)
{
    struct syntax *syntax = parser->syntax;
    CXSourceRange all = clang_getRange(
        clang_getLocationForOffset(parser->unit, parser->file, 0),
        clang_getLocationForOffset(parser->unit, parser->file, (unsigned)syntax->text.length));
    CXToken *tokens;
    unsigned count;
    clang_tokenize(parser->unit, all, &tokens, &count);
    for (unsigned i = 0; i < count; i++) {
        CXSourceRange extent = clang_getTokenExtent(parser->unit, tokens[i]);
        struct range range;
        offset_of(parser, clang_getRangeStart(extent), &range.start);
        offset_of(parser, clang_getRangeEnd(extent), &range.end);
        if (clang_getTokenKind(tokens[i]) == CXToken_Comment)
            *APS_APPEND(parser->arena, syntax->comments) = range;
        else
            *APS_APPEND(parser->arena, syntax->tokens) =
                (struct token){range, NO_TOKEN, NO_TOKEN, NO_TOKEN};
    }
    clang_disposeTokens(parser->unit, tokens, count);
}

static void read_macro_uses(struct parser *parser, struct cursors top)
{
    struct syntax *syntax = parser->syntax;
    struct token *tokens = syntax->tokens.items;
    for (size_t i = 0; i < top.count; i++) {
        if (top.items[i].kind != CXCursor_MacroExpansion)
            continue;
        struct extent use = edges_of(parser, clang_getCursorExtent(top.items[i]));
        if (use.first != NO_TOKEN)
            tokens[use.first].macro_end = use.last;
    }
    int inside = NO_TOKEN;
    for (int i = 0; (size_t)i < syntax->tokens.count; i++) {
        while (inside != NO_TOKEN && tokens[inside].macro_end < i)
            inside = tokens[inside].outer;
        if (tokens[i].macro_end != NO_TOKEN) {
            tokens[i].outer = inside;
            inside = i;
        }
        tokens[i].macro = inside;
    }
}

static void read_skipped(struct parser *parser)
{
    CXSourceRangeList *skipped = clang_getSkippedRanges(parser->unit, parser->file);
    for (unsigned i = 0; i < skipped->count; i++)
        *APS_APPEND(parser->arena, parser->syntax->skipped) = edges_of(parser, skipped->ranges[i]);
    clang_disposeSourceRangeList(skipped);
}

static enum CXChildVisitResult add_cursor(CXCursor cursor, CXCursor parent, CXClientData data)
{
    (void)parent;
    struct cursors *cursors = data;
    *APS_APPEND(cursors->arena, *cursors) = cursor;
    return CXChildVisit_Continue;
}

static struct cursors children_of(struct aps_arena *arena, CXCursor cursor)
{
    struct cursors children = {.arena = arena};
    clang_visitChildren(cursor, add_cursor, &children);
    return children;
}

static const struct {
    enum CXCursorKind cursor;
    enum node_kind node;
} KINDS[] = {
    {CXCursor_BinaryOperator, NODE_BINARY},
    {CXCursor_CompoundAssignOperator, NODE_COMPOUND_ASSIGNMENT},
    {CXCursor_UnaryOperator, NODE_UNARY},
    {CXCursor_IntegerLiteral, NODE_INTEGER},
    {CXCursor_CharacterLiteral, NODE_CHARACTER},
    {CXCursor_CallExpr, NODE_CALL},
    {CXCursor_CStyleCastExpr, NODE_CAST},
    {CXCursor_ParenExpr, NODE_PARENTHESES},
    {CXCursor_CompoundLiteralExpr, NODE_COMPOUND_LITERAL},
    {CXCursor_InitListExpr, NODE_INITIALIZER_LIST},
    {CXCursor_StmtExpr, NODE_STATEMENT_EXPRESSION},
    {CXCursor_ConditionalOperator, NODE_CHOICE},
    {CXCursor_IfStmt, NODE_IF},
    {CXCursor_WhileStmt, NODE_WHILE},
    {CXCursor_DoStmt, NODE_DO},
    {CXCursor_ForStmt, NODE_FOR},
    {CXCursor_SwitchStmt, NODE_SWITCH},
    {CXCursor_LabelStmt, NODE_LABEL},
    {CXCursor_CaseStmt, NODE_LABEL},
    {CXCursor_DefaultStmt, NODE_LABEL},
    {CXCursor_CompoundStmt, NODE_BLOCK},
};

static enum node_kind kind_of(CXCursor cursor, struct cursors children)
{
    for (size_t i = 0; i < APS_COUNT(KINDS); i++)
        if (KINDS[i].cursor == cursor.kind)
            return KINDS[i].node;
    bool converts =
        cursor.kind == CXCursor_UnexposedExpr && children.count == 1 &&
        clang_equalRanges(clang_getCursorExtent(cursor), clang_getCursorExtent(children.items[0]));
    return converts ? NODE_CONVERSION : NODE_OTHER;
}

static const struct {
    enum CXTypeKind kind;
    enum type_class type;
    const char *name;
} TYPES[] = {
    {CXType_Int, TYPE_SIGNED, "int"},
    {CXType_UInt, TYPE_UNSIGNED, "unsigned"},
    {CXType_Long, TYPE_SIGNED, "long"},
    {CXType_ULong, TYPE_UNSIGNED, "unsigned long"},
    {CXType_LongLong, TYPE_SIGNED, "aps_mutant_signed"},
    {CXType_ULongLong, TYPE_UNSIGNED, "aps_mutant_word"},
    {CXType_Float, TYPE_REAL, "float"},
    {CXType_Double, TYPE_REAL, "double"},
    {CXType_LongDouble, TYPE_REAL, "long double"},
    {CXType_Pointer, TYPE_POINTER, "__UINTPTR_TYPE__"},
    /* libclang gives a parameter, and what is made from it, the type that it was written with. */
    {CXType_ConstantArray, TYPE_POINTER, "__UINTPTR_TYPE__"},
    {CXType_IncompleteArray, TYPE_POINTER, "__UINTPTR_TYPE__"},
    {CXType_VariableArray, TYPE_POINTER, "__UINTPTR_TYPE__"},
    {CXType_FunctionProto, TYPE_POINTER, "__UINTPTR_TYPE__"},
    {CXType_Bool, TYPE_UNSIGNED, NULL},
    {CXType_Char_S, TYPE_SIGNED, NULL},
    {CXType_Char_U, TYPE_UNSIGNED, NULL},
    {CXType_SChar, TYPE_SIGNED, NULL},
    {CXType_UChar, TYPE_UNSIGNED, NULL},
    {CXType_Short, TYPE_SIGNED, NULL},
    {CXType_UShort, TYPE_UNSIGNED, NULL},
    {CXType_Int128, TYPE_SIGNED, NULL},
    {CXType_UInt128, TYPE_UNSIGNED, NULL},
};

static void read_type(struct node *node, CXCursor cursor)
{
    CXType type = clang_getCanonicalType(clang_getCursorType(cursor));
    node->has_effects |= clang_isVolatileQualifiedType(type) || type.kind == CXType_Atomic;
    if (type.kind == CXType_Enum)
        type = clang_getCanonicalType(clang_getEnumDeclIntegerType(clang_getTypeDeclaration(type)));
    for (size_t i = 0; i < APS_COUNT(TYPES); i++) {
        if (TYPES[i].kind == type.kind) {
            node->type = TYPES[i].type;
            node->type_name = TYPES[i].name;
        }
    }
}

/* `value` may be NULL. */
static bool is_constant(CXCursor cursor, uint64_t *value)
{
    CXEvalResult result = clang_isExpression(cursor.kind) ? clang_Cursor_Evaluate(cursor) : NULL;
    if (!result)
        return false;
    bool is_integer = clang_EvalResult_getKind(result) == CXEval_Int;
    if (is_integer && value)
        *value = (uint64_t)clang_EvalResult_getAsLongLong(result);
    clang_EvalResult_dispose(result);
    return is_integer;
}

static bool is_logical(const struct syntax *syntax, const struct node *node)
{
    return operator_is(syntax, node, "&&") || operator_is(syntax, node, "||");
}

/* An expression in a type is an array's bound, unless it is the operand of typeof. */
static enum evaluation evaluation_in_type(CXCursor child)
{
    return child.kind == CXCursor_ParenExpr ? NEVER_EVALUATED : AT_COMPILE_TIME;
}

static enum evaluation evaluation_in_call(struct parser *parser, CXCursor call, CXCursor child)
{
    const char *name = take_string(parser->arena, clang_getCursorSpelling(call));
    if (strcmp(name, "__builtin_constant_p") == 0)
        return NEVER_EVALUATED;
    bool is_builtin = aps_starts_with(name, "__builtin_");
    return is_builtin && is_constant(child, NULL) ? AT_COMPILE_TIME : AT_RUN_TIME;
}

static enum evaluation evaluation_of(struct parser *parser, CXCursor parent, CXCursor child,
                                     const struct node *node)
{
    const struct node *above = node->parent;
    switch (parent.kind) {
    case CXCursor_UnaryExpr: /* sizeof and _Alignof */
        return NEVER_EVALUATED;
    case CXCursor_GenericSelectionExpr:
        return node->previous ? AT_RUN_TIME : NEVER_EVALUATED;
    case CXCursor_GCCAsmStmt:
        return AT_COMPILE_TIME;
    case CXCursor_CaseStmt:
        return node->next ? AT_COMPILE_TIME : AT_RUN_TIME;
    case CXCursor_CStyleCastExpr:
    case CXCursor_CompoundLiteralExpr:
        return node->next ? evaluation_in_type(child) : AT_RUN_TIME;
    case CXCursor_CallExpr:
        return evaluation_in_call(parser, parent, child);
    case CXCursor_VarDecl:
        if (clang_Cursor_hasVarDeclGlobalStorage(parent))
            return AT_COMPILE_TIME;
        if (node->next || clang_Cursor_isNull(clang_Cursor_getVarDeclInitializer(parent)))
            return evaluation_in_type(child);
        return AT_RUN_TIME;
    case CXCursor_UnexposedExpr: /* a designated initializer, or a builtin with its own syntax */
        if (above->kind == NODE_CONVERSION ||
            (!node->next && above->parent->kind == NODE_INITIALIZER_LIST))
            return AT_RUN_TIME;
        return is_constant(child, NULL) ? AT_COMPILE_TIME : AT_RUN_TIME;
    default:
        break;
    }
    /* The branch that a constant test rules out may call what does not exist. */
    bool is_test = node_is_condition(parser->syntax, node) || is_logical(parser->syntax, above) ||
                   is_logical(parser->syntax, node);
    bool is_fixed = clang_isDeclaration(parent.kind) || (is_test && is_constant(child, NULL));
    return is_fixed ? AT_COMPILE_TIME : AT_RUN_TIME;
}

static bool has_own_effect(const struct syntax *syntax, const struct node *node, CXCursor cursor)
{
    if (node->kind == NODE_BINARY || node->kind == NODE_UNARY)
        return node->operator_token == NO_TOKEN || operator_is(syntax, node, "=") ||
               operator_is(syntax, node, "++") || operator_is(syntax, node, "--");
    return node->kind == NODE_CALL || node->kind == NODE_COMPOUND_ASSIGNMENT ||
           node->kind == NODE_STATEMENT_EXPRESSION ||
           (node->kind == NODE_OTHER && cursor.kind == CXCursor_UnexposedExpr);
}

static struct node *read_node(struct parser *parser, CXCursor cursor, struct node *parent)
{
    struct aps_arena scratch = {0};
    struct cursors children = children_of(&scratch, cursor);
    CXSourceRange range = clang_getCursorExtent(cursor);
    struct node *node = APS_NEW(parser->arena, struct node, 1);
    node->parent = parent;
    node->kind = kind_of(cursor, children);
    node->edges = edges_of(parser, range);
    node->has_compound_literal = node->kind == NODE_COMPOUND_LITERAL;
    if (clang_isExpression(cursor.kind))
        read_type(node, cursor);
    if (node->kind == NODE_INTEGER || node->kind == NODE_CHARACTER)
        is_constant(cursor, &node->value);

    for (size_t i = 0; i < children.count; i++) {
        struct node *child = read_node(parser, children.items[i], node);
        child->starts_parent =
            clang_equalLocations(clang_getRangeStart(range),
                                 clang_getRangeStart(clang_getCursorExtent(children.items[i])));
        child->previous = node->last_child;
        *(node->last_child ? &node->last_child->next : &node->first_child) = child;
        node->last_child = child;
        node->has_effects |= child->has_effects;
        node->has_compound_literal |= child->has_compound_literal;
    }
    node->operator_token = find_operator(parser->syntax, node);
    node->has_effects |= has_own_effect(parser->syntax, node, cursor);

    struct node *child = node->first_child;
    for (size_t i = 0; child; i++, child = child->next)
        child->evaluation = evaluation_of(parser, cursor, children.items[i], child);
    aps_arena_release(&scratch);
    return node;
}

static void read_function(struct parser *parser, CXCursor cursor)
{
    size_t offset;
    if (cursor.kind != CXCursor_FunctionDecl || !clang_isCursorDefinition(cursor) ||
        !offset_of(parser, clang_getCursorLocation(cursor), &offset))
        return;
    struct cursors children = children_of(parser->arena, cursor);
    if (children.count && children.items[children.count - 1].kind == CXCursor_CompoundStmt)
        *APS_APPEND(parser->arena, parser->syntax->functions) = (struct function){
            .name = take_string(parser->arena, clang_getCursorSpelling(cursor)),
            .body = read_node(parser, children.items[children.count - 1], NULL),
        };
}

static struct function *function_around(const struct parser *parser, CXSourceLocation location)
{
    size_t offset;
    if (!offset_of(parser, location, &offset))
        return NULL;
    int token = token_at(parser->syntax, offset);
    for (size_t i = 0; i < parser->syntax->functions.count; i++) {
        struct function *function = &parser->syntax->functions.items[i];
        if (function->body->edges.first <= token && token <= function->body->edges.last)
            return function;
    }
    return NULL;
}

/* An error outside the functions may have given any of them wrong types. */
static const char *read_errors(const struct parser *parser)
{
    for (unsigned i = 0; i < clang_getNumDiagnostics(parser->unit); i++) {
        CXDiagnostic diagnostic = clang_getDiagnostic(parser->unit, i);
        enum CXDiagnosticSeverity severity = clang_getDiagnosticSeverity(diagnostic);
        CXSourceLocation location = clang_getDiagnosticLocation(diagnostic);
        const char *error =
            aps_format(parser->arena, "libclang says: %s",
                       take_string(parser->arena, clang_getDiagnosticSpelling(diagnostic)));
        clang_disposeDiagnostic(diagnostic);
        bool is_about_flag = clang_equalLocations(location, clang_getNullLocation());
        if (severity < CXDiagnostic_Error || (is_about_flag && severity < CXDiagnostic_Fatal))
            continue;
        struct function *function = function_around(parser, location);
        if (!function || severity == CXDiagnostic_Fatal)
            return error;
        if (!function->error)
            function->error = error;
    }
    return NULL;
}

static const char *read_unit(struct parser *parser)
{
    struct cursors top = children_of(parser->arena, clang_getTranslationUnitCursor(parser->unit));
    read_tokens(parser);
    read_macro_uses(parser, top);
    read_skipped(parser);
    for (size_t i = 0; i < top.count; i++)
        read_function(parser, top.items[i]);
    return read_errors(parser);
}

const char *syntax_parse(struct aps_arena *arena, const char *path, struct aps_strings flags,
                         struct syntax *syntax)
{
    struct aps_strings arguments = {0};
    aps_strings_extend(arena, &arguments, flags);
    aps_strings_extend(arena, &arguments, APS_STRINGS("-xc", "-Wno-everything", "-ferror-limit=0"));

    CXIndex index = clang_createIndex(0, 0);
    struct CXUnsavedFile text = {path, syntax->text.start, syntax->text.length};
    struct parser parser = {.arena = arena, .syntax = syntax};
    parser.unit =
        clang_parseTranslationUnit(index, path, arguments.items, (int)arguments.count, &text, 1,
                                   CXTranslationUnit_DetailedPreprocessingRecord);
    const char *error = "libclang does not accept the compiler's flags";
    if (parser.unit) {
        parser.file = clang_getFile(parser.unit, path);
        error = read_unit(&parser);
        clang_disposeTranslationUnit(parser.unit);
    }
    clang_disposeIndex(index);
    return error;
}

#endif
