/*
 * The trace's table of writers. A writer is free (`owner` is 0), owned (a pid and a tid), or being
 * freed (a tid alone, which nobody judges). Each change is one swap of `owner`.
 *
 * A thread that ends keeps its writers, and so its last records, until the table is crowded. Then
 * each new writer and each new chunk looks at a few others, and frees those that are surely gone.
 * Those of the latest processes to die go last.
 *
 * Nobody can look up a thread of another pid namespace. So such a thread has the kernel mark
 * `end_mark` of its first writer when it ends, and its other writers name that one there.
 *
 * Freeing stores `written`, then `keep_from`, then `owner`. The store of `keep_from` pairs with a
 * recycler's load; without that order the chunks could go before their records were counted. The
 * store of `owner` pairs with the next claimant's swap; without it that could see old numbers.
 */
#ifndef WAKE_RUNTIME_WRITE_WRITERS_H
#define WAKE_RUNTIME_WRITE_WRITERS_H

#include "lib/runtime/state/thread.h"

/* Gives the lane a writer; false if none is to be had. A severe record may use the reserve. */
bool wake_writer_claim(struct wake_runtime *runtime, struct wake_thread *thread,
                       struct wake_lane *lane, bool severe);

/* The records that a lane's writer has published. */
uint64_t wake_writer_records(const struct wake_image *image, uint32_t index);

/* Sets how many units the writer keeps from recycling. */
void wake_writer_pin(struct wake_image *image, struct wake_writer *writer, uint32_t units);

/* Lets go of a lane's chunk and writer, whose records stay until they are recycled. */
void wake_writer_release(struct wake_runtime *runtime, const struct wake_thread *thread,
                         struct wake_lane *lane);

/* Looks at this many writers, if the table is crowded. */
void wake_writers_sweep(struct wake_runtime *runtime, uint32_t tid, uint32_t count);

#endif
