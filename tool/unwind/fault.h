/* Signals in words. */
#ifndef WAKE_TOOL_UNWIND_FAULT_H
#define WAKE_TOOL_UNWIND_FAULT_H

#include "tool/unwind/process_snapshot.h"

enum { FAULT_TEXT_SIZE = 160 };

/* As "SIGSEGV (signal 11), address not mapped at 0x10". Returns `text`. */
const char *fault_text(const struct fault *fault, char text[FAULT_TEXT_SIZE]);

bool fault_has_address(const struct fault *fault);
/* A pid; 0 unless the signal's code says that a process sent it. */
uint32_t fault_sender(const struct fault *fault);

/* Whether its default action writes a core. */
bool signal_dumps_core(int signal);

#endif
