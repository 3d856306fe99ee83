# The targets acceptance, acceptance-check, mutate, probe, mutate-source and suggest, for any
# project that uses GNU make:
#
#     include $(or $(shell pkg-config --variable=makefile acceptance),$(error acceptance-pipeline is missing))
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

acceptance_targets = acceptance acceptance-check mutate probe mutate-source suggest

acceptance_quote = '$(subst ','\'',$(1))'
acceptance_each = $(foreach path,$(2),$(1) $(call acceptance_quote,$(path)))
acceptance_option = $(if $(strip $(2)),$(1) $(call acceptance_quote,$(2)))

# Our commands take these out of the environment before they run a test.
acceptance_tell = APS_BUILD_$(1)=$(call acceptance_quote,$(strip $(2)))

# Make's own CXX is g++, which need not go with the project's CC.
acceptance_host_tools = \
    $(call acceptance_tell,CC,$(CC)) \
    $(call acceptance_tell,CXX,$(if $(filter default,$(origin CXX)),,$(CXX))) \
    $(call acceptance_tell,CPPFLAGS,$(ACCEPTANCE_CPPFLAGS) $(CPPFLAGS)) \
    $(call acceptance_tell,CFLAGS,$(CFLAGS) $(ACCEPTANCE_CFLAGS)) \
    $(call acceptance_tell,CXXFLAGS,$(or $(CXXFLAGS),$(CFLAGS)) $(ACCEPTANCE_CFLAGS)) \
    $(call acceptance_tell,LDFLAGS,$(LDFLAGS)) \
    $(call acceptance_tell,LDLIBS,$(ACCEPTANCE_LDLIBS) $(LDLIBS)) \
    $(call acceptance_tell,SOURCES,$(ACCEPTANCE_SOURCES))

# With a device, CC and its flags may be the device's, and the host builds only the features.
acceptance_device_tools = \
    $(call acceptance_tell,CC,$(CC_FOR_BUILD)) $(call acceptance_tell,CFLAGS,$(CFLAGS_FOR_BUILD)) \
    $(foreach name,CXX CPPFLAGS CXXFLAGS LDFLAGS LDLIBS,$(call acceptance_tell,$(name),))

acceptance_device = $(strip $(ACCEPTANCE_DEVICE))
acceptance_on_host = $(if $(acceptance_device),,$(1))

acceptance_makefile = $(firstword $(filter-out $(MAKEFILES),$(MAKEFILE_LIST)))

# For a header that a build meets for the first time. That make runs alone, outside any -j.
acceptance_make_again = MAKELEVEL=$(MAKELEVEL) \
    MAKEFLAGS=$(call acceptance_quote,$(filter-out -j% --jobserver%,$(MAKEFLAGS))) \
    $(MAKE) --no-print-directory -f $(acceptance_makefile)

# Make exports its options and the variables of its command line. Those that steer us stop here.
acceptance_private = MAKEFLAGS MFLAGS MAKELEVEL MAKEOVERRIDES MAKE_TERMOUT MAKE_TERMERR \
    $(filter CC CXX CPPFLAGS CFLAGS CXXFLAGS LDFLAGS LDLIBS CC_FOR_BUILD CFLAGS_FOR_BUILD \
        FEATURES TAGS MUTATE_FLAGS ACCEPTANCE_%,$(acceptance_given))
acceptance_given = $(foreach name,$(sort $(.VARIABLES)),$(if $(filter command,$(origin $(name))),$(name)))

# With exec, a signal that make passes on reaches our command, and not a shell.
acceptance_start = unset $(acceptance_private); \
    export $(acceptance_$(if $(acceptance_device),device,host)_tools) \
    $(call acceptance_tell,FOLDER,$(ACCEPTANCE_BUILD)/acceptance) \
    $(call acceptance_tell,JOBS,$(patsubst -j%,%,$(filter -j%,$(MAKEFLAGS)))) \
    $(call acceptance_tell,MAKE,$(acceptance_make_again)) $(call acceptance_tell,INPUTS,$(acceptance_list_file)) \
    $(if $(acceptance_device),ACCEPTANCE_DEVICE=$(call acceptance_quote,$(ACCEPTANCE_DEVICE))); exec

acceptance_steps_folder = $(ACCEPTANCE_PREFIX)/share/acceptance/steps
acceptance_steps = $(foreach name,$(ACCEPTANCE_STEPS), \
    $(or $(wildcard $(acceptance_steps_folder)/$(name).c), \
        $(error ACCEPTANCE_STEPS: there is no $(acceptance_steps_folder)/$(name).c)))

