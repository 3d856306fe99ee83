# The targets acceptance, acceptance-check, mutate and probe, for any project that uses GNU make:
#
#     include $(shell pkg-config --variable=makefile acceptance)
#
# It sets only variables whose names start with ACCEPTANCE_ or acceptance_. The project's CC, CXX,
# CPPFLAGS, CFLAGS, CXXFLAGS, LDFLAGS and LDLIBS are used as they are.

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

acceptance_targets = acceptance acceptance-check mutate probe

acceptance_quote = '$(subst ','\'',$(1))'
acceptance_each = $(foreach path,$(2),$(1) $(call acceptance_quote,$(path)))
acceptance_option = $(if $(strip $(2)),$(1) $(call acceptance_quote,$(2)))

# Make's own CXX is g++, which need not go with the project's CC.
acceptance_host_tools = \
    CC=$(call acceptance_quote,$(CC)) \
    CXX=$(call acceptance_quote,$(if $(filter default,$(origin CXX)),,$(CXX))) \
    CPPFLAGS=$(call acceptance_quote,$(strip $(ACCEPTANCE_CPPFLAGS) $(CPPFLAGS))) \
    CFLAGS=$(call acceptance_quote,$(strip $(CFLAGS) $(ACCEPTANCE_CFLAGS))) \
    CXXFLAGS=$(call acceptance_quote,$(strip $(or $(CXXFLAGS),$(CFLAGS)) $(ACCEPTANCE_CFLAGS))) \
    LDFLAGS=$(call acceptance_quote,$(LDFLAGS)) \
    LDLIBS=$(call acceptance_quote,$(strip $(ACCEPTANCE_LDLIBS) $(LDLIBS)))

# With a device, CC and its flags may be the device's, and the host builds only the features.
acceptance_device_tools = \
    CC=$(call acceptance_quote,$(CC_FOR_BUILD)) CFLAGS=$(call acceptance_quote,$(CFLAGS_FOR_BUILD)) \
    CXX= CPPFLAGS= CXXFLAGS= LDFLAGS= LDLIBS=

acceptance_device = $(strip $(ACCEPTANCE_DEVICE))
acceptance_on_host = $(if $(acceptance_device),,$(1))
acceptance_environment = $(acceptance_$(if $(acceptance_device),device,host)_tools)

acceptance_steps_folder = $(ACCEPTANCE_PREFIX)/share/acceptance/steps
acceptance_steps = $(foreach name,$(ACCEPTANCE_STEPS), \
    $(or $(wildcard $(acceptance_steps_folder)/$(name).c), \
        $(error ACCEPTANCE_STEPS: there is no $(acceptance_steps_folder)/$(name).c)))

acceptance_inputs = \
    $(call acceptance_each,--feature,$(ACCEPTANCE_FEATURES)) \
    $(call acceptance_each,--handlers, \
        $(call acceptance_on_host,$(ACCEPTANCE_HANDLERS) $(ACCEPTANCE_SOURCES) $(acceptance_steps))) \
    $(call acceptance_option,--run-under,$(ACCEPTANCE_RUN_UNDER))

acceptance_tags = $(call acceptance_option,--tags,$(ACCEPTANCE_TAGS))
acceptance_narrowed = $(filter command environment,$(origin FEATURES) $(origin ACCEPTANCE_FEATURES))

acceptance_suite = $(acceptance_environment) \
    $(if $(acceptance_device),ACCEPTANCE_DEVICE=$(call acceptance_quote,$(ACCEPTANCE_DEVICE))) \
    $(ACCEPTANCE_PREFIX)/libexec/acceptance-suite $(acceptance_inputs) \
    $(call acceptance_each,--scenarios,$(call acceptance_on_host,$(ACCEPTANCE_SCENARIOS))) \
    --build-dir $(ACCEPTANCE_BUILD)/acceptance --generated-dir $(ACCEPTANCE_GENERATED) \
    $(if $(acceptance_narrowed),--narrowed) -- $(acceptance_tags)

acceptance_command = $(acceptance_suite) $(ACCEPTANCE_FLAGS)

acceptance_mutator = $(acceptance_environment) APS_BUILD_FOLDER=$(ACCEPTANCE_BUILD)/acceptance \
    $(ACCEPTANCE_PREFIX)/bin/gherkin-mutator --dialect full $(acceptance_inputs) \
    $(if $(strip $(ACCEPTANCE_FEATURES) $(filter --feature%,$(MUTATE_FLAGS))),, \
        $(if $(strip $(ACCEPTANCE_SCENARIOS)),--no-features)) \
    $(call acceptance_each,--depends-on,$(ACCEPTANCE_DEPENDS) $(ACCEPTANCE_FIRMWARE)) \
    $(call acceptance_option,--device,$(ACCEPTANCE_DEVICE)) \
    --work-dir $(ACCEPTANCE_BUILD)/acceptance-mutation $(acceptance_tags)

acceptance_mutate_command = $(acceptance_mutator) $(MUTATE_FLAGS)

