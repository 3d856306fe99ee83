#include "generate/generate.h"

#include <string.h>

#include "base/escape.h"
#include "generate/templates.h"
#include "ir/ir.h"
#include "os/files.h"
#include "os/output.h"

void template_write_until(FILE *out, const char **rest, const char *marker)
{
    const char *end = marker ? strstr(*rest, marker) : *rest + strlen(*rest);
    fwrite(*rest, 1, (size_t)(end - *rest), out);
    *rest = marker ? end + strlen(marker) : end;
}

/*
 * The test includes no header: reading <check.h> would cost more than the rest of its compilation,
 * once for each mutation.
 */
void generate_test(FILE *out, const char *ir_text)
{
    const char *template = template_test_c_in;
    template_write_until(out, &template, "@IR@");
    while (*ir_text) {
        struct aps_span line = {ir_text, strcspn(ir_text, "\n")};
        line.length += ir_text[line.length] == '\n';
        ir_text += line.length;
        fputs("    ", out);
        aps_put_c_literal(out, line);
        if (*ir_text)
            putc('\n', out);
    }
    template_write_until(out, &template, NULL);
}

bool generate_save(const struct aps_feature *feature, const char *path,
                   struct aps_diagnostics *diagnostics)
{
    struct aps_arena arena = {0};
    struct aps_output output;
    const char *ir_text = aps_ir_text(&arena, feature, diagnostics);
    bool opened = ir_text && aps_output_open(&output, path);
    if (opened)
        generate_test(output.out, ir_text);
    aps_arena_release(&arena);
    return opened && aps_output_commit(&output);
}

static void generate_calls(FILE *out, struct aps_strings names, struct aps_strings ir_texts)
{
    const char *template = template_suite_c_in;
    template_write_until(out, &template, "@CALLS@\n");
    for (size_t i = 0; i < ir_texts.count; i++) {
        fputs(names.count ? "    aps_offer_feature_(" : "    aps_add_feature_(", out);
        if (names.count) {
            aps_put_c_literal(out, aps_span_of(names.items[i]));
            fputs(", ", out);
        }
        aps_put_c_literal(out, aps_span_of(ir_texts.items[i]));
        fputs(");\n", out);
    }
    template_write_until(out, &template, NULL);
}

void generate_suite(FILE *out, struct aps_strings ir_texts)
{
    generate_calls(out, (struct aps_strings){0}, ir_texts);
}

void generate_named_suite(FILE *out, struct aps_strings names, struct aps_strings ir_texts,
                          bool with_main)
{
    generate_calls(out, names, ir_texts);
    if (with_main)
        fputs("\nint main(int argc, char **argv)\n{\n    return aps_run_offered_(argc, argv);\n}\n",
              out);
}

const char *generate_stem(struct aps_arena *arena, const char *feature_path)
{
    struct aps_span name = aps_span_of(aps_base_name(feature_path));
    const char *dot = strrchr(name.start, '.');
    if (dot && aps_span_is_any_case(aps_span_of(dot), ".feature"))
        name = aps_span_between(name.start, dot);
    return aps_copy(arena, name);
}
