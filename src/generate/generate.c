#include "generate/generate.h"

#include <string.h>

#include "base/escape.h"
#include "base/files.h"
#include "base/output.h"
#include "generate/templates.h"
#include "ir/ir.h"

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

const char *generate_stem(struct aps_arena *arena, const char *feature_path)
{
    struct aps_span name = aps_span_of(aps_base_name(feature_path));
    if (aps_ends_with(name.start, ".feature"))
        name.length -= strlen(".feature");
    return aps_copy(arena, name);
}
