/*
 * The trace's table of writers. A writer is free (`owner` is 0), owned (a pid and a tid), or
 * changing hands (a tid alone, which nobody judges). Each change is one swap of `owner`.
 *
 * A thread that ends keeps its writer, and so its last records, until the table is crowded. Then a
 * writer that is surely gone is handed on or freed. Those of the latest processes to die go last.
 *
 * Freeing stores `written`, then `keep_from`, then `owner`. The store of `keep_from` pairs with a
 * recycler's load; without that order the chunks could go before their records were counted. The
 * store of `owner` pairs with the next claimant's swap; without it that could see old numbers.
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
