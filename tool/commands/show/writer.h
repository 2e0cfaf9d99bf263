/*
 * Writes to standard output. That costs about as much as rendering, so a thread does it meanwhile.
 */
#ifndef WAKE_TOOL_COMMANDS_SHOW_WRITER_H
#define WAKE_TOOL_COMMANDS_SHOW_WRITER_H

#include "lib/base/buffer.h"

/* All zero is ready for use. */
struct writer {
    int error; /* of the write that failed, as far as is known yet; nothing is written after it */
    bool chose_thread;
    struct writer_thread *thread; /* NULL where there is none, or it would not help */
};

/* Each of these two leaves `bytes` empty. This one may return before they are written. */
void writer_send(struct writer *writer, struct wake_buffer *bytes);
/* Returns when all is written. Detects a reader that has left, even with nothing to write. */
void writer_flush(struct writer *writer, struct wake_buffer *bytes);

/* After a last flush. */
void writer_free(struct writer *writer);

#endif
