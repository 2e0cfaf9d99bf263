#!/usr/bin/env bats
# shellcheck disable=SC2016
load helpers
load record

ends() { wakelog show --json "$1" | jq -c 'select(.kind == "end") | [.msg, .signal]'; }

@test "an archive gives the same lines as the trace, after trace and program are gone" {
    cp "$APP" app
    WAKELOG='+r' wakelog record -o run.wakez -- ./app mixed 2000 say $'a\n"b"\xff\e[2J'
    wakelog show "$WAKELOG_DIR"/*.wake | grep -v '^-- ' >trace.txt
    wakelog show --json "$WAKELOG_DIR"/*.wake | grep -v '"end"' >trace.json
    wakelog list "$WAKELOG_DIR"/*.wake >sites.txt
    rm -r app "$WAKELOG_DIR"
    (($(wc -l <trace.txt) > 16000))
    wakelog show run.wakez | grep -v '^-- ' | cmp - trace.txt
    wakelog show --json run.wakez | grep -v '"end"' | cmp - trace.json
    wakelog list run.wakez | cmp - sites.txt
    [ "$(stat -c %a run.wakez)" = 600 ]
}

@test "eight threads flood a small trace and are killed: nothing is lost, in little memory" {
    WAKELOG_SIZE=1M run -137 command time -qf %M -o record.kb \
        wakelog record -o run.wakez -- "$APP" flood 8 150000 raise 9
    [ "$(command time -f %M -o show.kb wakelog show --bare run.wakez |
        "$(program count_flood)")" = 1200000 ]
    [ "$(wakelog show -n 1 --json run.wakez | jq 'select(.kind == "end").signal')" = 9 ]
    (($(stat -c %s run.wakez) < 4 * 1200000))
    [ -n "${WAKELOG_TEST_CFLAGS:-}" ] || (($(<record.kb) < 65536 && $(<show.kb) < 65536))
}

@test "input, output and exit status are the program's, and there is one end" {
    run -7 --separate-stderr wakelog record -o run.wakez -- \
        sh -c 'cat; echo err >&2; exec "$0" say a exec "$0" say b exit 7' "$APP" <<<in
    # shellcheck disable=SC2154
    [ "$output/$stderr" = in/err ]
    [ "$(wakelog show --bare run.wakez)" = $'a\nb' ]
    [[ $(ends run.wakez) =~ ^'["process '[0-9]+' exited with status 7",null]'$ ]]
    [ -z "$(find "$WAKELOG_DIR" -mindepth 1 -type d)" ]
}

@test "the program inherits no signal setting, descriptor or limit of the recorder's" {
    local probe='grep "^Sig[BI]" /proc/self/status; ls /proc/self/fd; ulimit -Sn'
    ulimit -Sn 200
    [ "$(wakelog record -o run.wakez -- bash -c "$probe")" = "$(bash -c "$probe")" ]
}

@test "a closed standard error stays closed for the program, and is not the archive" {
    wakelog record -o run.wakez -- sh -c '! test -e /proc/$$/fd/2' 2>&-
    run -0 wakelog show run.wakez
}

@test "its own failures exit with 125 to 127, and leave files as they were" {
    local words
    for words in '' '-- true' '-o a' '-o a --keep 2 -- true' '-o a --rotate 1 -- true' \
        '-o a --rotate 9X -- true' '-o a --rotate 1M --keep 0 -- true' '-o a 1 -- true' \
        '-o a echo hi' '-o a --bogus -- true' '-o no/a -- true' '-o . -- true' '-o a 4194305' \
        "-o a $APP"; do
        # shellcheck disable=SC2086
        run -125 wakelog record $words
    done
    touch plain
    run -126 wakelog record -o a -- ./plain
    run -127 wakelog record -o a -- ./missing
    [ ! -e a ]

    echo precious >a
    run -125 wakelog record -o a -- touch ran
    [[ $output == *--force* && ! -e ran ]]
    run -127 wakelog record --force -o a -- ./missing
    [ "$(<a)" = precious ]
    wakelog record --force -o a -- "$APP" say new
    shows a new
}

@test "programs that run side by side are merged in time" {
    WAKELOG_SIZE=1M wakelog record -o run.wakez -- \
        sh -c '"$0" flood 1 40000 & "$0" flood 1 30000 & "$0" say between; wait' "$APP"
    [ "$(wakelog show run.wakez | grep -vc '^-- ')" = 70001 ]
    wakelog record -o turns.wakez -- \
        sh -c '"$0" say 1 mark a wait b say 3 mark c & "$0" wait a say 2 mark b wait c say 4' "$APP"
    [ "$(wakelog show --bare turns.wakez | xargs)" = '1 2 3 4' ]
    wakelog record -o clocks.wakez -- \
        "$APP" say 1 run "WAKELOG_CLOCK=monotonic $APP say 2" say 3 run "$APP say 4"
    [ "$(wakelog show --bare clocks.wakez | xargs)" = '1 2 3 4' ]
}

@test "many short programs need few descriptors" {
    (
        ulimit -n 40
        wakelog record -o run.wakez -- sh -c 'for i in $(seq 120); do "$0" say "0 $((i - 1))"; done' "$APP"
    )
    [ "$(in_order run.wakez)" = 120 ]
}

@test "a descendant that can make no trace is named, and fails the recording" {
    run -125 wakelog record -o run.wakez -- sh -c '"$0" say kept; ulimit -f 1; "$0" say missed' "$APP"
    [[ $output == *'process '[0-9]*' could make no trace'* ]]
    shows run.wakez kept
    [ -z "$(find "$WAKELOG_DIR" -mindepth 1 -type d)" ]
}

@test "programs go on past a stopped recorder, leave it little, and are all counted" {
    start wakelog record -o run.wakez -- sh -c \
        '"$0" say up wait go; for i in $(seq 30); do "$0" flood 1 50000; done; touch finished' "$APP"
    eventually shows run.wakez up
    kill -STOP "$PID"
    touch go
    eventually test -e finished
    (($(du -k "$WAKELOG_DIR"/recorder-*/*.wake | awk '$1 > 1024' | wc -l) <= 16))
    kill -CONT "$PID"
    finishes "$PID" 0
    [ "$(total run.wakez)" = 1500001 ]
}

