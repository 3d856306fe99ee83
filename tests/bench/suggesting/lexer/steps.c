/* Handlers for stb_c_lexer. */
#include <acceptance.h>

#include <stdio.h>
#include <string.h>

#include <stb/stb_c_lexer.h>

enum { LONGEST_CODE = 60, LONGEST_TOKEN = 80 };

struct lexed {
    char text[LONGEST_CODE * LONGEST_TOKEN];
    stb_lex_location last;
};

static int describe(char *text, const stb_lexer *lexer)
{
    switch (lexer->token) {
    case CLEX_id:
        return snprintf(text, LONGEST_TOKEN, " id(%s)", lexer->string);
    case CLEX_dqstring:
        return snprintf(text, LONGEST_TOKEN, " string(%s)", lexer->string);
    case CLEX_intlit:
        return snprintf(text, LONGEST_TOKEN, " int(%ld)", lexer->int_number);
    case CLEX_charlit:
        return snprintf(text, LONGEST_TOKEN, " char(%ld)", lexer->int_number);
    case CLEX_floatlit:
        return snprintf(text, LONGEST_TOKEN, " float(%g)", lexer->real_number);
    case CLEX_parse_error:
        return snprintf(text, LONGEST_TOKEN, " error");
    default:
        return snprintf(text, LONGEST_TOKEN, lexer->token < CLEX_eof ? " %c" : " op(%d)",
                        (int)lexer->token);
    }
}

APS_STEP("I read <code>")
{
    struct lexed *lexed = APS_WORLD(step, struct lexed);
    char code[2 * LONGEST_CODE] = "", storage[2 * LONGEST_CODE], *end = lexed->text;
    if (snprintf(code, LONGEST_CODE, "%s\n", aps_str(step, "code")) >= LONGEST_CODE)
        aps_reject(step, "the code is too long");
    stb_lexer lexer;
    stb_c_lexer_init(&lexer, code, code + strlen(code), storage, sizeof storage);
    for (int i = 0; i < LONGEST_CODE && stb_c_lexer_get_token(&lexer); i++) {
        end += describe(end, &lexer);
        stb_c_lexer_get_location(&lexer, lexer.where_firstchar, &lexed->last);
        if (lexer.token == CLEX_parse_error)
            break;
    }
}

APS_STEP("the tokens are <tokens>")
{
    ck_assert_str_eq(APS_WORLD(step, struct lexed)->text + 1, aps_str(step, "tokens"));
}

APS_STEP("the last token is in line <line>, after <offset> characters")
{
    ck_assert_int_eq(APS_WORLD(step, struct lexed)->last.line_number, aps_int(step, "line"));
    ck_assert_int_eq(APS_WORLD(step, struct lexed)->last.line_offset, aps_int(step, "offset"));
}
