#!/usr/bin/env bats
# Exits, threads, loss, signal handlers and time.
load helpers

@test "constructors, atexit, destructors and a thread that runs through exit all trace" {
    run -7 "$(program lifetimes)" exit
    [ "$(wakelog show --bare --match 'level info' | xargs)" = "constructor atexit destructor" ]
    [ "$(state_of "$WAKELOG_DIR"/*.wake)" = exited ]
}

@test "10,000 short threads, also tracing from a key destructor, lose nothing and leak nothing" {
    run -0 "$(program lifetimes)" short-threads
    sanitized || ((output < 128))
    wakelog show --bare >messages
    [ "$(grep -c '^brief' messages) $(grep -c '^ending' messages)" = "10000 10000" ]
}

@test "each of 1,000 live threads keeps its last record through a flood" {
    run -137 "$(program lifetimes)" live-threads 1000
    [ "$(wakelog show --bare --match 'format staying' | sort -u | wc -l)" = 1000 ]
    [ "$(wakelog show --bare -n 1)" = "flood 999999" ]
}

@test "where threads outnumber chunks, what is dropped is counted" {
    WAKELOG_SIZE=64K run -137 "$(program lifetimes)" live-threads 40
    [ "$(calls_in lifetimes)" = 1000041 ]
}

@test "an error and a quiet thread's line outlast a flood, and shown and lost add up" {
    WAKELOG_SIZE=64K "$(program lifetimes)" bury
    wakelog show --bare >messages
    grep -qx 'the error' messages
    grep -qx 'quiet line' messages
    [ "$(calls_in lifetimes)" = 1000004 ]
}

@test "errno is kept across first calls and new chunks" {
    WAKELOG_SIZE=1M "$(program lifetimes)" errno
    [ "$(wakelog show --bare | grep ^text | sort -u)" = "text Numerical argument out of domain" ]
}

@test "a fast timer's handler traces in the middle of records" {
    WAKELOG_SIZE=128M run -0 "$(program interrupts)" fast-timer
    wakelog show interrupts >shown
    [ "$("$(program deaths)" count <shown)" = "$output 0" ]
}

@test "a thread's first trace is in a signal handler" {
    run -0 "$(program interrupts)" first-in-handler
    wakelog show interrupts >shown
    [ "$("$(program deaths)" count <shown)" = "100 0" ]
}

@test "a thread goes on recording after handlers have jumped out of its records" {
    ! sanitized thread || skip "ThreadSanitizer cannot jump out of its own atomics"
    "$(program interrupts)" jump-out
    wakelog show interrupts >shown
    "$(program deaths)" count <shown
    [ "$(wakelog show --bare -n 1 interrupts)" = "n 1 0 0" ]
}

@test "a counter handed back and forth under a mutex reads in sequence, and time never goes back" {
    "$(program stamps)" hand-over
    wakelog show --bare | cmp - <(seq 100000)
    wakelog show | grep -v '^--' | cut -d' ' -f1 | sort -c
}
