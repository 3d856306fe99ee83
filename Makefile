# Works alone; configure is optional, and only writes build/config.mk.
# CFLAGS, CPPFLAGS and LDFLAGS are the user's. BUILD=build/NAME keeps a second build apart.

.DELETE_ON_ERROR:
.SUFFIXES:
.PHONY: all deps install uninstall dist deb clean FORCE
all:

-include build/config.mk

BUILD ?= build
PREFIX ?= /usr/local
libdir ?= $(PREFIX)/lib
PKG_CONFIG ?= pkg-config
CFLAGS ?= -O2 -g

VERSION := $(shell awk -F '[][]' '/^AC_INIT/ { print $$4 }' configure.ac)

# configure.ac and docs/install.md name the same versions.
LEAST_CJSON = 1.7.15
LEAST_PCRE2 = 10.30
LEAST_CHECK = 0.15.2
LEAST_NETTLE = 3.4
LEAST_SECCOMP = 2.5.0
REQUIRES = libcjson >= $(LEAST_CJSON), libpcre2-8 >= $(LEAST_PCRE2), check >= $(LEAST_CHECK)

BUILD_NEEDS = command:$(firstword $(CC)):build-essential command:$(PKG_CONFIG):pkg-config \
    library:libcjson@$(LEAST_CJSON):libcjson-dev library:libpcre2-8@$(LEAST_PCRE2):libpcre2-dev \
    library:check@$(LEAST_CHECK):check library:nettle@$(LEAST_NETTLE):nettle-dev \
    $(if $(LINUX),library:libseccomp@$(LEAST_SECCOMP):libseccomp-dev)
OPTIONAL_NEEDS = $(if $(LIBCLANG),,library:libclang:libclang-dev)
TEST_NEEDS = command:python3:python3 command:c++:build-essential

# Asked for on first use, since 'make deps' may install them in this same run. Check goes last.
once = $(eval $(1) := $$(shell $(2)))$($(1))
PACKAGES = libcjson libpcre2-8 check
PACKAGE_CFLAGS = $(call once,PACKAGE_CFLAGS,$(PKG_CONFIG) --cflags $(PACKAGES) 2>/dev/null)
PACKAGE_LIBS = $(call once,PACKAGE_LIBS,$(PKG_CONFIG) --libs $(PACKAGES) 2>/dev/null)

# What only our commands link. A user's test program needs none of it.
SYSTEM = $(call once,SYSTEM,$(CC) -dumpmachine 2>/dev/null || uname -s | tr A-Z a-z)
LINUX = $(findstring linux,$(SYSTEM))
COMMAND_PACKAGES = nettle $(if $(LINUX),libseccomp)
COMMAND_CFLAGS = $(call once,COMMAND_CFLAGS,$(PKG_CONFIG) --cflags $(COMMAND_PACKAGES) 2>/dev/null)
COMMAND_LIBS = $(call once,COMMAND_LIBS,$(PKG_CONFIG) --libs $(COMMAND_PACKAGES) 2>/dev/null)

# The prefix of libclang, or empty to build without it. It is slow to load, so only one command links it.
LIBCLANG ?= $(call once,LIBCLANG,src/tools/libclang.sh $(CC))
LIBCLANG_CFLAGS = $(addprefix -isystem ,$(filter-out /usr/include,$(LIBCLANG:%=%/include)))
LIBCLANG_LIBS = $(if $(LIBCLANG),-L$(LIBCLANG)/lib -Xlinker -rpath -Xlinker $(LIBCLANG)/lib -lclang)

# Shows each of gmock's mocks to runtime/adapters. It does nothing to a program without gmock.
GMOCK_WRAP = -Wl,--wrap=_ZN7testing8internal25UntypedFunctionMockerBase13RegisterOwnerEPKv
RUNTIME_LDFLAGS = $(if $(LINUX),$(GMOCK_WRAP))

WARNINGS = -Wall -Wextra -Wpedantic -Wshadow -Wstrict-prototypes -Wmissing-prototypes $(if $(WERROR),-Werror)
SOURCE_FLAGS = -std=c11 -include src/base/system.h $(WARNINGS) \
    -iquote src -iquote . -iquote $(BUILD)/obj -Iruntime/include -Iruntime/adapters $(PACKAGE_CFLAGS) $(COMMAND_CFLAGS)
COMPILE = $(CC) $(SOURCE_FLAGS) -fPIC $(CPPFLAGS) $(CFLAGS) -fno-lto
LINK = $(CC) $(CFLAGS) $(LDFLAGS)

