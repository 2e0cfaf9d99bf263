/*
 * The one place that chooses a system. The headers in lib/os/ are the interface, and the folder of
 * each system implements them. The header of that name holds its types and hot functions.
 * The folder unix holds what linux and posix share, and fallback what posix and windows share.
 * Unless a comment says otherwise, an int result is 0 or a handle, or else a negative errno.
 */
#ifndef WAKE_OS_SYSTEM_H
#define WAKE_OS_SYSTEM_H

#include "wakelog/tier.h"

#if defined _WIN32 && !defined WAKE_TIER_WINDOWS_
#error "on Windows wakelog needs x86-64: elsewhere leave the library out, and use -DWAKE_DISABLE"
#endif

#ifndef WAKE_TIER_WINDOWS_
#include "lib/os/unix.h"
#endif

#ifndef WAKE_TIER_LINUX_
#include "lib/os/searches.h"
#endif

#ifdef WAKE_TIER_LINUX_
#include "lib/os/linux.h"
#elif defined WAKE_TIER_WINDOWS_
#include "lib/os/windows.h"
#else
#include "lib/os/posix.h"
#endif

#endif