# What the link takes from the project: files by name, and libraries that -l finds in its folders.
acceptance_comma = ,
acceptance_link_words = $(subst $() -L , -L,$(subst $() -l , -l,$() $(strip $(call acceptance_on_host, \
    $(ACCEPTANCE_HANDLERS) $(ACCEPTANCE_SOURCES) $(LDFLAGS) $(ACCEPTANCE_LDLIBS) $(LDLIBS)))))
acceptance_operands = $(patsubst $(1)%,%,$(filter $(1)%,$(2)))
acceptance_own = $(filter-out /% ~%,$(1)) $(filter $(CURDIR) $(CURDIR)/%,$(1))
acceptance_libraries = $(foreach word,$(filter-out -%,$(1)), \
    $(if $(filter %.a %.so,$(word))$(findstring .so.,$(notdir $(word))),$(word)))
acceptance_library_names = $(call acceptance_operands,-l:,$(1)) \
    $(foreach name,$(call acceptance_operands,-l,$(filter-out -l:%,$(1))),lib$(name).a lib$(name).so)
acceptance_files_in = $(filter %.o,$(filter-out -%,$(1))) $(call acceptance_libraries,$(1)) $(wildcard \
    $(call acceptance_libraries,$(subst $(acceptance_comma), ,$(filter -Wl$(acceptance_comma)%,$(1)))) \
    $(foreach folder,$(call acceptance_own,$(call acceptance_operands,-L,$(1))), \
        $(addprefix $(folder:/=)/,$(call acceptance_library_names,$(1)))))
acceptance_not_installed = $(filter-out /usr/% /lib/% /opt/%,$(1))

# A rule may know a file by its short name, although the link has $(CURDIR) before it.
acceptance_short = $(patsubst $(CURDIR)/%,%,$(1))
acceptance_both_names = $(1) $(wildcard $(call acceptance_short,$(filter $(CURDIR)/%,$(1))))
acceptance_linked := $(call acceptance_both_names,$(call acceptance_files_in,$(acceptance_link_words)))

# A source may be generated, as bison's output is. A name that a rule cannot hold is left out.
acceptance_sources = $(foreach file,$(filter %.c %.cc %.cpp %.cxx %.s %.S,$(acceptance_link_words)), \
    $(if $(strip $(foreach sign,: ; = | %,$(findstring $(sign),$(file)))),,$(filter-out -%,$(file))))

.PHONY: $(acceptance_targets)
$(acceptance_targets): $(call acceptance_both_names,$(acceptance_sources)) $(acceptance_linked) \
    $(ACCEPTANCE_FIRMWARE) $(ACCEPTANCE_DEPENDS)

# Make takes a library that it has no rule for as up to date. The rule below is the last that make
# tries, and applies only to our libraries. It runs no command, and notes those that came that far.
acceptance_watched := $(sort $(wildcard $(call acceptance_not_installed,$(filter-out %.o,$(acceptance_linked)))))
ifneq ($(acceptance_watched),)
.PHONY: $(acceptance_watched:=.acceptance-unmade)
$(acceptance_watched:=.acceptance-unmade):
%:: %.acceptance-unmade
	+$(if $(word 2,$^ $|),,$(eval acceptance_unmade += $@))
endif
acceptance_made = $(call acceptance_short,$(filter-out $(acceptance_unmade),$(acceptance_watched:./%=%)))
acceptance_doubtful = $(filter-out $(acceptance_made),$(sort $(call acceptance_short,$(acceptance_unmade))))
acceptance_warnings = $(foreach library,$(acceptance_doubtful),printf '%s\n' \
    '$(library): warning: this Makefile has no rule for it, so it may be stale. Say who makes it:' \
    '    $(library): FORCE ; $$(MAKE) -C $(dir $(library))' '    FORCE:' \
    'or, if it never changes:' '    $(library): ;' >&2;) \
    $(foreach late,$(call acceptance_not_installed,$(acceptance_named_late)),printf '%s\n' \
    '$(late): warning: it is named below the include of acceptance.mk, so it may be stale' >&2;)

# Make reads prerequisites at once, but commands only after the whole Makefile.
acceptance_named_late = $(filter-out $(acceptance_linked) $^ $(addprefix ./,$^), \
    $(call acceptance_files_in,$(acceptance_link_words)))

# They share folders and perhaps ports, so under -j they still run one after the other.
acceptance: | $(filter acceptance-check,$(MAKECMDGOALS))
mutate: | $(filter acceptance-check acceptance,$(MAKECMDGOALS))
probe: | $(filter acceptance-check acceptance mutate,$(MAKECMDGOALS))

acceptance:
	@$(acceptance_warnings) $(acceptance_command)

acceptance-check:
	@$(acceptance_warnings) $(acceptance_suite) --dry-run \
	    $(if $(acceptance_narrowed)$(acceptance_tags),,--unused)

mutate:
	@$(acceptance_warnings) $(acceptance_mutate_command)

probe:
	@$(acceptance_warnings) $(acceptance_mutator) --probe $(MUTATE_FLAGS)

.DEFAULT_GOAL := $(acceptance_default_goal)
