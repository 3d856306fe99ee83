/*
 * Handlers that run on a device. The test program first starts the device to ask what it has
 * registered (entries.c). That makes an ordinary registry, in which every body is a proxy.
 *
 * Each execution then starts the device afresh (proxy.c). A proxy tells it to run the real body,
 * and answers its requests just as those of a handler on the host are answered. So matching, hooks,
 * the log and the verdicts are the same code in both cases.
 *
 * target/ is the other side. With the core, it makes the one source file that is installed.
 */
#ifndef APS_RUNTIME_DEVICE_DEVICE_H
#define APS_RUNTIME_DEVICE_DEVICE_H

#include <acceptance.h>

#include "base/memory.h"

#define APS_DEVICE_VARIABLE "ACCEPTANCE_DEVICE"

struct aps_device {
    const char *command;
    const struct aps_entry_ *entries; /* the newest first */
    uint64_t fingerprint;
};

/* Fills in the rest from `command`. Returns NULL, or a fault with what the device had printed. */
const char *aps_fetch_entries(struct aps_device *device, struct aps_arena *arena, int64_t limit);

/* Both are called as handlers are. The device is stopped by the execution's last cleanup. */
void aps_start_device(aps_step *step);
void aps_run_on_device(aps_step *step);

#endif
