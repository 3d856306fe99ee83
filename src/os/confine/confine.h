/*
 * Confinement keeps a mutant from doing what the unmutated tests did not. docs/confinement.md
 * states the rules.
 *
 * Each worker runs under a seccomp filter, which all its descendants inherit. The filter holds up
 * each call that names a file, a process or an address, until the worker's guard has answered it
 * from our event loop. A guard that is learning lets every call through, and remembers it. One
 * that is not lets through what was learnt, and whatever harms nothing that was there before.
 *
 *   seccomp.c    the filter, and the calls it holds up   files.c     which files may change
 *   calls.c      what each system call means             contacts.c  signals and addresses
 *   paths.c      which file a path leads to              limits.c    memory and disk
 *   guard.c      one worker's trials                     strays.c    removing what mutants made
 *   rules.c      what the rules have in common           stand_ins.c copies for mutants to open
 */
#ifndef APS_OS_CONFINE_CONFINE_H
#define APS_OS_CONFINE_CONFINE_H

#include <sys/types.h>

#include "base/text.h"

struct confinement_settings {
    const char *scratch;   /* the real path of a folder that is this run's alone */
    const char *journal;   /* a file in which to list strays, in case this process is killed */
    uint64_t memory, disk; /* limits in bytes; 0: from what the baselines took */
};

/*
 * Returns NULL and sets `*obstacle` if this system cannot confine. With neither, this process is
 * inside the tests of another run, and is confined by that.
 */
struct confinement *confinement_open(struct aps_arena *arena, struct confinement_settings settings,
                                     const char **obstacle);

/* Once the workers have ended. Takes NULL too. */
void confinement_close(struct confinement *confinement);

/* Removes the strays that a killed run listed in its journal. */
void confinement_clear_journal(const char *journal);

/* A file, a folder or a port that one worker uses and another changes; or NULL. */
const char *confinement_shared(const struct confinement *confinement);

/* Whether the baselines changed anything outside the scratch folder, or used a socket. */
bool confinement_saw_effects(const struct confinement *confinement);

/* A path that a test read, ran or looked for. */
struct input {
    const char *path; /* absolute, and with its links not followed */
    const char *real_path;
    bool was_read;      /* and not only looked for */
    int64_t changed_at; /* as its first use found it; 0 if it was absent */
    bool was_made_by_run;
    const struct known_file *file;
};

struct inputs {
    struct input **items;
    size_t count;
    bool is_incomplete; /* some process could not be watched */
};

/* In the order of their first use. Files that the baselines wrote afresh are none. */
const struct inputs *confinement_inputs(const struct confinement *confinement);

/* If so, a change to it during the run is no sign of an edit. */
bool input_is_changed_by_tests(const struct input *input);

/* One for each worker number. It lives as long as the confinement. */
struct guard *guard_new(struct confinement *confinement);

/*
 * Starts argv[0], which is a path, with these standard streams and in a process group of its own.
 * Returns 0 or an error number.
 */
int guard_launch(struct guard *guard, pid_t *pid, char *const *argv, char *const *environment,
                 const int streams[3]);

/* The descriptor to poll for input, or -1; and the time at which to call guard_serve() anyway. */
int guard_descriptor(const struct guard *guard);
int64_t guard_deadline(const struct guard *guard);
void guard_serve(struct guard *guard, short poll_events);

/* The worker has ended. */
void guard_release(struct guard *guard);

enum guard_mode {
    GUARD_LEARNING,
    GUARD_ENFORCING,
    GUARD_SETTING_UP, /* enforcing, but what is created stays for as long as the worker does */
    GUARD_CLOSING,    /* for after-all hooks: learning, unless a mutant may have misled them */
};

/* The texts last until the next trial begins. */
struct guard_report {
    const char *offence; /* the first, as in "tried to remove data/list.csv"; or NULL */
    const char *hint;    /* how being watched may have made the tests fail; or NULL */
    bool was_disturbed;  /* a signal interrupted a call while it was held up */
};

/* Around each trial. The second removes what a mutant has created. */
void guard_begin(struct guard *guard, enum guard_mode mode);
struct guard_report guard_end(struct guard *guard);

/* Whether the worker only passes jobs on, so that its own memory is no mutant's. */
void guard_spare_worker(struct guard *guard, bool spare);

#endif
