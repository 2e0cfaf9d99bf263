/*
 * The one place that chooses a system. The headers in lib/os/ are the interface, and the folder of
 * each system implements them. The header of that name holds its types and hot functions.
 * The folder unix holds what linux and posix share.
 * Unless a comment says otherwise, an int result is 0 or a handle, or else a negative errno.
 */
#ifndef WAKE_OS_SYSTEM_H
#define WAKE_OS_SYSTEM_H

#include "wakelog/tier.h"

#include "lib/os/unix.h"

#ifdef WAKE_TIER_LINUX_
#include "lib/os/linux.h"
#else
#include "lib/os/posix.h"
#endif

#endif
