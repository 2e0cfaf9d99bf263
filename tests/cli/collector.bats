#!/usr/bin/env bats
# shellcheck disable=SC2016
load helpers
load crasher
load record

setup_file() { build_crasher; }

collect() {
    start wakelog record --all -o out "$@"
    COLLECTOR=$PID
    eventually test -e out/.places
}

stop() {
    kill -TERM "$COLLECTOR"
    finishes "$COLLECTOR" 0
}

followers() { pgrep -P "$COLLECTOR"; }

# Its followers would finish in order if it died first.
kill_all() {
    local pids
    kill -STOP "$COLLECTOR"
    mapfile -t pids < <(followers)
    kill -KILL "${pids[@]}" "$COLLECTOR"
    finishes "$COLLECTOR" 137
}

notes() { wakelog show --json out | jq -r 'select(.kind == "control").msg'; }

@test "it takes programs from before and after its start, each with its name and end" {
    cp "$APP" early
    ./early say one
    collect
    "$APP" say two flood 2 5000
    WAKELOG_CRASH=1 run -139 "$CRASHER" note fault
    stop
    diff <(wakelog show --json out | grep -v '"end"') <(wakelog show --json "$WAKELOG_DIR" | grep -v '"end"')
    [ "$(wakelog show --json out | jq -r 'select(.kind == "end").program' | xargs)" = 'early recorded crasher' ]
    [ "$(stat -c %a out out/all.wakez | xargs)" = '700 600' ]
    run -0 wakelog postmortem --json out
    [ "$(jq -r '.program, .signal' <<<"$output" | xargs)" = 'crasher 11' ]
    [[ $output == *store_badly* ]]
}

@test "no program waits for it, and record PID works beside it" {
    collect
    WAKELOG_SIZE=256K start "$APP" say up mark ready wait go flood 1 200000
    local app=$PID follower
    eventually shows out up
    start wakelog record --wait -o run.wakez "$app"
    eventually test -e run.wakez
    follower=$(followers)
    STARTED+=("$follower")
    kill -STOP "$follower"
    touch go
    finishes "$app" 0
    wait "$PID"
    stop
    [ "$(in_order run.wakez)" = 200000 ]
    [ "$(total out)" = 200001 ]
}

@test "after any stop or kill the archive and a cursor have each record once" {
    cat >steady.c <<'C'
#include <unistd.h>
#include <wakelog.h>
int main(void)
{
    WAKE_TAG("job", 7);
    for (int i = 0; i % 100 || access("enough", F_OK) != 0; i++) {
        WAKE_INFO("%d", i);
        if (i % 20 == 0)
            usleep(1000);
    }
}
C
    compile steady steady.c
    WAKELOG_SIZE=64M start ./steady
    local app=$PID round
    for round in 1 2 3 4 5 6; do
        rm -f out/.lock
        collect --rotate 8K
        eventually test -e out/.lock
        sleep "0.$((round + 2))"
        if ((round % 3)); then kill_all; else stop; fi
        wakelog show --json --cursor place out >>shipped || [ $? = 3 ]
    done
    touch enough
    finishes "$app" 0
    collect --rotate 8K
    eventually eval 'wakelog show out | grep -q exited'
    stop
    wakelog show --json --cursor place out >>shipped
    wakelog show --bare steady >expected
    wakelog show --bare out | cmp - expected
    jq -r 'select(.kind == "log" and .tags.job == 7).msg' shipped | cmp - expected
    [ "$(wakelog show out | grep -c exited)" = 1 ]
}

@test "what went while it was away is counted or named" {
    cp "$APP" doomed
    start ./doomed say doomed wait never
    WAKELOG_SIZE=256K start "$APP" say up wait go flood 1 100000
    local app=$PID
    collect
    eventually shows out up
    eventually shows out doomed
    stop
    touch go
    finishes "$app" 0
    rm "$WAKELOG_DIR"/doomed-*
    collect
    eventually eval 'wakelog show out | grep -q exited'
    stop
    [ "$(total out)" = 100002 ]
    notes | grep -q 'trace of doomed .* is gone'
}

@test "--keep bounds the folder" {
    collect --keep 64K
    for _ in 1 2 3 4; do WAKELOG=+r "$APP" mixed 10000; done
    "$APP" say last
    eventually shows out last
    stop
    [ "$(cat out/all.wakez* | wc -c)" -le 65536 ]
    [ ! -e out/all.wakez.1 ]
    shows out last
}

@test "bad files cost no other program anything" {
    cp "$APP" victim
    start ./victim flood 1 20000 say victim wait never
    start "$APP" say before wait go say after
    collect
    eventually shows out before
    eventually shows out victim
    mkfifo "$WAKELOG_DIR/pipe.wake"
    mkdir "$WAKELOG_DIR/folder.wake"
    ln -s /dev/zero "$WAKELOG_DIR/zero.wake"
    truncate -s 1T "$WAKELOG_DIR/huge.wake"
    WAKELOG_DIR=$PWD/elsewhere "$APP" say secret
    ln -s "$PWD"/elsewhere/*.wake "$WAKELOG_DIR/link.wake"
    WAKELOG_DIR=$PWD/spoilt "$APP" flood 1 5000
    local file
    file=$(echo spoilt/*.wake)
    chmod u+w "$file" "$WAKELOG_DIR"/victim-*
    head -c 6000 /dev/zero | tr '\0' '\177' | dd of="$file" bs=1 seek=1400 conv=notrunc status=none
    truncate -s 1T "$file"
    mv "$file" "$WAKELOG_DIR"
    : >"$(echo "$WAKELOG_DIR"/victim-*)"
    touch go
    eventually shows out after
    stop
    [ "$(said out | tr ' ' '\n' | sort | xargs)" = 'after before victim' ]
    notes | grep -q 'trace of victim'
}

@test "under root each user is read with that user's rights, into a folder of their own" {
    ((EUID == 0)) && setpriv --reuid 61001 true || skip "this needs root"
    local user
    SHARED=$(mktemp -d)
    chmod 1777 "$SHARED"
    build_standalone_crasher "$SHARED/app"
    export WAKELOG_DIR=$SHARED
    collect --keep 1M
    for user in 61001 61002; do
        run -139 setpriv --reuid "$user" --regid "$user" --clear-groups "$SHARED/app" catch note fault
        eventually eval "wakelog show out/users/$user | grep -q SIGSEGV"
    done
    eventually eval '[ "$(followers | wc -l)" = 3 ]'
    [ "$(ps -o uid= --ppid "$COLLECTOR" | sort -n | xargs)" = '0 61001 61002' ]
    stop
    rm -r "$SHARED"
    [ "$(stat -c '%u %a' out/users)" = '0 700' ]
    [ "$(wakelog postmortem --json out | jq 'select(.signal).signal' | xargs)" = '11 11' ]
}

@test "bad usage and a second collector are refused" {
    run -125 wakelog record --all -o out 1
    run -125 wakelog record --all -o out --wait
    touch file
    run -125 wakelog record --all -o file
    collect
    run -125 wakelog record --all -o out
    [[ $output == *'another collector'* ]]
}