# The argument is the option that names the code under test.
acceptance_inputs = \
    $(call acceptance_each,--feature,$(ACCEPTANCE_FEATURES)) \
    $(call acceptance_each,--handlers,$(call acceptance_on_host,$(ACCEPTANCE_HANDLERS))) \
    $(call acceptance_each,$(1),$(call acceptance_on_host,$(ACCEPTANCE_SOURCES))) \
    $(call acceptance_each,--handlers,$(call acceptance_on_host,$(acceptance_steps))) \
    $(call acceptance_option,--run-under,$(ACCEPTANCE_RUN_UNDER))

acceptance_tags = $(call acceptance_option,--tags,$(ACCEPTANCE_TAGS))
acceptance_narrowed = $(filter command environment,$(origin FEATURES) $(origin ACCEPTANCE_FEATURES))

acceptance_suite = $(acceptance_start) $(ACCEPTANCE_PREFIX)/libexec/acceptance-suite \
    $(call acceptance_inputs,--handlers) \
    $(call acceptance_each,--scenarios,$(call acceptance_on_host,$(ACCEPTANCE_SCENARIOS))) \
    --build-dir $(ACCEPTANCE_BUILD)/acceptance --generated-dir $(ACCEPTANCE_GENERATED) \
    $(if $(acceptance_narrowed),--narrowed) -- $(acceptance_tags)

acceptance_rerun = make \
    $(if $(findstring $(CURDIR)|,$(realpath $(PWD))|),,-C $(call acceptance_quote,$(CURDIR))) \
    $(addprefix -f ,$(filter-out Makefile makefile GNUmakefile,$(acceptance_makefile))) acceptance \
    $(foreach name,$(filter-out FEATURES TAGS ACCEPTANCE_FEATURES ACCEPTANCE_FLAGS,$(acceptance_given)), \
        $(name)=$(call acceptance_quote,$(value $(name))))

acceptance_command = $(acceptance_suite) \
    --rerun-with $(call acceptance_quote,$(strip $(acceptance_rerun))) $(ACCEPTANCE_FLAGS)

acceptance_mutation = \
    $(if $(strip $(ACCEPTANCE_FEATURES) $(filter --feature%,$(MUTATE_FLAGS))),, \
        $(if $(strip $(ACCEPTANCE_SCENARIOS)),--no-features)) \
    $(call acceptance_each,--depends-on,$(ACCEPTANCE_DEPENDS) $(ACCEPTANCE_FIRMWARE)) \
    $(call acceptance_option,--device,$(ACCEPTANCE_DEVICE)) $(acceptance_tags) $(MUTATE_FLAGS)

acceptance_mutate_command = $(acceptance_start) $(ACCEPTANCE_PREFIX)/bin/gherkin-mutator \
    --dialect full $(call acceptance_inputs,--handlers) \
    --work-dir $(ACCEPTANCE_BUILD)/acceptance-mutation $(1) $(acceptance_mutation)

acceptance_source_command = $(acceptance_start) $(ACCEPTANCE_PREFIX)/bin/source-mutator \
    $(call acceptance_inputs,--code) \
    --work-dir $(ACCEPTANCE_BUILD)/acceptance-source $(1) $(acceptance_mutation)

# What the link takes from the project: files by name, and libraries that -l finds in its folders.
acceptance_comma = ,
acceptance_link_words = $(subst $() -L , -L,$(subst $() -l , -l,$() $(strip $(call acceptance_on_host, \
    $(ACCEPTANCE_HANDLERS) $(ACCEPTANCE_SOURCES) $(ACCEPTANCE_SCENARIOS) \
    $(LDFLAGS) $(ACCEPTANCE_LDLIBS) $(LDLIBS)))))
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
acceptance_not_installed = $(filter-out /usr/% /lib/% /lib64/% /opt/% /nix/% /gnu/% /home/linuxbrew/%,$(1))

# A rule may know a file by its short name, although the link has $(CURDIR) before it.
acceptance_short = $(patsubst $(CURDIR)/%,%,$(1))
acceptance_both_names = $(1) $(wildcard $(call acceptance_short,$(filter $(CURDIR)/%,$(1))))
acceptance_linked := $(call acceptance_both_names,$(call acceptance_files_in,$(acceptance_link_words)))

