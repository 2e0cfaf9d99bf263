#!/usr/bin/env bats
# No completed record is missing or garbled, whenever and however the writer dies.
load helpers

@test "threads that flood a wrapping trace are killed at random moments" {
    rounds=${WAKELOG_TEST_KILLS:-90}
    WAKELOG_SIZE=128K run -0 "$(program deaths)" kill-often "$rounds"
    ((output > rounds / 10))
}

@test "the same without the cycle counter" {
    WAKELOG_CLOCK=monotonic WAKELOG_SIZE=128K run -0 "$(program deaths)" kill-often 15
}

@test "a writer that recycles chunks is stopped at every instruction" {
    ! sanitized || skip "a sanitizer multiplies the instructions"
    WAKELOG_SIZE=64K run -0 "$(program deaths)" step-through 17000 90
    read -r states lost <<<"$output"
    ((states > 512 && lost > 0)) # more words than a chunk holds
}

@test "a writer is stopped at every instruction of its first records" {
    ! sanitized || skip "a sanitizer multiplies the instructions"
    WAKELOG_SIZE=64K run -0 "$(program deaths)" step-through 0 4
    read -r states lost <<<"$output"
    ((states > 30 && lost == 0))
}

@test "a flood is read while it runs, and from copies made in mid-write" {
    deaths=$(program deaths)
    WAKELOG_SIZE=1M start "$deaths" flood 0 0 >path
    eventually test -s path
    has_wrapped() { wakelog show "$PID" | grep -q lost; }
    eventually has_wrapped
    for _ in 1 2 3 4 5; do
        wakelog show "$PID" >live
        "$deaths" count <live
        cp -f "$(<path)" copy.wake
        wakelog show ./copy.wake >copied
        "$deaths" count <copied
    done
}

@test "a follower that is paused while the trace wraps counts the gap, and nobody waits for it" {
    deaths=$(program deaths)
    WAKELOG_SIZE=128K start "$deaths" flood 0 0 >path
    writer=$PID
    eventually test -s path
    start wakelog show -f "$(<path)" >followed
    eventually test -s followed
    kill -STOP "$PID"
    completed() { od -An -td8 -w64 -v progress | awk '{ sum += $1 } END { printf "%.0f", sum }'; }
    before=$(completed)
    has_moved_on() { (($(completed) > before + 200000)); }
    eventually has_moved_on
    kill -CONT "$PID"
    kill -KILL "$writer"
    wait "$PID"
    read -r shown lost < <("$deaths" count <followed)
    ((lost > 100000 && shown + lost >= $(completed) && shown + lost <= $(completed) + 4))
}

@test "a trace larger than one batch is read whole, in little memory" {
    deaths=$(program deaths)
    WAKELOG_SIZE=128M "$deaths" flood-and-exit 600000
    mv "$WAKELOG_DIR"/*.wake large.wake
    wakelog show ./large.wake | "$deaths" count >counts
    [ "$(<counts)" = "2400000 0" ]
    sanitized || (($(/usr/bin/time -f %M wakelog show ./large.wake 2>&1 >/dev/null) < 48000))
}
