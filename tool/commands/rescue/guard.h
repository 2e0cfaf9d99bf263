/*
 * Root's service. systemd removes a service's files from /dev/shm as soon as it has stopped, and
 * runs nothing of ours in between. So this holds each such trace open, and rescues the deaths among
 * them when their folder has gone. When it is stopped itself, it rescues those of every user.
 *
 * It reads no trace: a child does that, with the rights of the trace's owner.
 */
#ifndef WAKE_TOOL_COMMANDS_RESCUE_GUARD_H
#define WAKE_TOOL_COMMANDS_RESCUE_GUARD_H

#include <stdint.h>

#include "tool/base/report.h"

enum status guard_deaths(uint64_t room);

#endif
