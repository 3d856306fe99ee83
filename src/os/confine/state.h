/* What the files of this folder share. */
#ifndef APS_OS_CONFINE_STATE_H
#define APS_OS_CONFINE_STATE_H

#include "base/map.h"
#include "os/confine/confine.h"
#include "os/confine/paths.h"
#include "os/confine/seccomp.h"

/* Something that workers might have in common. Each member is NULL, one guard, or several. */
struct users {
    const struct guard *reader, *writer;
    bool has_readers, has_writers; /* more than one */
};

/* All that the run has learnt about one real path. */
struct known_file {
    const char *path;
    unsigned attempts;  /* the kinds of change that baselines asked for */
    int64_t changed_at; /* before the first of those; 0 if it was absent */
    bool may_change;    /* one of them did change it */
    struct stand_in *stand_in;
    bool is_made;   /* by this run */
    bool stays;     /* the baselines leave it there */
    bool is_output; /* a baseline wrote it afresh before anything read it */
    bool was_read;
    struct users users; /* for a folder, of its list of names */
};

struct known_files {
    struct known_file **items;
    size_t count;
};

struct confinement {
    struct aps_arena arena;
    struct confinement_settings settings;
    struct call_filter *filter;
    const char *project; /* the working directory */
    APS_LIST(struct guard *) guards;
    int64_t began; /* by the clock of the file system */

    struct aps_map files;                    /* of struct known_file */
    struct known_files learnt;               /* that baselines tried to change */
    size_t settled;                          /* how many of those have been looked at since */
    struct aps_map permits, channels;        /* for signals and addresses; of struct users */
    uint64_t baseline_memory, baseline_disk; /* the most that was seen */
    uint64_t baseline_processes;
    const char *shared;
    size_t stand_in_count;

    struct inputs inputs;
    struct aps_map inputs_by_path;
    int journal;
    size_t journalled; /* strays that have not been removed yet */
};

/* A file that a mutant has created, or has moved there from `origin`. */
struct stray {
    struct known_file *file;
    const char *origin;
    pid_t creator;
    bool outlives_trial;
};

/* The disk that one trial has taken. */
struct disk_use {
    struct aps_strings paths;         /* that it wrote to */
    struct aps_map paths_seen, sizes; /* `sizes` has what each inode took at first */
};

struct guard {
    struct confinement *confinement;
    struct listener listener;
    pid_t worker;
    bool spares_worker;
    enum guard_mode mode;
    bool has_run_mutants; /* this worker */
    const char *stand_in; /* for the file that the present call opens, or NULL */

    struct aps_arena stray_arena;
    APS_LIST(struct stray) strays;

    /* These start afresh for each trial. */
    struct aps_arena arena;
    struct guard_report report;
    struct disk_use disk;
    struct known_files stand_ins; /* that it has opened */
    int64_t next_sample;
    bool is_over_disk;
};

/* rules.c. This keeps the first offence, and returns an error number for the call. */
int refuse(struct guard *guard, const char *format, ...) APS_PRINTF(2, 3);
bool is_learning(const struct guard *guard);
void note_use(const struct guard *guard, struct users *users, const char *name, bool reads,
              bool writes);
const char *shown_path(const struct guard *guard, const char *path);

/* Each of the judge_ functions returns 0 if the call may go ahead, or else an error number. */

/* files.c */
int judge_file_call(struct guard *guard, struct aps_arena *arena, const struct call *call);
bool is_made_by_run(const struct confinement *confinement, const struct place *place);
void settle_learnt_files(struct confinement *confinement);

/* contacts.c */
int judge_signal(struct guard *guard, struct aps_arena *arena, const struct call *call);
int judge_addresses(struct guard *guard, struct aps_arena *arena, const struct call *call);
void note_channel(struct guard *guard, const char *name);

/* limits.c */
void note_writing(struct guard *guard, const struct place *place);
void note_removal(struct guard *guard, const struct place *place);
int judge_reservation(struct guard *guard, const struct call *call);
void sample_usage(struct guard *guard);

/* stand_ins.c */
int open_stand_in(struct guard *guard, struct known_file *file, const struct place *place);
void check_stand_ins(struct guard *guard);

/* strays.c */
void add_stray(struct guard *guard, struct known_file *file, const char *origin, pid_t thread);
const char *origin_of(const struct guard *guard, const char *path);
void remove_strays(struct guard *guard, bool worker_has_ended);
void touch_journal(const struct confinement *confinement);

#endif
