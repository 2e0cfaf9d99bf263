/* What Windows lacks: forks, set-id programs, signals, syslog and the journal. */
#include <errno.h>

#include "lib/os/callback.h"
#include "lib/os/channel.h"
#include "lib/os/process.h"
#include "lib/os/signal_stack.h"
#include "lib/os/streams.h"
#include "lib/os/thread_end.h"

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wunused-parameter"

void wake_run_around_forks(void (*before)(void), void (*in_parent)(void), void (*in_child)(void))
{
}

uint32_t wake_own_session(void)
{
    return 0;
}

bool wake_process_is_set_id(void)
{
    return false;
}

bool wake_was_started_by_loader(void)
{
    return false;
}

bool wake_libc_has_started(void)
{
    return true;
}

void wake_streams_prepare(void)
{
}

void wake_end_marks_prepare(void)
{
}

bool wake_may_be_on_signal_stack(void)
{
    return false;
}

int wake_channel_connect(struct wake_channel *channel, const char *path)
{
    return -ENOTSUP;
}

int wake_channel_send(struct wake_channel *channel, const char *path, struct wake_write_turn *turn,
                      uint32_t tid, char *message, size_t length)
{
    return -ENOTSUP;
}

void wake_run_callback(void (*function)(void *), void (*on_escape)(void *), void *argument)
{
    function(argument);
}

bool wake_sees_callbacks_leave(void)
{
    return false;
}

#pragma GCC diagnostic pop
