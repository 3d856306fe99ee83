/*
 * Read before every source file. Linux's C libraries hide POSIX unless it is asked for. On macOS
 * and the BSDs it is there already, and asking for it hides other calls, such as flock().
 */
#ifndef APS_BASE_SYSTEM_H
#define APS_BASE_SYSTEM_H

#if !defined __APPLE__ && !defined __FreeBSD__ && !defined __NetBSD__ && !defined __OpenBSD__
#ifndef _XOPEN_SOURCE
#define _XOPEN_SOURCE 700
#endif
#ifndef _DEFAULT_SOURCE
#define _DEFAULT_SOURCE 1
#endif
#endif

#endif
