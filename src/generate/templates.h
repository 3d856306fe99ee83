/* The files of templates/, which the build embeds as strings. */
#ifndef APS_GENERATE_TEMPLATES_H
#define APS_GENERATE_TEMPLATES_H

extern const char template_test_c_in[];
extern const char template_suite_c_in[];
extern const char template_mutants_h[]; /* of runtime/source */
extern const char template_report_html[];
extern const char template_scaffold_a_feature_feature[];
extern const char template_scaffold_stock_steps_c[];
extern const char template_scaffold_library_mk[];
extern const char template_scaffold_command_feature[];
extern const char template_scaffold_command_mk[];
extern const char template_scaffold_Makefile_in[];

#endif
