#!/usr/bin/env bats
# A program and the children it forks are one run. Unless it is privileged, they share one trace.
load helpers

run_state() { wakelog ps --json | jq -r 'select(.name == "forks").state'; }
has_line() { wakelog show --bare "$1" | grep -q "$2"; }

# Sets PID.
await_daemon() {
    eventually has_line forks '^daemon'
    PID=$(wakelog show --json | jq 'select(.args[0] == "daemon").pid')
    STARTED+=("$PID")
}

@test "200 forks while four threads trace: each record once, under its own pid and tid" {
    ! sanitized thread || skip "ThreadSanitizer does not follow _Fork"
    "$(program forks)" many
    wakelog show --json --match 'level info' | jq -c 'select(.kind == "log")' >records
    [ "$(jq -s 'map(select(.args[1:] == [.pid, .tid])) | length' records)" = 400 ]
    [ "$(jq -s 'map(select(.args[0] == "child").pid) | unique | length' records)" = 200 ]
    [ "$(wc -l <records)" = 400 ]
}

@test "a daemon keeps its trace running, can be switched by its own pid, and ends it" {
    "$(program forks)" daemon 3>&-
    await_daemon
    [ "$(run_state)" = running ]
    wakelog set "$PID" 'format waiting +r'
    eventually has_line "$PID" 'waiting for stop'
    touch stop
    has_exited() { [ "$(run_state)" = exited ]; }
    eventually has_exited
}

@test "the sites of a daemon are still loaded after its launcher has called exit" {
    "$(program forks)" leave-a-child 3>&-
    await_daemon
    run -0 wakelog why forks 'format waiting'
    [[ $output == *"format waiting +p"* && $output != *unloaded* ]]
}

@test "a child that execs starts a trace of its own" {
    "$(program forks)" exec
    [ "$(wakelog show --bare execed | cut -d' ' -f1)" = spoken ]
    [ "$(wakelog show --bare forks | cut -d' ' -f1 | xargs)" = "before-exec parent" ]
    [ "$(run_state)" = exited ]
}

@test "a program that closes every descriptor goes on, and its data file stays its own" {
    start "$(program forks)" close-everything
    eventually has_line "$PID" '^closed'
    [ "$(run_state)" = running ]
    wakelog set "$PID" 'format waiting +r'
    eventually has_line "$PID" 'waiting for stop'
    [ "$(<data)" = mine ]
}

@test "the last records of a killed worker stay while the others flood" {
    WAKELOG_SIZE=512K "$(program forks)" lose-a-worker
    wakelog show --bare --match 'format victim' >victim
    [ "$(tail -n 100 victim)" = "$(seq -f 'victim %g' 200 299)" ]
    [ "$(calls_in forks)" = 4000300 ]
    [ "$(run_state)" = exited ]
}

@test "they also stay while more short jobs come and go than there are chunks" {
    ! sanitized thread || skip "ThreadSanitizer does not follow a fork among threads"
    WAKELOG_SIZE=512K "$(program forks)" jobs-beside-threads
    has_line forks '^victim'
}

@test "jobs in pid namespaces of their own, or under chroot, hand their chunks on" {
    ! sanitized || skip "a sanitizer needs /proc, and its own pids there"
    unshare -Ur --pid --fork true || skip "namespaces cannot be made here"
    for place in in-namespaces without-proc; do
        WAKELOG_SIZE=64K setsid -w unshare -Ur "$(program forks)" "jobs-$place"
        [ "$(wakelog show --bare -n 1)" = "job 23" ]
    done
}

@test "a run has exited if its main process did, though a child that was killed recorded last" {
    "$(program forks)" child-dies-last
    [ "$(wakelog ps --json | jq -r .state)" = exited ]
}

@test "wake_detach gives a child its own trace and switches, as they were" {
    run -0 unprivileged "$(program forks)" detach
    [ "${lines[0]}" != "${lines[1]}" ]
    [ "$(wakelog show --bare "${lines[0]}" | cut -d' ' -f1 | xargs)" = "before attached after" ]
    [ "$(wakelog show --bare "${lines[1]}" | cut -d' ' -f1 | xargs)" = "detached switched" ]
    [ "$(state_of "${lines[1]}")" = exited ]
}

@test "wake_detach is refused once another thread of the child traces" {
    "$(program forks)" detach-too-late
    [ "$(wakelog show --bare forks | cut -d' ' -f1 | xargs)" = "thread attached" ]
}

@test "a detached child leaves the crashes of its siblings behind" {
    ulimit -Sc 0
    run -0 unprivileged "$(program forks)" detach-after-a-crash
    traces=("${lines[@]}")
    run -0 wakelog postmortem "${traces[0]}"
    [[ $output == *SIGABRT*abort* ]]
    run -0 wakelog postmortem "${traces[1]}"
    [[ $output != *SIGABRT* ]]
}

@test "wake_detach also takes the child of a privileged program out of the run" {
    ((${#UNPRIVILEGED[@]})) || skip "this user has no privileges"
    run -0 "$(program forks)" detach
    [ "$(wakelog ps --json | wc -l)" = 2 ]
    [ "$(wakelog show --bare "${lines[1]}" | cut -d' ' -f1 | xargs)" = "detached switched" ]
}

@test "all of this holds for an ordinary user, whose processes share a trace" {
    ((${#UNPRIVILEGED[@]})) || skip "the tests above were run by one"
    unprivileged bats "$BATS_TEST_FILENAME" 3>&-
}