@test "daemons, and children that start after the program has ended, are recorded" {
    wakelog record -o late.wakez -- sh -c '(sleep 0.2; "$0" say late) &' "$APP"
    shows late.wakez late
    start wakelog record -o daemon.wakez -- "$APP" say launcher daemon say daemon wait orphaned say successor \
        wait go raise 9
    eventually shows daemon.wakez daemon
    eventually test ! -e "/proc/$(wakelog show --json daemon.wakez | jq 'select(.msg == "launcher").pid')"
    touch orphaned
    eventually shows daemon.wakez successor
    touch go
    finishes "$PID" 0
    [[ $(ends daemon.wakez) == *'exited with status 0, and later process '*' died'* ]]
}

@test "a forked child's crash is told, though its parent then exits" {
    ulimit -c 0
    WAKELOG_CRASH=1 wakelog record -o run.wakez -- "$APP" child say child raise 6
    [[ $(ends run.wakez) == *'SIGABRT",6]'$'\n'*'exited with status 0",null]' ]]
}

@test "a run of many forked children has one end" {
    local words=() i
    for i in $(seq 12); do words+=(child say "0 $((i - 1))"); done
    wakelog record -o run.wakez -- "$APP" "${words[@]}"
    [ "$(in_order run.wakez)/$(ends run.wakez | wc -l)" = 12/1 ]
}

@test "a descendant whose environment was cleared is recorded, and no stranger" {
    start wakelog record -o run.wakez -- "$APP" say parent mark up wait go \
        run "exec env -u WAKELOG_RECORDER $APP say child" exec env -u WAKELOG_RECORDER "$APP" \
        say successor
    eventually test -e up
    "$APP" say stranger mark go
    finishes "$PID" 0
    [ "$(wakelog show --bare run.wakez | xargs)" = 'parent child successor' ]
}

@test "SIGTERM reaches the program and finishes the archive" {
    start wakelog record -o run.wakez -- "$APP" say up wait never
    eventually shows run.wakez up
    run -125 wakelog record --force -o run.wakez -- true
    kill -TERM "$PID"
    finishes "$PID" 143
    [[ $(ends run.wakez) == *',15]' ]]
}

