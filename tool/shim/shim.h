/*
 * Stands in for the calls of POSIX and glibc that the command uses and MinGW lacks, or has only for
 * its code page and its own descriptors. On Windows the build puts it in front of each file of
 * tool/, and supplies the headers that it replaces as empty files.
 *
 * A descriptor is a handle of lib/os, or 0 to 2. Paths are UTF-8, and no byte is translated.
 * Each call does only what the command asks of it.
 */
#ifndef WAKE_TOOL_SHIM_SHIM_H
#define WAKE_TOOL_SHIM_SHIM_H

/* MinGW's own come first, so that the names below leave them alone. */
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>
#include <wchar.h>

#include "tool/shim/descriptors.h"
#include "tool/shim/files.h"
#include "tool/shim/library.h"

#endif
