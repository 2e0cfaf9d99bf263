/* The files in /proc/wakelog, which are root's alone. */
#ifndef WAKE_KERNEL_FILES_H
#define WAKE_KERNEL_FILES_H

/* Call files_stop also if this fails. */
int files_start(void);
void files_stop(void);

#endif
