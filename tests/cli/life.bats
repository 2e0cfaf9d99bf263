#!/usr/bin/env bats
# Whether a run goes on, which process is its main one, and which run is the newest.
# shellcheck disable=SC2016 # scripts for `bash -c` are expanded inside it
load helpers
load runs

main_is() { [ -s pid ] && [ "$(rows '"\(.pid) \(.state)"')" = "$(<pid) $1" ]; }

# ends_as STATE STEP...: with one trace for the family, and under root with one for each process.
ends_as() {
    local state=$1 drop=()
    shift
    ((EUID)) || drop=(setpriv --securebits +noroot --inh-caps -all --bounding-set -all
        unshare --map-user 1000 --map-group 1000)
    rm -rf "$WAKELOG_DIR"
    app "$@"
    eventually main_is "$state"
    [[ $(wakelog postmortem app | head -n 1) == *"pid $(<pid) "* ]]
    if ((EUID)) || sanitized || ! "${drop[@]}" true 2>/dev/null; then return; fi
    rm -rf "$WAKELOG_DIR"
    { "${drop[@]}" ./app "$@" 3>&- || true; } 2>/dev/null | cat
    eventually main_is "$state"
}

@test "a daemon is the main process once its launcher has left" {
    for launch in daemon launch launch-_exit launch-twice launch-twice-_exit; do
        echo "$launch"
        ends_as exited "$launch" pid serving
        WAKELOG_CRASH=1 ends_as died "$launch" pid serving abort
    done
}

@test "a daemon that ends before its launcher does not wait for it, and is the main process" {
    # On a loaded machine the child may be too late to pass for one that ended at once.
    ends_early() { rm -rf "$WAKELOG_DIR" && app launch-slowly pid serving && main_is exited; }
    eventually ends_early
    strace -o /dev/null true 2>/dev/null && ! sanitized || return 0
    strace -f -o calls -e trace=futex,nanosleep,clock_nanosleep ./app launch-slowly serving
    run ! grep -E 'FUTEX_WAIT|sleep' calls
}

@test "a daemon that is killed in silence is the main process too" {
    for launch in launch launch-_exit launch-twice; do
        echo "$launch"
        ends_as died "$launch" pid kill
    done
}

@test "a master's death is the run's, though its workers exit after it" {
    ends_as died pid up workers kill
    WAKELOG_CRASH=1 ends_as died pid up workers abort
    ends_as died daemon pid up workers kill
    ends_as exited pid up workers
    [ "$(wakelog show --json "$(<pid)" | jq -r .kind | sort | uniq -c | xargs)" = "1 end 5 log" ]
}

@test "a master has died while its workers live on, and they can still be switched as one" {
    ./app pid up workers-stay kill 3>&- || true
    main_is died
    [ "$(rows '.pids | length')" = 2 ]
    run -0 wakelog set app 'format leaves -r'
    [ "$output" = "1 site matched, 1 changed" ]
    touch stop
    has_no_process() { [ "$(rows '.pids | length')" = 0 ]; }
    eventually has_no_process
    [ "$(wakelog show --bare app | sort | xargs)" = "up worker 0 worker 1" ]
}

@test "postmortem names a child that was killed, while its parent goes on and afterwards" {
    names_child() { [ "$(wakelog postmortem app | grep -o 'process [0-9]* was not seen')" = "process $(<pid) was not seen" ]; }
    for drop in env unprivileged; do
        rm -rf "$WAKELOG_DIR" pid stop
        "$drop" ./app up lose-child wait 3>&- &
        eventually test -s pid
        eventually names_child
        touch stop
        wait $!
        names_child
        [ "$(rows .state)" = exited ]
    done
    app up workers
    [[ $(wakelog postmortem app) != *"was not seen"* ]]
}

@test "postmortem points from a clean run to the death before it" {
    app pid kill
    app fine
    run -0 wakelog postmortem app
    [[ $output == *"an earlier run died"*"wakelog postmortem $(<pid)"* ]]
}