objects_of = $(patsubst %.c,$(BUILD)/obj/%.o,$(1))

COMMANDS = $(filter-out acceptance-suite,$(patsubst src/cli/%.c,%,$(wildcard src/cli/*-*.c)))
RUNTIME_ROOMS = core match process execute program format device
RUNTIME_OWN = $(wildcard runtime/*.c $(RUNTIME_ROOMS:%=runtime/%/*.c))
ADAPTERS = $(wildcard runtime/adapters/*.c)
RUNTIME_SOURCES = $(filter-out src/os/digest.c src/os/pool.c src/os/installation.c, \
    $(wildcard src/base/*.c src/os/*.c src/ir/*.c src/protocol/*.c)) \
    $(RUNTIME_OWN)
MAIN_SOURCES = $(COMMANDS:%=src/cli/%.c) src/cli/acceptance-suite.c
SHARED_SOURCES = $(filter-out $(MAIN_SOURCES),$(wildcard src/*/*.c src/*/*/*.c)) $(RUNTIME_OWN)
EMBEDDED = $(wildcard templates/*.c.in) templates/report.html $(wildcard templates/scaffold/*) \
    runtime/source/mutants.h
INTERNALS = $(BUILD)/obj/libinternals.a

# $(BUILD) is laid out as a prefix, so everything works before it is installed.
PROGRAMS = $(COMMANDS:%=bin/%) libexec/acceptance-suite
DATA = $(addprefix include/,$(notdir $(wildcard runtime/include/* runtime/adapters/acceptance_*.h))) \
    $(patsubst runtime/%,share/acceptance/%,$(wildcard runtime/steps/*.c)) \
    lib/libacceptance.a lib/libacceptance_main.a \
    lib/pkgconfig/acceptance.pc share/acceptance/acceptance.mk \
    share/acceptance/acceptance_device.c share/acceptance/asserts/assert.h \
    $(patsubst templates/cmake/%,lib/cmake/Acceptance/%,$(wildcard templates/cmake/*)) \
    $(COMMANDS:%=share/man/man1/%.1) \
    $(patsubst docs/%,share/doc/acceptance-pipeline/%,$(wildcard docs/*))

LIBRARIES_LINK = libexec/acceptance-libraries

all: $(addprefix $(BUILD)/,$(PROGRAMS) $(DATA) $(LIBRARIES_LINK))

deps:
	@PKG_CONFIG='$(PKG_CONFIG)' src/tools/deps.sh install $(BUILD_NEEDS) $(OPTIONAL_NEEDS) $(TEST_NEEDS)

# Rewritten only when it changes, and then everything is rebuilt.
$(BUILD)/obj/config.h: FORCE | $(filter deps clean,$(MAKECMDGOALS))
	@PKG_CONFIG='$(PKG_CONFIG)' src/tools/deps.sh check $(BUILD_NEEDS)
	@mkdir -p $(@D)
	@printf '%s\n' '#define APS_VERSION "$(VERSION)"' \
	    '#define APS_RUNTIME_CFLAGS "$(subst \,\\,$(strip $(PACKAGE_CFLAGS)))"' \
	    '#define APS_RUNTIME_LIBS "$(subst \,\\,$(strip $(RUNTIME_LDFLAGS) $(PACKAGE_LIBS)))"' \
	    '#define APS_HAVE_LIBCLANG $(if $(LIBCLANG),1,0)' '#define APS_LIBCLANG_PREFIX "$(LIBCLANG)"' \
	    "/* flags: $$(echo $(call acceptance_quote,$(COMPILE) $(LINK)) | cksum) */" >$@.$$$$ && \
	if cmp -s $@.$$$$ $@; then rm $@.$$$$; else mv $@.$$$$ $@; fi

$(BUILD)/obj/src/source/%.o: private SOURCE_FLAGS += $(LIBCLANG_CFLAGS)
# C++ exceptions pass through the runtime. Elsewhere the flag could only add a need for libgcc_s.
$(BUILD)/obj/runtime/%.o: private SOURCE_FLAGS += -fexceptions
$(BUILD)/obj/%.o: %.c $(BUILD)/obj/config.h
	@mkdir -p $(@D)
	$(call quiet,CC,$<)$(COMPILE) -MMD -MP -c $< -o $@

$(BUILD)/obj/templates.o: $(EMBEDDED) src/tools/embed.sh src/generate/templates.h $(BUILD)/obj/config.h
	@src/tools/embed.sh $(EMBEDDED) >$(@:.o=.c)
	$(call quiet,CC,templates)$(COMPILE) -c $(@:.o=.c) -o $@

# It is linked once for each mutation, and as one object without debug data that takes a sixth less.
$(BUILD)/obj/runtime.o: $(call objects_of,$(RUNTIME_SOURCES))
$(BUILD)/obj/adapters.o: $(call objects_of,$(ADAPTERS))
$(BUILD)/obj/runtime.o $(BUILD)/obj/adapters.o:
	$(call quiet,LD,$@)$(CC) $(filter -m%,$(CFLAGS)) -r -nostdlib -Wl,-S $^ -o $@

$(BUILD)/lib/libacceptance.a: $(BUILD)/obj/runtime.o $(call objects_of,$(wildcard runtime/entry/*.c))
$(BUILD)/lib/libacceptance_main.a: $(call objects_of,$(wildcard runtime/main/*.c)) $(BUILD)/obj/adapters.o
$(INTERNALS): $(call objects_of,$(SHARED_SOURCES)) $(BUILD)/obj/templates.o

# 'q' appends, where 'r' would take two members of one name for the same.
$(BUILD)/%.a:
	@mkdir -p $(@D) && rm -f $@
	$(call quiet,AR,$@)$(AR) qcs $@ $^

$(COMMANDS:%=$(BUILD)/bin/%): $(BUILD)/bin/%: $(BUILD)/obj/src/cli/%.o $(INTERNALS)
	$(link)

$(BUILD)/bin/source-mutator-cc: private OWN_LIBS = $(LIBCLANG_LIBS)

$(BUILD)/libexec/acceptance-suite: $(BUILD)/obj/src/cli/acceptance-suite.o $(INTERNALS)
	$(link)

$(BUILD)/$(LIBRARIES_LINK): | $(BUILD)/lib/libacceptance.a
	@mkdir -p $(@D) && ln -sfn ../lib $@

$(BUILD)/include/%: runtime/include/%
	$(copy)

$(BUILD)/include/%: runtime/adapters/%
	$(copy)

$(BUILD)/share/acceptance/%: templates/%
	$(copy)

$(BUILD)/share/acceptance/steps/%: runtime/steps/%
	$(copy)

# What a device compiles: its side of the link, and the same core as on the host.
DEVICE_SOURCES = $(sort $(wildcard runtime/device/target/*.c)) $(sort $(wildcard runtime/core/*.c))
$(BUILD)/share/acceptance/acceptance_device.c: src/tools/amalgamate.sh $(DEVICE_SOURCES) \
    $(wildcard runtime/core/*.h runtime/device/*.h runtime/device/target/*.h)
	@mkdir -p $(@D) && $< $(DEVICE_SOURCES) >$@

$(BUILD)/lib/cmake/Acceptance/%: templates/cmake/% configure.ac Makefile
	$(fill_in)

$(BUILD)/lib/pkgconfig/%: templates/%.in configure.ac Makefile
	$(fill_in)

$(BUILD)/share/doc/acceptance-pipeline/%: docs/%
	$(copy)

$(BUILD)/share/man/man1/%.1: $(wildcard src/cli/*) src/tools/helptext.sh src/tools/manpage.sh \
    $(BUILD)/obj/config.h
	@mkdir -p $(@D) && $(COMPILE) -E $$(grep -l '"Usage: $* ' src/cli/*.c) | \
	    src/tools/manpage.sh $* $(VERSION) >$@

# V=1 shows whole commands. The short form goes to stderr, to keep stdout for reports.
silent := $(findstring s,$(firstword -$(MAKEFLAGS)))
quiet = $(if $(V)$(silent),,@echo '  $(1) $(2)' >&2; )
copy = @mkdir -p $(@D) && cp $< $@
fill_in = @mkdir -p $(@D) && sed -e 's/@VERSION@/$(VERSION)/; s/@REQUIRES@/$(REQUIRES)/' \
    -e 's/@LDFLAGS@/$(RUNTIME_LDFLAGS)/' $< >$@
link = $(call quiet,LD,$@)mkdir -p $(@D) && $(LINK) $^ $(OWN_LIBS) $(COMMAND_LIBS) $(PACKAGE_LIBS) -o $@

ROOT = $(call acceptance_quote,$(DESTDIR)$(PREFIX))

# libdir as a path from the prefix, such as lib/x86_64-linux-gnu, and the way back.
LIB = $(if $(findstring |$(PREFIX:/=)/,|$(libdir)),$(patsubst %/,%,$(subst |$(PREFIX:/=)/,,|$(libdir))), \
    $(error libdir must lie below PREFIX))
FROM_LIB = $(subst $() ,/,$(patsubst %,..,$(subst /, ,$(LIB))))
INSTALLED = $(patsubst lib/%,$(LIB)/%,$(1))

install: all
	@set -e; for pair in $(foreach file,$(PROGRAMS) $(DATA),$(file):$(call INSTALLED,$(file))); do \
	    file=$${pair#*:}; \
	    case $$file in bin/* | libexec/*) mode=755 ;; *) mode=644 ;; esac; \
	    (umask 022 && mkdir -p $(ROOT)/"$${file%/*}"); \
	    install -m $$mode $(BUILD)/$${pair%:*} $(ROOT)/$$file; \
	done
	@ln -sfn ../$(LIB) $(ROOT)/$(LIBRARIES_LINK)
	@{ printf 'prefix=%s\n' $(call acceptance_quote,$(PREFIX)) | sed 's/ /\\ /g'; \
	    sed '1d; /^libdir=/s,lib$$,$(LIB),' $(BUILD)/lib/pkgconfig/acceptance.pc; \
	} >$(ROOT)/$(LIB)/pkgconfig/acceptance.pc
	@sed '/get_filename_component(prefix /s,\.\.",$(FROM_LIB)",' \
	    $(BUILD)/lib/cmake/Acceptance/AcceptanceConfig.cmake >$(ROOT)/$(LIB)/cmake/Acceptance/AcceptanceConfig.cmake
	@echo Installed in $(ROOT)

uninstall:
	@for file in $(call INSTALLED,$(PROGRAMS) $(DATA) $(LIBRARIES_LINK)); do rm -f $(ROOT)/$$file; done
	@for folder in $(LIB)/cmake/Acceptance share/acceptance/steps share/acceptance/asserts \
	    share/acceptance share/doc/acceptance-pipeline; do \
	    rmdir $(ROOT)/$$folder 2>/dev/null || true; \
	done

deb: all
	@rm -rf $(BUILD)/deb
	@$(MAKE) -s install DESTDIR=$(BUILD)/deb/debian/tmp PREFIX=/usr \
	    libdir=/usr/lib/$$(dpkg-architecture -qDEB_HOST_MULTIARCH) >/dev/null
	@src/tools/deb.sh $(BUILD) $(VERSION) \
	    'libcjson-dev (>= $(LEAST_CJSON)), libpcre2-dev (>= $(LEAST_PCRE2)), check (>= $(LEAST_CHECK))'

DISTRIBUTED = .clang-format .clang-tidy .gitignore LICENSE Makefile README.md configure.ac \
    $(wildcard acceptance/*.sh) docs examples features runtime src step_handlers \
    templates tests

dist:
	@mkdir -p $(BUILD)
	tar --sort=name --owner=0 --group=0 --exclude=__pycache__ --exclude='examples/*/build' \
	    --transform='s,^,acceptance-pipeline-$(VERSION)/,' \
	    -czf $(BUILD)/acceptance-pipeline-$(VERSION).tar.gz $(DISTRIBUTED) build/.gitkeep

clean:
	rm -rf $(filter-out build/config.mk,$(wildcard $(BUILD)/*)) acceptance/generated

# The pipeline's own suite, through the fragment that every project uses.
ACCEPTANCE_PREFIX = $(BUILD)
ACCEPTANCE_BUILD = $(BUILD)
ACCEPTANCE_GENERATED = acceptance/generated
ACCEPTANCE_STEPS = command
ACCEPTANCE_DEPENDS = $(COMMANDS:%=$(BUILD)/bin/%)
ACCEPTANCE_CPPFLAGS = $(if $(filter-out build,$(BUILD)),-DCOMMAND_FOLDER=$(BUILD)/bin)
include templates/acceptance.mk
$(acceptance_targets) $(acceptance_first): all

# For the scripts in acceptance/.
.PHONY: print-acceptance-command print-mutate-command
print-acceptance-command:
	@printf '%s\n' $(call acceptance_quote,$(acceptance_command))
print-mutate-command:
	@printf '%s\n' $(call acceptance_quote,$(call acceptance_mutate_command,))

include tests/tests.mk

-include $(wildcard $(BUILD)/obj/*/*.d $(BUILD)/obj/*/*/*.d $(BUILD)/obj/*/*/*/*.d)
