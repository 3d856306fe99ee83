/*
 * What files hold. A file is read only if its stamp differs from the one it had when an earlier run
 * read it. The stamp includes the time of the last status change, which no program can set back.
 */
#ifndef APS_BUILD_CONTENTS_H
#define APS_BUILD_CONTENTS_H

#include <sys/types.h>

#include "base/map.h"
#include "os/digest.h"

struct file {
    const char *path;

    /* What this run saw at its first look. `stamp` is NULL before that, and "" for no such file. */
    const char *stamp;
    bool is_regular, is_old; /* old: last changed before that round began */
    off_t size;
    unsigned seen_in_round;
    bool digested;
    bool is_noted; /* among the toolchain's sources */

    struct aps_digest digest;
    const char *digest_stamp; /* while the file has this one, `digest` is right; or NULL */

    size_t number; /* for writing the record */
};

struct files {
    struct file **items;
    size_t count;
};

struct contents {
    struct aps_arena *arena;
    struct aps_map by_path;
    int64_t began;               /* this round, by the clock of the file system */
    unsigned round;              /* goes up whenever commands are started */
    unsigned oldest_valid_round; /* what was seen before it is looked at again */
    bool learned;                /* a digest that is worth saving */
};

/* Before commands are started. Touches the open file `clock`, to read the file system's time. */
void contents_begin_round(struct contents *contents, int clock);

/* The one entry for this path, which is copied. The file is not looked at yet. */
struct file *contents_file(struct contents *contents, struct aps_span path);

/* Looks once in a run. False if there is no such file. */
bool contents_look(struct contents *contents, struct file *file);

/* Whether the file differs from what that look found. */
bool contents_has_changed(struct contents *contents, struct file *file);

/* After a command that may have written any file. */
void contents_forget_all(struct contents *contents);

/* For a file that this build has just written. */
void contents_forget(struct file *file);

/* Adds the file's path and what it holds. False if it cannot be read. */
bool contents_hash(struct contents *contents, struct file *file, struct aps_hasher *hasher);

/* Whether the commands of this round must have seen the file as it is now. */
bool contents_held_still(struct contents *contents, struct file *file);

/* Both complain on failure. An update leaves alone a file that holds the text already. */
bool contents_write(const char *path, struct aps_span bytes);
bool contents_update(const char *path, const char *text);

#endif
