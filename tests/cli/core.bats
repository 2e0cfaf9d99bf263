#!/usr/bin/env bats
# Traces and stacks from core files.
load helpers
load crasher

setup_file() { build_crasher; }

# The offset of the largest segment of ./core that starts with the magic of a trace.
trace_offset() {
    local offset size
    readelf -lW core | awk '$1 == "LOAD" { print $2, $5 }' | while read -r offset size; do
        if [ "$(dd if=core bs=1 skip=$((offset + 1)) count=4 status=none | tr -d '\0')" = WAKT ]; then
            echo $((size)) $((offset))
        fi
    done | sort -n | tail -n 1 | cut -d' ' -f2
}

# pool_offset TRACE_OFFSET: where the pool lies in ./core. The header gives its offset at byte 56.
pool_offset() {
    local offset address size pool=
    while read -r _ offset address _ size _; do
        ((offset != $1 || size == 0)) || pool=$((address + $(od -An -tu8 -j $(($1 + 56)) -N8 core)))
        [ -z "$pool" ] || ((pool >= address + size)) || { echo $((offset + pool - address)) && return; }
    done < <(readelf -lW core | grep LOAD)
}

@test "a core holds the whole trace, with no handler, trace file or binary" {
    cp "$CRASHER" app
    dump "$PWD/app" idlers chatter fault
    wakelog show --bare >from-trace
    rm -r app "$WAKELOG_DIR"
    wakelog show --bare ./core | cmp - from-trace
    [ "$(wc -l <from-trace)" = 20003 ]
    [ "$(end_signal ./core)" = 11 ]
    wakelog list ./core | grep -q "about to fault"
    run -0 wakelog postmortem ./core
    [[ $output == *"$PWD/app is gone"*"SIGSEGV"*"0x1230"*"about to fault"* ]]
}

@test "postmortem gives every thread's stack and last records, the faulting thread first" {
    dump "$CRASHER" idlers thread fault
    run -0 wakelog postmortem ./core
    [ "$(grep -c '^thread ' <<<"$output")" = 4 ]
    [[ $(grep -m1 '^thread ' <<<"$output") == *SIGSEGV* ]]
    [[ $output == *"crasher.c:$(line_of "the fault")"*"about to fault"*" idle at "*"is idle"* ]]
    [[ $output == *" main at "* && $output != *"not known"* ]]
}

@test "catching leaves the core's signal, address and stack as they were" {
    for death in fault abort; do
        dump "$CRASHER" "$death"
        wakelog postmortem ./core >plain
        dump "$CRASHER" catch "$death"
        wakelog postmortem ./core >caught
        for report in plain caught; do
            sed -nE 's/^  (#[0-9]+) +0x[0-9a-f]+/\1/p; s/^thread [^:]*(.*[^0-9])[0-9]*$/\1/p' \
                "$report" >"$report.stack"
        done
        grep -q " main at " plain.stack
        diff plain.stack caught.stack
    done
}

