#!/usr/bin/env bats
# why on each kind of target, and on processes that keep it out.
# shellcheck disable=SC1112,SC2030,SC2031,SC2154
load helpers
load puppet
load metronome

setup_file() {
    export SILENT=$BATS_FILE_TMPDIR/silent
    compile "$SILENT" -DWAKE_MAX_LEVEL=WAKE_LEVEL_DEBUG "$ROOT/tests/programs/silent_sites.c"
}

# answer TARGET SELECTOR: prints the answer, less the line on how a program ended.
answer() { wakelog why "$@" | grep -v 'no longer running'; }

# cause TARGET SELECTOR: prints the words with which the answer starts.
cause() { answer "$@" | sed -E 's/:.*|(,| on) (by )?(the|a) rule.*//; q'; }

# row SELECTOR CAUSE [CAUSE_IN_EXECUTABLE]: what each target says. One that differs must say why.
row() {
    local target
    for target in "$PID" ./core ./run.wakez; do
        same "$target: $(cause "$target" "$1")" "$target: $2"
    done
    same "$(cause "$SILENT" "$1")" "${3:-$2}"
    [ -z "${3:-}" ] || [[ $(answer "$SILENT" "$1") == *'executable or library cannot tell'* ]]
    if [[ $(answer "$PID" "$1") == *"the rule '"* ]]; then
        same "$(answer ./core "$1" | head -1)" "$(answer "$PID" "$1" | head -1)"
        [[ $(answer ./run.wakez "$1") == *'An archive cannot tell'* ]]
    fi
}

@test "a trace, a core, an archive and an executable agree, or say what they cannot tell" {
    need gcore
    ! sanitized || skip "a sanitizer's core is too large"
    start_puppet "$SILENT"
    wakelog set "$PID" 'format switched =_; format quiet -p; format conditional if conn==7 +p'
    wakelog set "$PID" 'format limited +r' --limit 1/1h
    wakelog set "$PID" 'module plugin +p' --pending
    tell run
    gcore -o core "$PID" >/dev/null || skip "gcore cannot attach here"
    mv "core.$PID" core
    wakelog save -o run.wakez "$PID"

    local quiet='Recorded, but not printed'
    row 'level trace' 'Removed by the build'
    row 'file slient_sites.c' 'No such site'
    row 'format costly' 'Off by default'
    row 'format inside' 'Behind a guard, it seems'
    row 'format only' "$quiet"
    row 'format warning' Printed
    row 'format switched' Off "$quiet"
    row 'format quiet' "$quiet" Printed
    row 'format conditional' 'Under a condition' "$quiet"
    row 'format limited' 'Held back by a limit of 1/3600s' "$quiet"
    row 'format never' 'On, but not reached' "$quiet"

    same "$(answer "$SILENT" 'level trace')" "$(answer "$PID" 'level trace')"
    same "$(cause ./core 'module plugin')" 'Not loaded yet'
    [[ $(answer ./run.wakez 'module plugin') == *'cannot tell whether a rule was waiting'* ]]
}

@test "a saved list tells flags, but neither levels nor causes" {
    start_puppet "$SILENT"
    wakelog list "$PID" >sites
    run -1 wakelog why ./sites 'level debug'
    [[ $output == 'Unknown: ./sites cannot tell the levels of its sites.'* ]]
    run -0 wakelog why ./sites 'func plain'
    [[ $output == *'saved list cannot tell'* && $output != *default* && $output != *stderr* ]]
}

@test "a guard that has closed again holds back the sites inside it, and no others" {
    start_puppet "$SILENT"
    wakelog set "$PID" 'format enabled +r'
    tell run
    wakelog set "$PID" --reset
    sleep 0.2
    tell run
    wakelog save -o run.wakez "$PID"
    for target in "$PID" ./run.wakez; do
        same "$(cause "$target" 'format inside')" 'Behind a guard, it seems'
        same "$(cause "$target" 'format after')" 'Recorded, but not printed'
    done
}

@test "a program with file capabilities, and a set-id bit that changes nothing" {
    ((EUID == 0)) || skip "only root can give a file capabilities"
    need setcap
    ! sanitized || skip "a sanitizer cannot read its own /proc in such a program"
    cp "$(variant passive -DWAKE_PASSIVE)" own
    chmod u+s own
    start_puppet ./own
    run -1 --separate-stderr wakelog why "$PID" 'func rare'
    [[ $output == *WAKE_PASSIVE* ]]

    cc -I"$ROOT/include" -o capable "$ROOT/tests/programs/silent_sites.c" "$BUILD/libwakelog.a"
    setcap cap_net_bind_service+ep capable || skip "this file system has no capabilities"
    printf '#!/bin/sh\nexec setpriv --reuid 65534 --regid 65534 --clear-groups ./capable\n' >launch
    chmod 755 . launch capable
    start_puppet ./launch
    run -1 --separate-stderr wakelog why "$PID" 'format only'
    [[ $output == 'No trace: '*'has file capabilities, so it ignores WAKELOG'* ]]
}

@test "a 32-bit program is said to be privileged only if it is" {
    [ "$(uname -m)" = x86_64 ] || skip "only x86-64 runs i386 programs"
    need i686-linux-gnu-gcc
    "$ROOT/scripts/amalgamate" .
    i686-linux-gnu-gcc -static -I. -DWAKE_PASSIVE -o narrow \
        "$ROOT/tests/programs/silent_sites.c" wakelog.c
    ./narrow </dev/null || skip "this kernel runs no 32-bit programs"
    start_puppet ./narrow
    run -1 --separate-stderr wakelog why "$PID" 'format only'
    [[ $output == *WAKE_PASSIVE* ]]

    ((EUID == 0)) || return 0
    install -m 2755 -g 65534 narrow privileged
    start_puppet ./privileged
    grep -q '^Gid:.*65534' "/proc/$PID/status" || skip "this file system ignores set-id bits"
    run -1 --separate-stderr wakelog why "$PID" 'format only'
    [[ $output == 'No trace: '*'is set-id, so it ignores WAKELOG'* ]]
}

@test "a process that /proc hides is not said to have no trace" {
    ((EUID == 0)) || skip "only root can act as another user"
    unshare --mount mount -t proc -o hidepid=2 proc /proc || skip "cannot mount /proc here"
    ! sanitized || skip "a sanitizer needs its own /proc"
    start_puppet "$SILENT"
    install -m 755 "$BUILD/wakelog" wakelog
    chmod 755 .
    # shellcheck disable=SC2016
    run -2 unshare --mount sh -c 'mount -t proc -o hidepid=2 proc /proc &&
        exec setpriv --reuid 65534 --regid 65534 --clear-groups ./wakelog why "$0" "func plain"' "$PID"
    [[ $output == *"cannot look into process $PID"*sudo* && $output != *[Nn]'o trace'* ]]
}

@test "a number too large for a pid is not cut down to another process's" {
    start sleep 60
    run -1 wakelog why "$PID" 'func main'
    [[ $output == *'No sites'* ]]
    run -1 wakelog why $((PID + 2 ** 32)) 'func main'
    [[ $output == *'no process'* && $output != *'No sites'* ]]
}

@test "a curly quote is pointed at" {
    for selector in 'format “only recorded”' 'format ‘only’' 'format "only recorded”' '‘format only’'; do
        run -2 wakelog why "$SILENT" "$selector"
        [[ ${lines[0]} == *'curly quote'* && ${lines[-1]} == *^* ]]
    done
}