@test "a running program is recorded from now on, with what it starts, and no stranger" {
    WAKELOG_SIZE=256K start "$APP" say before mark up wait go flood 1 100000 \
        run "sh -c '$APP say child mark child wait done; true'" exit 3
    local app=$PID
    eventually test -e up
    start wakelog record --wait -o run.wakez "$app"
    eventually test -s run.wakez
    run -125 wakelog record -o second.wakez "$app"
    "$APP" say stranger mark go
    eventually shows run.wakez child
    touch 'done'
    wait "$PID" || [ $? -eq 3 ]
    [ "$(wakelog show --bare run.wakez | grep -v '^0 ')" = child ]
    [ "$(total run.wakez)" = 100001 ]
}

@test "no child of a running program is missed, even if its trace is gone before the recorder looks" {
    start "$APP" say up mark up wait go child say first child say second mark forked
    local app=$PID
    eventually test -e up
    start wakelog record -o run.wakez "$app"
    eventually test -s run.wakez
    kill -STOP "$PID"
    touch go
    wait "$app"
    rm -f "$WAKELOG_DIR"/*.wake
    kill -CONT "$PID"
    finishes "$PID" 0
    [ "$(said run.wakez)" = 'first second' ]
    [ "$(ends run.wakez | wc -l)" = 1 ]
}

@test "stopping the recorder of a running program leaves a whole archive and a free program" {
    WAKELOG_SIZE=256K start "$APP" endless stop
    local app=$PID
    start wakelog record -o run.wakez "$app"
    eventually is_longer run.wakez 2000
    kill -INT "$PID"
    finishes "$PID" 0
    run -0 wakelog show -n 1 run.wakez
    touch stop
    finishes "$app" 0
}

@test "a killed recorder neither hangs the program nor spoils the archive" {
    WAKELOG_SIZE=256K start wakelog record -o run.wakez -- \
        "$APP" endless stop flood 2 100000 mark finished
    eventually shows run.wakez '0 5000'
    kill -KILL "$PID"
    finishes "$PID" 137
    touch stop
    eventually test -e finished
    run -3 --separate-stderr wakelog show -f --bare run.wakez
    (($(in_order run.wakez) > 5000))
    wakelog record -o next.wakez -- "$APP"
    [ -z "$(find "$WAKELOG_DIR" -mindepth 1 -type d)" ]
}

@test "a stopped recorder does not hang the program, and counts what it missed" {
    WAKELOG_SIZE=256K start wakelog record -o run.wakez -- \
        "$APP" say up wait go flood 2 100000 mark flooded wait more flood 1 50000 2>told
    eventually shows run.wakez up
    kill -STOP "$PID"
    touch go
    eventually test -e flooded
    kill -CONT "$PID"
    touch more
    finishes "$PID" 0
    wakelog show --json run.wakez | grep -q '"lost"'
    [ "$(total run.wakez)" = 250001 ]
    grep -q "^wakelog: $((250001 - $(wakelog show --bare run.wakez | wc -l))) records were lost" told
}

@test "a running program does not wait for a recorder that is slow, and the loss is counted" {
    WAKELOG_SIZE=256K start "$APP" say up mark up wait go flood 1 2000000
    local app=$PID
    eventually test -e up
    start wakelog record -o run.wakez "$app" 2>told
    eventually test -s run.wakez
    # The mark of a recorder that writers do not wait for. A stall could only be shown by timing.
    grep -qa listener "$WAKELOG_DIR"/*.wake
    kill -STOP "$PID"
    touch go
    wait "$app"
    kill -CONT "$PID"
    finishes "$PID" 0
    [ "$(total run.wakez)" = 2000000 ]
    grep -q 'records were lost.*--wait' told
}

@test "when the archive cannot grow the program runs on, and the loss is counted" {
    run -125 bash -c 'ulimit -Sf 32; exec wakelog record -o run.wakez -- \
        bash -c "ulimit -Sf unlimited; exec $0 flood 1 500000 mark finished"' "$APP"
    [[ $output == *'cannot write run.wakez'* && -e finished ]]
    run -0 wakelog show -n 1 run.wakez
    [ "$(total run.wakez)" = 500000 ]
    run -125 wakelog record -o /dev/full -- "$APP" flood 1 500000 mark again
    [ -e again ]
}

@test "rotated files keep to their size and number, and each can be read alone" {
    wakelog record -o all.wakez --rotate 16K -- "$APP" flood 1 200000
    [ "$(in_order all.wakez*)" = 200000 ]
    wakelog record -o run.wakez --rotate 16K --keep 3 -- "$APP" flood 1 200000
    local files=(run.wakez*) file
    [ "${#files[@]}" = 3 ]
    for file in "${files[@]}"; do
        run ! is_longer "$file" 16384
        run -0 wakelog show -n 1 --bare "$file"
        [[ $output == '0 '* ]]
    done
    shows run.wakez '0 199999'

    rm run.wakez
    run -125 wakelog record -o run.wakez --rotate 16K -- true
    wakelog record -o run.wakez --rotate 16K --force -- "$APP"
    [ "$(echo run.wakez*)" = run.wakez ]
}

@test "show -f follows a growing archive through rotation to its end" {
    start wakelog record -o run.wakez --rotate 16K -- "$APP" flood 1 1 wait go endless stop >count
    local recorder=$PID
    eventually shows run.wakez '0 0'
    start wakelog show -f --bare run.wakez >seen
    eventually test -s seen
    touch go
    eventually test -e run.wakez.3
    touch stop
    finishes "$recorder" 0
    finishes "$PID" 0
    [ "$(tail -n +2 seen | "$(program count_flood)")" = "$(<count)" ]
}

@test "-n and --since leave the early blocks unread" {
    wakelog record -o run.wakez -- "$APP" flood 1 1000000 say last
    local time
    time=$(wakelog show -n 1 --json run.wakez | jq -r 'select(.kind == "log").time')
    printf 'spoilt' | dd of=run.wakez bs=1 seek=5000 conv=notrunc status=none
    run -0 wakelog show -n 2 --bare run.wakez
    [ "$output" = $'0 999999\nlast' ]
    run -0 wakelog show --since "$time" --bare run.wakez
    [ "$output" = last ]
    run -0 wakelog show -n 1 --match 'level info' --bare run.wakez
    [ "$output" = last ]
    run -3 wakelog show --match 'level info' --bare run.wakez
    [[ $output == *damaged*last ]]
}

@test "-n searches further back for what a filter keeps, and --until leaves the end unread" {
    wakelog record -o run.wakez -- "$APP" say first say second flood 1 1000000 say last
    [ "$(wakelog show -n 2 --match 'level info' --bare run.wakez | xargs)" = 'second last' ]
    [ "$(wakelog show -n 9 --match 'level info' --bare run.wakez | xargs)" = 'first second last' ]
    printf 'spoilt' | dd of=run.wakez bs=1 seek=$(($(stat -c %s run.wakez) * 3 / 4)) conv=notrunc status=none
    run -3 wakelog show --match 'level info' run.wakez
    run -0 wakelog show --until 1h run.wakez
    run -0 wakelog export --to journal --until 1h run.wakez
}

@test "a newer archive is refused by name" {
    wakelog record -o run.wakez -- "$APP" say hello
    printf '\x40' | dd of=run.wakez bs=1 seek=12 conv=notrunc status=none
    run -2 wakelog show run.wakez
    [[ $output == *features*newer* ]]
    printf '\x03' | dd of=run.wakez bs=1 seek=8 conv=notrunc status=none
    run -2 wakelog show run.wakez
    [[ $output == *'version 3'* ]]
}

@test "postmortem finds the stack of a child that crashed" {
    ulimit -c 0
    WAKELOG_CRASH=1 wakelog record -o run.wakez -- \
        "$APP" say parent run "$APP say last-words raise 6; true"
    rm -r "$WAKELOG_DIR"
    run -0 wakelog postmortem run.wakez
    [[ $output == *SIGABRT*recorded.c*last-words* ]]
}

@test "a child that the shell gave the recorder is not waited for" {
    timeout 30 bash -c 'exec wakelog record -o run.wakez -- sh -c "exit 7" 2> >(cat >said)' 3>&- || echo $? >status
    [ "$(<status)" = 7 ]
}
