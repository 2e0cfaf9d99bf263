#!/usr/bin/env bats
# What postmortem tells beyond the stacks: live processes, locks, registers and advice.
load helpers
load crasher

setup_file() { build_crasher; }

all_asleep() { ! grep -q '^State:.[^SD]' "/proc/$PID"/task/*/status; }

# wait_in KIND COUNT: starts tests/programs/waiters.c, which echoes what is written to ./input.
wait_in() {
    rm -f out input
    mkfifo input
    start sh -c "exec '$(program waiters)' $1 $2 <>input >out"
    eventually grep -q waiting out
    eventually all_asleep
    [[ $(wakelog postmortem "$PID") != *"ptrace is not permitted"* ]] || skip "ptrace is not permitted"
}

still_runs() {
    echo "$1" >input
    eventually grep -q "$1" out
    grep -q '^TracerPid:.0' "/proc/$PID/status"
}

# ask FILTER [TARGET]
ask() { wakelog postmortem --json "${2:-$PID}" | jq -e "$1"; }

@test "a live process gives each thread's stack, records and silence, and goes on" {
    wait_in idle 2
    run -0 wakelog postmortem "$PID"
    [[ $output == *"still running"*" main at "*" idle at "*"silent for "*"is idle"* ]]
    [[ $output != *mutex* ]]
    ask '[.threads[] | select(.silent_ns > 0 and .frames != [])] | length == 2'
    still_runs after
}

@test "it goes on if the command is killed, and stays stopped if it was" {
    wait_in idle 200
    for delay in 0.002 0.004 0.008 0.012 0.016 0.024 0.032; do
        timeout -s KILL "$delay" wakelog postmortem "$PID" >/dev/null || true
        still_runs "after $delay"
    done
    kill -STOP "$PID"
    eventually grep -q '^State:.T' "/proc/$PID/status"
    wakelog postmortem "$PID" | grep -q " main at "
    eventually grep -q '^State:.T' "/proc/$PID/status"
}

@test "a thread that cannot be stopped still shows where it sleeps" {
    ! sanitized || skip "a sanitizer replaces vfork"
    wait_in kernel 1
    eventually grep -q '^State:.D' "/proc/$PID"/task/*/status
    wakelog postmortem "$PID" | grep -q '#0 .*vfork'
    still_runs after
}

@test "where ptrace is refused it gives the records, and says why there are no stacks" {
    wait_in idle 1
    DEBUGINFOD_URLS='' gdb -nx -batch -p "$PID" -ex "shell wakelog postmortem $PID >report" >/dev/null 2>&1
    [[ $(<report) == *"no stacks: pid "*" is using ptrace"*"worker 0 is idle"* ]]
}

@test "a live process with no trace gives its stacks" {
    WAKELOG_SIZE=0 wait_in plain 2
    run -0 wakelog postmortem "$PID"
    [[ $output == *"holds no trace"*deadlock*" take_two at "* ]]
}

@test "a deadlock's cycle is named at the top, for each kind of mutex" {
    for way in "plain 1" "plain 3" "plain 100" "recursive 2" "robust 2" "inheriting 2" "inheriting 3"; do
        read -r kind count <<<"$way"
        wait_in "$kind" "$count"
        # Thread N holds lock N, and waits for the next.
        ask "(.deadlocks | map(length)) == [$count] and
             ([.threads[] | select(.waits_for)] | sort_by(.records[0].args[0]) |
              map(.waits_for.holder) == (map(.tid) | .[1:] + .[:1]))"
        wakelog postmortem "$PID" | sed '/^$/q' | grep -q '^deadlock  *thread .* waits for mutex'
    done
}

@test "a wait with a time limit is no deadlock, and a holder may be gone" {
    wait_in timed 2
    ask '.deadlocks == [] and ([.threads[].waits_for.timed | values] | length) == 2'
    wait_in leaked 2
    eventually ask '.deadlocks == [] and any(.threads[]; .waits_for.holder_gone)'
}

@test "a wait with no time limit goes on, and does not fail with EINTR" {
    [ "$(uname -m)" = x86_64 ] || skip "only x86-64 keeps the call's arguments"
    wait_in event 40
    wakelog postmortem "$PID" | grep -q " wait_for_event at "
    eventually all_asleep
    still_runs after
    run -1 grep -q interrupted out
}

@test "a thread's name stays whole, and stays text" {
    wait_in event 1
    ask 'any(.threads[]; .name == "a\"\n\u001bb")'
    [[ $(wakelog postmortem "$PID") != *$'\e'* ]]
}

@test "a mutex inside a variable is named by its offset" {
    wait_in plain 2
    ask '[.threads[].waits_for.name | values] | sort | join(" ") | test("^locks locks[+]4[08]$")'
}

@test "a core shows a deadlock too" {
    need_cores
    ! sanitized || skip "a sanitizer spoils cores"
    ulimit -c unlimited
    for kind in plain inheriting; do
        rm -f ./core*
        wait_in "$kind" 2
        kill -ABRT "$PID"
        wait "$PID" || true
        ask '(.deadlocks[0] | length) == 2' ./core*
    done
}

@test "idle workers share one stack, and do not bury the thread that differs" {
    wait_in idle 300
    run -0 wakelog postmortem "$PID"
    [[ $output == *" main at "*"300 threads have this stack: "*--all-threads* ]]
    [ "$(grep -c ' idle at ' <<<"$output")" = 1 ]
    ((${#lines[@]} < 100))
    [ "$(wakelog postmortem --all-threads "$PID" | grep -c 'is idle')" = 300 ]
    ask '.threads | length >= 301'
}

@test "a signal from a timer has no sender" {
    ulimit -Sc 0
    run -134 "$CRASHER" catch timer
    run -0 wakelog postmortem
    [[ $output == *"SIGABRT (signal 6), from a timer"* && $output != *"sent by"* ]]
}

@test "advice names nothing that was already done" {
    run -137 "$CRASHER" catch note kill
    [[ $(wakelog postmortem) != *WAKELOG_CRASH* ]]
    run -137 wakelog record -o run.wakez -- "$CRASHER" note kill
    [[ $(wakelog postmortem ./run.wakez) != *"wakelog record"* ]]
    dump "$CRASHER" catch fault
    [[ $(wakelog postmortem) != *ulimit* ]]
}

@test "the example finds the last use of an object, and a deadlock" {
    ! sanitized || skip "the example is built without a sanitizer"
    WAKELOG_BUILD=$BUILD run -0 "$ROOT/examples/postmortem/run" 3>&-
    [[ $output == *"count_bytes at "*"registers:"*"records that hold "*"timed out"* ]]
    [[ $output != *"ptrace is not permitted"* ]] || skip "ptrace is not permitted"
    [[ $output == *"deadlock "*"mutex stats_lock"*"mutex table_lock"*"20 threads have this stack"* ]]
}
