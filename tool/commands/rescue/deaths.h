/* Copies the runs that died into the working folder, and keeps that within its room. */
#ifndef WAKE_TOOL_COMMANDS_RESCUE_DEATHS_H
#define WAKE_TOOL_COMMANDS_RESCUE_DEATHS_H

#include "tool/targets/resolve.h"

/* WAKELOG_DIR_SIZE. Reports a bad one. */
enum status rescue_room(uint64_t *room);
/* Both add traces as whole runs. The second takes those of the user's folder. */
void rescue_add_descriptor(struct targets *traces, int fd);
void rescue_add_own_folder(struct targets *traces);
bool has_deaths(const struct targets *traces);
enum status rescue_deaths(const struct targets *traces, uint64_t room);

#endif
