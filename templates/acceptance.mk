# The targets acceptance, acceptance-check and mutate, for any project that uses GNU make:
#
#     include $(shell pkg-config --variable=makefile acceptance)
#
# It sets only variables whose names start with ACCEPTANCE_ or acceptance_. The project's CC,
# CPPFLAGS, CFLAGS, LDFLAGS and LDLIBS are used as they are.

acceptance_here := $(dir $(lastword $(MAKEFILE_LIST)))
acceptance_default_goal := $(.DEFAULT_GOAL)

ACCEPTANCE_PREFIX ?= $(abspath $(acceptance_here)../..)
ACCEPTANCE_FEATURES ?= $(or $(FEATURES),$(wildcard features))
ACCEPTANCE_HANDLERS ?= $(wildcard step_handlers)
ACCEPTANCE_SCENARIOS ?= $(if $(filter command,$(origin FEATURES)),,$(wildcard scenarios))
ACCEPTANCE_TAGS ?= $(TAGS)
ACCEPTANCE_BUILD ?= build
# A folder named acceptance would pass for the finished target, should this file go missing.
ACCEPTANCE_GENERATED ?= $(ACCEPTANCE_BUILD)/acceptance-generated

acceptance_quote = '$(subst ','\'',$(1))'
acceptance_each = $(foreach path,$(2),$(1) $(call acceptance_quote,$(path)))

acceptance_environment = \
    CC=$(call acceptance_quote,$(CC)) \
    CPPFLAGS=$(call acceptance_quote,$(strip $(ACCEPTANCE_CPPFLAGS) $(CPPFLAGS))) \
    CFLAGS=$(call acceptance_quote,$(strip $(CFLAGS) $(ACCEPTANCE_CFLAGS))) \
    LDFLAGS=$(call acceptance_quote,$(LDFLAGS)) \
    LDLIBS=$(call acceptance_quote,$(strip $(ACCEPTANCE_LDLIBS) $(LDLIBS)))

acceptance_inputs = \
    $(call acceptance_each,--feature,$(ACCEPTANCE_FEATURES)) \
    $(call acceptance_each,--handlers,$(ACCEPTANCE_HANDLERS) $(ACCEPTANCE_SOURCES))

acceptance_tags = $(if $(ACCEPTANCE_TAGS),--tags $(call acceptance_quote,$(ACCEPTANCE_TAGS)))

acceptance_suite = $(acceptance_environment) $(ACCEPTANCE_PREFIX)/libexec/acceptance-suite \
    $(acceptance_inputs) $(call acceptance_each,--scenarios,$(ACCEPTANCE_SCENARIOS)) \
    --build-dir $(ACCEPTANCE_BUILD)/acceptance --generated-dir $(ACCEPTANCE_GENERATED) \
    -- $(acceptance_tags)

acceptance_command = $(acceptance_suite) $(ACCEPTANCE_FLAGS)

acceptance_mutate_command = $(acceptance_environment) $(ACCEPTANCE_PREFIX)/bin/gherkin-mutator \
    --dialect full $(acceptance_inputs) --work-dir $(ACCEPTANCE_BUILD)/acceptance-mutation \
    $(acceptance_tags) $(MUTATE_FLAGS)

.PHONY: acceptance acceptance-check mutate

acceptance acceptance-check mutate: \
    $(filter %.o %.a %.so,$(filter-out -%,$(ACCEPTANCE_HANDLERS) $(ACCEPTANCE_SOURCES) $(ACCEPTANCE_LDLIBS)))

# They share folders and perhaps ports, so under -j they still run one after the other.
acceptance: | $(filter acceptance-check,$(MAKECMDGOALS))
mutate: | $(filter acceptance-check acceptance,$(MAKECMDGOALS))

acceptance:
	@$(acceptance_command)

acceptance-check:
	@$(acceptance_suite) --dry-run

mutate:
	@$(acceptance_mutate_command)

.DEFAULT_GOAL := $(acceptance_default_goal)
