/*
 * The one place that chooses a system. The headers in lib/os/ are the interface, and the folder of
 * each system implements them. The header of that name holds its types and hot functions.
 * Unless a comment says otherwise, an int result is 0 or a handle, or else a negative errno.
 */
#ifndef WAKE_OS_SYSTEM_H
#define WAKE_OS_SYSTEM_H

#ifdef __linux__
#include "lib/os/linux.h"
#else
#error "lib/os has no folder for this system"
#endif

#endif
