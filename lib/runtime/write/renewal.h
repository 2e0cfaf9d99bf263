/* Every 20 ms a lane's context runs out. The whole slow path for that would make a burst's tail. */
#ifndef WAKE_RUNTIME_WRITE_RENEWAL_H
#define WAKE_RUNTIME_WRITE_RENEWAL_H

#include <stdbool.h>
#include <stddef.h>

/*
 * Renews and writes the main lane's context, if that is all that it lacks for a record of so many
 * words. It does so only once for each record, so a caller that then starts again cannot loop.
 * Keeps errno.
 */
bool wake_renew_main_lane(size_t words);

#endif
