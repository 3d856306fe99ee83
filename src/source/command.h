/* A command line of gcc or clang, taken apart so that the launcher can run variants of it. */
#ifndef APS_SOURCE_COMMAND_H
#define APS_SOURCE_COMMAND_H

#include "base/text.h"

/* A set of these picks the words for a variant. */
enum word_role {
    WORD_COMPILER = 1, /* with whatever launchers come before it */
    WORD_FLAG = 2,
    WORD_PARSER_FLAG = 4, /* changes what the code means */
    WORD_OUTPUT = 8,      /* -o FILE */
    WORD_NO_LINK = 16,    /* -c */
    WORD_LISTING = 32,    /* -MD and its kin */
    WORD_C_SOURCE = 64,
    WORD_CXX_SOURCE = 128,
    WORD_OTHER_INPUT = 256,
    WORD_SIDE_FILES = 512, /* writes files beside the object */

    WORD_FLAGS = WORD_FLAG | WORD_PARSER_FLAG,
    WORD_SOURCES = WORD_C_SOURCE | WORD_CXX_SOURCE,
    WORD_INPUTS = WORD_SOURCES | WORD_OTHER_INPUT,
};

struct word {
    const char *text;
    enum word_role role;
};

struct compiler_command {
    struct word *items; /* with the content of response files */
    size_t count;
    bool makes_code; /* and does not just preprocess, say */
};

struct compiler_command command_read(struct aps_arena *arena, struct aps_strings arguments);

/* Adds the words that have one of these roles. */
void command_pick(struct aps_arena *arena, const struct compiler_command *command, unsigned roles,
                  struct aps_strings *words);

#endif