@test "a stack overflow is shown from end to end in a few lines" {
    ulimit -Ss 1024
    dump "$CRASHER" overflow
    run -0 wakelog postmortem ./core
    [[ $output == *"stack overflow"*" recurse at "*"the same call"*" main at "* ]]
    ((${#lines[@]} < 40))
}

@test "gcore of a running program holds its trace, and names no signal" {
    need gcore
    start "$CRASHER" idlers note hang >out
    eventually grep -q waiting out
    gcore -o taken "$PID" >/dev/null 2>&1 || skip "this machine does not let gdb attach"
    rm -r "$WAKELOG_DIR"
    [ "$(wakelog show --bare "./taken.$PID" | tail -n 1)" = "last words" ]
    [ "$(end_signal "./taken.$PID")" = null ]
    run -0 wakelog postmortem "./taken.$PID"
    [[ $output == *"while the program ran"*" idle at "* && $output != *died* ]]
}

@test "a core with no trace still gives its stacks" {
    WAKELOG_SIZE=0 dump sh -c 'kill -SEGV $$'
    run -0 wakelog postmortem ./core
    [[ $output == *"executable  $(realpath /bin/sh)"*SIGSEGV*"holds no trace"*"#1 "* ]]
    run -1 wakelog show ./core
    [[ $output == *"holds no trace"* ]]
}

@test "a core cut before, inside and after its trace shows what survives, with a warning" {
    dump "$CRASHER" chatter fault
    wakelog show --bare ./core >whole
    local offset size
    offset=$(trace_offset)
    size=$(stat -c %s core)

    head -c $((size - 8192)) core >after
    run -3 --separate-stderr wakelog show --bare ./after
    [[ $output == "$(<whole)" && ${stderr:?} == *"cut short"* ]]

    head -c $(($(pool_offset "$offset") + 100000)) core >inside
    run -3 --separate-stderr wakelog show --bare ./inside
    # Rare records lie together, so the last of them may be before the cut too.
    [[ $output == "record 0"* && $(<whole) == "$(grep ^record <<<"$output")"?* ]]
    [[ $stderr == *"through its trace"* ]]
    run -1 grep -vxFf whole <<<"$output"

    head -c "$offset" core >before
    run -3 wakelog show ./before
    [[ $output == *"no trace is in what is left"* ]]
    run -3 wakelog postmortem ./before
    [[ $output == *SIGSEGV*"store_badly at "* ]]

    for size in 20 64 700 3000; do
        head -c "$size" core >stub
        run -3 wakelog postmortem ./stub
    done
}

@test "a compressed core reads the same, also from a pipe or cut short" {
    need zstd
    dump "$CRASHER" chatter fault
    zstd -q core
    wakelog show ./core >plain
    wakelog show ./core.zst | cmp - plain
    zstd -dc core.zst | wakelog show /dev/stdin | cmp - plain
    wakelog postmortem ./core.zst | grep -q " main at "

    head -c -3 core.zst >cut.zst
    run -3 wakelog show ./cut.zst
    [[ $output == *"cut short"*"record 19999"* ]]

    TMPDIR=$PWD/absent run -2 wakelog show ./core.zst
    [[ $output == *TMPDIR* ]]
    zstd -q plain
    run -2 wakelog show ./plain.zst
    [[ $output == *"is packed, but holds no"*"core file"* ]]
}

@test "a rebuilt binary is named and not used" {
    cp "$CRASHER" app
    dump "$PWD/app" fault
    rm app
    cp "$BUILD/wakelog" app
    run -0 wakelog postmortem ./core
    [[ $output == *"$PWD/app does not match"* && $output != *" fault at "* ]]
    mkdir saved
    cp "$CRASHER" saved/app
    wakelog postmortem --binary saved ./core | grep -q " fault at "
}

@test "the core of a forked child is that child's" {
    dump "$CRASHER" note child fault
    local child
    child=$(wakelog show --json ./core | jq 'select(.msg == "about to fault").pid')
    run -0 wakelog postmortem ./core
    [[ $output == *"pid $child "*"in thread $child/$child"* ]]
}

@test "after mlockall the core still holds the last record" {
    WAKELOG_SIZE=256K run "$CRASHER" lock
    [ "$status" != 77 ] || skip "this user may not lock memory"
    WAKELOG_SIZE=256K dump "$CRASHER" note lock chatter fault
    [ "$(wakelog show --bare -n 1 ./core)" = "about to fault" ]
}

@test "under a low RLIMIT_FSIZE the program runs on, and its core holds the last record" {
    need_cores
    mkfifo input
    start prlimit --fsize=1048576: --core=unlimited sh -c "exec '$CRASHER' flood await fault <>input" >out
    eventually grep -q waiting out
    prlimit --pid "$PID" --fsize=unlimited # or it would cut the core too
    echo >input
    wait "$PID" || [ $? = 139 ]
    [ "$(wakelog show --bare -n 1 ./core*)" = "about to fault" ]
}

@test "where no trace can be made the core still holds the last record" {
    touch file
    WAKELOG_DIR=$PWD/file/traces dump "$CRASHER" catch flood fault
    [ "$(wakelog show --bare -n 1 ./core)" = "about to fault" ]
    [ "$(end_signal ./core)" = 11 ]
}