@test "a copy claims only the end that is marked in it" {
    start ./app hello wait
    eventually wakelog show app
    cp "$WAKELOG_DIR"/*.wake early.wake
    touch stop
    wait "$PID"
    cp "$WAKELOG_DIR"/*.wake late.wake
    [ "$(wakelog show --json ./early.wake | jq 'select(.kind == "end")')" = "" ]
    [[ $(wakelog postmortem ./early.wake) == *"end         not known"* ]]
    [[ $(wakelog show ./late.wake) == *"process $PID exited" ]]
}

@test "on overlayfs a program runs, is switched and is not pruned, until it is killed" {
    local unshare=(unshare --mount)
    ((EUID == 0)) || unshare+=(--map-root-user)
    mkdir lower upper work disk
    mount='mount -t overlay none -o lowerdir=lower,upperdir=upper,workdir=work disk'
    "${unshare[@]}" sh -c "$mount" 2>/dev/null || skip "no overlayfs here"
    WAKELOG_DIR=$PWD/disk/traces run -0 --separate-stderr "${unshare[@]}" bash -ec "$mount"'
        ./app hello pid wait 3>&- &
        until [ -e pid ]; do sleep 0.02; done
        WAKELOG_DIR_SIZE=0 ./app
        wakelog set $! +t >/dev/null
        state() { wakelog ps --json | jq -r "select(.pid == $!).state"; }
        state
        kill -KILL $!
        wait $! 2>/dev/null || state'
    [ "$output" = $'running\ndied' ]
}

@test "under gVisor a program records, and its life and death are told" {
    ! sanitized || skip "a sanitizer does not run there"
    sandbox() {
        runsc --root "$PWD/runsc" --network=none --ignore-cgroups --platform=ptrace 'do' \
            bash -c "$1" 2>&1 3>&- | cat
    }
    [ "$(sandbox 'echo runs')" = runs ] || skip "gVisor does not run here"
    run -0 sandbox 'export WAKELOG_DIR=/dev/shm/traces
        ./app hello wait &
        for _ in {1..500}; do wakelog show 2>/dev/null | grep -q hello && break; done
        wakelog ps
        kill -KILL $!
        wait
        ./app fine
        wakelog ps'
    [ "$(awk '$3 == "app" { print $2 }' <<<"$output" | xargs)" = "running died exited" ]
}

# without CALL...: sets WITHOUT to a library that makes those calls fail.
without() {
    ! sanitized || skip "a sanitizer must be the first library"
    {
        echo '#include <errno.h>'
        printf 'int %s(void) { errno = ENOLCK; return -1; }\n' "$@"
    } | "${CC:-cc}" -shared -fPIC -x c -o without.so -
    WITHOUT=$PWD/without.so
}

@test "without locks a program still has a trace, and a sign of life" {
    without flock
    start env LD_PRELOAD="$WITHOUT" ./app hello pid wait
    eventually main_is running
    kill -KILL "$PID"
    eventually main_is died
}

@test "with no sign of life at all nothing is claimed, and only a long silence lets a trace be pruned" {
    without flock shmget
    for _ in 1 2 3; do LD_PRELOAD=$WITHOUT app hello kill; done
    WAKELOG_DIR_SIZE=0 app
    [ "$(rows .state)" = "unknown unknown unknown exited" ]
    rm "$WAKELOG_DIR"/.wakelog-room-*
    WAKELOG_DIR_SIZE=0 faketime -f +2h ./app
    [ "$(rows .state)" = "unknown unknown exited" ]
}

@test "the newest run is the last, whatever its clocks said" {
    unshare -Ur --time --boottime 9000 --fork true 2>/dev/null || skip "no time namespaces here"
    unshare -Ur --time --boottime 9000 --fork ./app ahead
    app last
    [ "$(wakelog show --bare)" = last ]
    [ "$(unshare -Ur --time --boottime 9000 --fork wakelog show --bare)" = last ]
}

@test "more programs than there are descriptors are listed, switched and read" {
    for _ in {1..40}; do start ./app hello wait; done
    all_spoke() { [ "$(wakelog show --bare name:app | wc -l)" = 40 ]; }
    eventually all_spoke
    limited() { prlimit --nofile=16:16 wakelog "$@"; }
    [ "$(limited ps | grep -c running)" = 40 ]
    [ "$(limited set name:app +t | grep -c matched)" = 40 ]
    [ "$(limited show --bare name:app | grep -c hello)" = 40 ]
    start prlimit --nofile=16:16 wakelog show -f name:app >followed
    eventually grep -q hello followed
    touch stop
    wait "$PID"
    [ "$(grep -c exited followed)" = 40 ]
}

@test "a pid leads to its trace after the main thread has left" {
    start ./app hello leave-main
    eventually grep -q '^State:.Z' "/proc/$PID/status"
    [ "$(WAKELOG_DIR=$PWD/other wakelog show --bare "$PID")" = hello ]
    [ "$(rows '.state, .pids[]')" = "running $PID" ]
}

@test "a process that /proc hides is not said to have no trace" {
    ((EUID == 0)) && ! sanitized || skip "only root can act as another user"
    unshare --pid --fork --mount-proc true || skip "no namespaces here"
    run -2 unshare --pid --fork --mount-proc bash -c '
        mount -o remount,hidepid=2 /proc
        exec 9<"$(command -v wakelog)"
        env -u WAKELOG_DIR setpriv --reuid 65534 --regid 65534 --clear-groups /proc/self/fd/9 show 1
        exit'
    [[ $output == *"cannot look into process 1"*sudo* ]]
}

@test "a follower sees the children that are forked later, and one end" {
    start ./app up wait workers-stay
    eventually wakelog show app
    start wakelog show -f --json app >followed
    eventually grep -q up followed
    touch stop
    wait "$PID"
    [ "$(jq -r .kind followed | sort | uniq -c | xargs)" = "1 end 5 log" ]
}
