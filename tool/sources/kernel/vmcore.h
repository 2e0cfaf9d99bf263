/* A dump of a machine's memory. */
#ifndef WAKE_TOOL_SOURCES_KERNEL_VMCORE_H
#define WAKE_TOOL_SOURCES_KERNEL_VMCORE_H

#include <stdbool.h>
#include <stddef.h>

/* Tells it from the core of a process, which is an ELF file of the same type. */
bool vmcore_recognise(const unsigned char *head, size_t length);

#endif
