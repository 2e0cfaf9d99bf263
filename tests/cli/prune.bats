#!/usr/bin/env bats
# What stays of ended traces once they outgrow WAKELOG_DIR_SIZE.
# shellcheck disable=SC2030,SC2031 # each test sets a size of its own
load helpers
load runs

kib_in_use() { du -sk "$WAKELOG_DIR" | cut -f1; }
last_words() { for trace in "$WAKELOG_DIR"/*.wake; do wakelog show --bare -n 1 "$trace"; done; }

# repeat N STEP...
repeat() {
    sh -c 'n=$1; shift; while [ $((n -= 1)) -ge 0 ]; do ./app "$@"; done; true' sh "$@" 2>/dev/null
}

@test "small traces stay by the hundred, for as long as there is room" {
    repeat 100 hello
    [ "$(wakelog ps --json | wc -l)" = 100 ]
}

@test "clean exits go first, and a running trace never" {
    export WAKELOG_DIR_SIZE=1M
    start ./app flood pid wait
    eventually test -e pid
    repeat 3 died kill
    repeat 60 clean
    [ "$(rows 'select(.state != "exited").state')" = "running died died died" ]
    (($(wakelog ps --json | jq -s 'map(select(.state != "running").bytes) | add') < 1200 * 1024))
}

@test "a worker's death outlasts clean runs, although its master has exited" {
    export WAKELOG_DIR_SIZE=1M
    for drop in env unprivileged; do
        rm -rf "$WAKELOG_DIR"
        "$drop" ./app lose-child
        "$drop" ./app daemon daemon-leaves | cat
        for _ in {1..24}; do "$drop" ./app; done
        [ "$(wakelog show --bare "$WAKELOG_DIR" | xargs)" = "child reaped" ]
    done
}

@test "deaths are thinned to their errors and last records before any goes; the newest stays whole" {
    export WAKELOG_DIR_SIZE=12M
    repeat 6 error flood last kill
    app
    (($(kib_in_use) < 12 * 1024 + 200))
    mapfile -t deaths < <(wakelog ps --json | jq -r 'select(.state == "died").path')
    [ "${#deaths[@]}" = 6 ]
    run -0 wakelog show --bare "${deaths[0]}"
    [[ $output == "the cause"*$'step 99999 99999 99999\nlast' && ${#lines[@]} -lt 20000 ]]
    [ "$(calls_in "${deaths[0]}")" = 100002 ]
    [ "$(wakelog show --bare "${deaths[5]}" | wc -l)" = 100002 ]
}

@test "a start takes nothing from a folder that is within its size" {
    export WAKELOG_DIR_SIZE=18M
    cp app other
    repeat 2 flood kill
    repeat 2 flood
    (($(kib_in_use) > 10 * 1024))
    ./other
    for trace in "$WAKELOG_DIR"/app-*.wake; do wakelog show --bare "$trace" | wc -l; done >counts
    [ "$(xargs <counts)" = "100000 100000 100000 100000" ]
}

@test "an exit stays whole beside deaths that fill the folder, and they do too" {
    export WAKELOG_DIR_SIZE=14M
    repeat 3 flood kill
    app flood
    for trace in "$WAKELOG_DIR"/*.wake; do wakelog show --bare "$trace" | wc -l; done >counts
    [ "$(xargs <counts)" = "100000 100000 100000 100000" ]
    app
    (($(kib_in_use) <= 14 * 1024))
}

@test "each program keeps its first and its newest death, whatever the room" {
    export WAKELOG_DIR_SIZE=1K
    cp app other
    ./other only kill || true
    for words in first second third newest; do app "$words" kill; done
    app clean
    [ "$(last_words | sort | xargs)" = "clean first newest only" ]
}

@test "runs that end by exec push out no crash, caught or not" {
    export WAKELOG_DIR_SIZE=1M
    repeat 3 good exec
    WAKELOG_CRASH=1 app caught abort
    app uncaught abort
    repeat 120 good exec
    [ "$(last_words | grep -v good | sort | xargs)" = "caught uncaught" ]
    (($(kib_in_use) < 1200))
}

@test "the traces of a run go together or stay together" {
    export WAKELOG_DIR_SIZE=1K
    app up workers kill
    app up workers
    repeat 2
    [ "$(rows 'select(.state == "died").pid' | wc -w)" = 1 ]
    [ "$(last_words | grep -c leaves)" -ge 1 ]
    [ "$(wakelog show --bare "$(rows 'select(.state == "died").pid')" | wc -l)" = 5 ]
    [ "$(rows .state)" = "died exited" ]
}

are_running() { [ "$(wakelog ps --running | grep -c running)" = "$1" ]; }

# exit_together COUNT STEP...
exit_together() {
    local count=$1 pid
    shift
    for _ in $(seq "$count"); do start ./app wait "$@"; done
    eventually are_running "$count"
    touch stop
    for pid in "${STARTED[@]}"; do wait "$pid"; done
}

@test "clean exits leave the folder within its cap, with no later start" {
    export WAKELOG_DIR_SIZE=10M
    exit_together 8 flood
    (($(kib_in_use) <= 10 * 1024))
    for trace in "$WAKELOG_DIR"/*.wake; do
        [ "$(wakelog show --bare -n 1 "$trace")" = "step 99999 99999 99999" ]
    done
    [ "$(calls_in "$(du -k "$WAKELOG_DIR"/*.wake | sort -n | head -n 1 | cut -f2)")" = 100000 ]
}

@test "so do runs that follow each other, and each is whole when it ends" {
    export WAKELOG_DIR_SIZE=10M
    cp app other
    for _ in 1 2 3 4; do
        app flood
        (($(kib_in_use) <= 10 * 1024))
        [ "$(wakelog show --bare | wc -l)" = 100000 ]
        ./other
    done
}

@test "a trace that no start could make room for stays whole, but only one" {
    export WAKELOG_DIR_SIZE=2M
    exit_together 4 flood
    [ "$(du -k "$WAKELOG_DIR"/*.wake | awk '$1 > 1024' | wc -l)" = 1 ]
}

@test "with no room even for last records an exit empties its trace, while its threads go on" {
    ! sanitized thread || skip "those threads race with the exit on purpose"
    export WAKELOG_DIR_SIZE=512K WAKELOG_SIZE=128K
    exit_together 24 busy
    (($(kib_in_use) <= 512 + 24 * 16))
    run -0 --separate-stderr wakelog ps --json
    [[ ${#lines[@]} -lt 24 && -z $stderr ]]
    app
    [ "$(find "$WAKELOG_DIR" -name '*.wake' | wc -l)" = "$(wakelog ps --json | wc -l)" ]
}

@test "the last of a crowd to exit can still be read" {
    export WAKELOG_DIR_SIZE=2M
    mkdir slow
    start env -C slow ../app wait last
    late=$PID
    for _ in {1..48}; do start ./app up wait; done
    eventually are_running 49
    touch stop
    wait "${STARTED[@]:1}"
    touch slow/stop
    wait "$late"
    (($(wakelog ps --json | wc -l) < 49 && $(kib_in_use) <= 2048 + 48 * 4))
    [ "$(wakelog show --bare)" = last ]
}

@test "exits that hold errors are emptied only beyond twice the size" {
    export WAKELOG_DIR_SIZE=512K
    exit_together 32 error
    kib=$(wakelog ps --json | jq -s 'map(.bytes) | add / 1024 | floor')
    ((kib > 768 && kib <= 1024))
    [ "$(wakelog show --bare name:app | sort -u)" = "the cause" ]
}

@test "a follower is told of a trace that was emptied, and takes it for no death" {
    export WAKELOG_DIR_SIZE=256K
    for _ in {1..12}; do start ./app up wait; done
    all_spoke() { [ "$("$@" | grep -c ': up')" = 12 ]; }
    eventually all_spoke wakelog show name:app
    start wakelog show -f name:app >followed
    eventually all_spoke cat followed
    touch stop
    wait "$PID"
    grep -q 'emptied its trace' followed
    [ "$(grep -c 'process [0-9]* exited' followed)" = 12 ]
}

@test "the children of a privileged program stay within the cap, and leave their parent room" {
    ((${#UNPRIVILEGED[@]})) || skip "this user has no privileges"
    WAKELOG_DIR_SIZE=2M ./app up crowd-200 last
    (($(kib_in_use) <= 2048))
    run -0 --separate-stderr wakelog show --bare
    [[ ${lines[0]} == up && ${lines[1]} == child* && ${lines[-1]} == last && -z $stderr ]]
}

@test "a child that has dropped root cannot make its parent give up records" {
    ((EUID == 0)) || skip "only root can become another user"
    ./app liar flood
    [ "$(wakelog show --bare | wc -l)" = 100000 ]
}

@test "a start opens few files, however many the folder holds" {
    strace -o /dev/null true 2>/dev/null && ! sanitized || skip "strace does not work here"
    repeat 100 hello
    strace -o calls -e trace=openat ./app
    (($(grep -c '\.wake"' calls) < 10))
}

@test "a count that is emptied, or full of junk, harms nobody" {
    start ./app pid wait flood
    eventually test -e pid
    truncate -s 0 "$WAKELOG_DIR"/.wakelog-room-*
    touch stop
    wait "$PID"
    head -c 8192 /dev/zero | tr '\0' '\377' | tee "$WAKELOG_DIR"/.wakelog-room-* >/dev/null
    ./app flood
    [ "$(wakelog show --bare | wc -l)" = 100000 ]
    [ "$(rows .state)" = "exited exited" ]
}

@test "a size that cannot be read is named, and the default holds" {
    WAKELOG_DIR_SIZE=lots run -0 ./app
    [[ $output == *"WAKELOG_DIR_SIZE: 'lots'"*32M ]]
}
