/*
 * The trace's table of writers. A thread that ends keeps its writer, and so its last words, until
 * the table grows crowded. Then writers that are surely gone are handed on or freed, except those
 * of the latest processes to die.
 */
#ifndef WAKE_RUNTIME_WRITE_WRITERS_H
#define WAKE_RUNTIME_WRITE_WRITERS_H

#include "lib/runtime/state/thread.h"

/* Gives the lane a writer; false if all are in use. */
bool wake_writer_claim(struct wake_runtime *runtime, struct wake_lane *lane, uint32_t tid);

/* Sets the lane from what its writer has published, to go on in that chunk if it is of this kind.
 */
void wake_writer_resume(struct wake_runtime *runtime, struct wake_lane *lane, bool severe);

/* Looks at one writer if the table is crowded. */
void wake_writers_sweep(struct wake_runtime *runtime, uint32_t tid);
/* Frees every writer that is gone, however it ended. */
void wake_writers_purge(struct wake_runtime *runtime, uint32_t tid);

/* The chunks that the pool has, or can still grow to. */
uint32_t wake_pool_capacity(const struct wake_image *image);

#endif
