/* Temporary files that have no name, and so go when they are closed. */
#ifndef WAKE_TOOL_SYSTEM_SCRATCH_H
#define WAKE_TOOL_SYSTEM_SCRATCH_H

/* TMPDIR, or else /var/tmp, or /tmp if that cannot be written. */
const char *scratch_folder(void);
/* A descriptor to read and write, or -1 and errno. `reader`, unless NULL, gets a read-only one. */
int scratch_open(int *reader);

#endif