# A source may be generated, as bison's output is. A name that a rule cannot hold is left out.
acceptance_sources = $(foreach file,$(filter %.c %.cc %.cpp %.cxx %.s %.S,$(acceptance_link_words)), \
    $(if $(strip $(foreach sign,: ; = | %,$(findstring $(sign),$(file)))),,$(filter-out -%,$(file))))

# What the last build read, below the folder that it ran in. One file may have several spellings,
# which a pattern rule must not make at the same time.
acceptance_list_file := $(ACCEPTANCE_BUILD)/acceptance/.build/inputs
acceptance_list := $(if $(wildcard $(acceptance_list_file)),$(shell cat $(acceptance_list_file)))
acceptance_read := $(if $(filter $(firstword $(acceptance_list)),. $(CURDIR)), \
    $(wildcard $(filter-out $(firstword $(acceptance_list)),$(acceptance_list))))
acceptance_in_turn = $(if $(filter-out $(1) ./$(1),$(2)),$(eval $(2): | $(wildcard $(1))))
$(foreach file,$(acceptance_read),$(call acceptance_in_turn,$(call acceptance_short,$(abspath $(file))),$(file)))

.PHONY: $(acceptance_targets)
$(acceptance_targets): $(call acceptance_both_names,$(acceptance_sources)) $(acceptance_linked) \
    $(acceptance_read) $(ACCEPTANCE_FIRMWARE) $(ACCEPTANCE_DEPENDS)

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
acceptance_refuse_stale = stale=; $(foreach library,$(acceptance_doubtful),printf '%s\n' \
    '$(library): error: this Makefile has no rule for it, so it may be stale. Say who makes it:' \
    '    $(library): FORCE ; $$(MAKE) -C $(dir $(library))' '    FORCE:' \
    'or, if it never changes:' '    $(library): ;' >&2; stale=1;) \
    $(foreach late,$(call acceptance_not_installed,$(acceptance_named_late)),printf '%s\n' \
    '$(late): error: it is named below the include of acceptance.mk, so it may be stale' >&2; stale=1;) \
    [ -z "$$stale" ] || exit 1;

# Make reads prerequisites at once, but commands only after the whole Makefile.
acceptance_named_late = $(filter-out $(acceptance_linked) $^ $(addprefix ./,$^), \
    $(call acceptance_files_in,$(acceptance_link_words)))

# They share folders and perhaps ports, so under -j they still run one after the other.
acceptance: | $(filter acceptance-check,$(MAKECMDGOALS))
mutate: | $(filter acceptance-check acceptance,$(MAKECMDGOALS))
probe: | $(filter acceptance-check acceptance mutate,$(MAKECMDGOALS))
mutate-source: | $(filter acceptance-check acceptance mutate probe,$(MAKECMDGOALS))
suggest: | $(filter acceptance-check acceptance mutate probe mutate-source,$(MAKECMDGOALS))

# These go first, so that no report of the last run outlives a prerequisite that fails.
acceptance_withdraw = $(if $(findstring --r,$(2)),$(ACCEPTANCE_PREFIX)/$(1) $(2) >/dev/null 2>&1 || :)
acceptance_first = acceptance-withdraw acceptance-withdraw-values acceptance-withdraw-source
.PHONY: $(acceptance_first)
acceptance-withdraw:
	@$(call acceptance_withdraw,libexec/acceptance-suite --withdraw-reports --,$(ACCEPTANCE_FLAGS))
acceptance-withdraw-values:
	@$(call acceptance_withdraw,bin/gherkin-mutator --discard-reports,$(MUTATE_FLAGS))
acceptance-withdraw-source:
	@$(call acceptance_withdraw,bin/source-mutator --discard-reports,$(MUTATE_FLAGS))

acceptance: acceptance-withdraw
	@$(acceptance_refuse_stale) $(acceptance_command)

acceptance-check:
	@$(acceptance_refuse_stale) $(acceptance_suite) --dry-run \
	    $(if $(acceptance_narrowed)$(acceptance_tags),,--unused)

mutate: acceptance-withdraw-values
	@$(acceptance_refuse_stale) $(call acceptance_mutate_command,)

probe: acceptance-withdraw-values
	@$(acceptance_refuse_stale) $(call acceptance_mutate_command,--probe)

mutate-source: acceptance-withdraw-source
	@$(acceptance_refuse_stale) $(call acceptance_source_command,)

suggest: acceptance-withdraw-source
	@$(acceptance_refuse_stale) $(call acceptance_source_command,--suggest $(ACCEPTANCE_BUILD)/suggested.patch)

.DEFAULT_GOAL := $(acceptance_default_goal)
