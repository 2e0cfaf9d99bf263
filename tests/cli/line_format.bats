#!/usr/bin/env bats
# WAKELOG_FORMAT, wake_set_format and show --format.

load helpers

ODD=$'a"\\\e[31m\n{msg}\xff\xc2\x9b é'

setup() {
    setup_sandbox
    STEPS=$(program output_steps)
}

@test "a json line is that of show --json" {
    WAKELOG=+p WAKELOG_FORMAT=json "$STEPS" "types=$ODD" "$(printf '\1%.0s' {1..3000})" 2>printed
    [ "$(wc -l <printed)" = 4 ]
    wakelog show --json | grep '"level"' | cmp - printed
    wakelog show --format json | cmp - <(wakelog show --json)
}

@test "a printed exit has the duration that show gives it" {
    cat >calls.c <<'END'
#include <wakelog.h>
static void descend(int depth) { WAKE_SCOPE(); if (depth) descend(depth - 1); }
static void never_exits(void) { WAKE_ENTER(); }
static void never_enters(void) { WAKE_EXIT(); }
static void marked(void) { WAKE_ENTER(); never_exits(); descend(300); never_enters(); WAKE_EXIT(); }
int main(void) { marked(); never_exits(); WAKE_INFO("back"); never_enters(); }
END
    compile calls calls.c
    WAKELOG=+pr WAKELOG_FORMAT=json ./calls 2>printed
    [ "$(grep -c duration_ns printed)" = 302 ]
    wakelog show --json | grep '"level"' | cmp - printed
}

@test "a thread that prints much still prints the lines of show" {
    WAKELOG=+p "$STEPS" "types=$ODD"{,}{,}{,}{,}{,} levels={1..20} flood=200 2>printed
    wakelog show | grep -v '^-- ' | sort | cmp - <(sort printed)
}

@test "json names the host and the program with no trace too" {
    WAKELOG_SIZE=0 WAKELOG_FORMAT=$' JSON\r' "$STEPS" one 2>printed
    [ "$(jq -r '.host + " " + .program' printed)" = "$(uname -n) output_steps" ]
}

@test "every key of JSON is a field, and show gives the same line" {
    "$STEPS" one
    keys=$(wakelog show --json | jq -r 'select(.kind == "log") | keys_unsorted | map("{\(.)}") | join("|")')
    WAKELOG_FORMAT=$keys "$STEPS" one 2>printed
    wakelog show --json | jq -r 'select(.kind == "log") | map(tostring) | join("|")' |
        cut -d'|' -f1,2,4- | cmp - <(cut -d'|' -f1,2,4- printed)
    TZ=Asia/Kolkata WAKELOG=+p WAKELOG_FORMAT="{local} $keys" "$STEPS" "types=$ODD" 2>printed
    TZ=Asia/Kolkata wakelog show --format "{local} $keys" | grep -v '^-- ' | cmp - printed
}

@test "logged text stays text" {
    run -0 env WAKELOG_FORMAT='{msg}' "$STEPS" "$ODD"
    [ "$output" = $'a"\\\\x1b[31m\n    {msg}\\xff\\xc2\\x9b é' ]
}

@test "widths, braces and absent fields" {
    run -0 env WAKELOG_FORMAT=$'{{{level:6}}}{ MSG :>4}[{class}]%s\r\n \n' "$STEPS" éé
    [ "$output" = '{warn  }  éé[]%s' ]
}

@test "levels can have the names of an older log" {
    WAKELOG=+p WAKELOG_FORMAT='{level:ERR,warning,,.,é}|' "$STEPS" levels=x 2>printed
    [ "$(tr -d '\n' <printed)" = 'ERR|warning||.|' ]
}

@test "times are as date gives them" {
    pattern='%Y %y %m %b %d %e %a %H %M %S %F %T %s %N %3N %6N %z %:z %%'
    for zone in UTC America/St_Johns Australia/Lord_Howe '<+0545>-5:45'; do
        IFS='|' read -r ns usual local utc < <(TZ=$zone WAKELOG_FORMAT="{ns}|{local}|{local:$pattern}|{time:$pattern}" "$STEPS" one 2>&1)
        at=@${ns::-9}.${ns: -9}
        [ "$usual" = "$(TZ=$zone date -d "$at" +%FT%T.%N%:z)" ]
        [ "$local" = "$(TZ=$zone LC_ALL=C date -d "$at" "+$pattern")" ]
        [ "$utc" = "$(LC_ALL=C date -u -d "$at" "+$pattern")" ]
    done
}

@test "local time holds in a signal handler after chroot" {
    unshare --map-root-user true || skip "needs a user namespace"
    sanitized && skip "sanitizers need /proc"
    mkdir empty
    TZ=Asia/Kolkata WAKELOG_FORMAT='{local:%z}' unshare --map-root-user \
        "$STEPS" chroot=empty 'format={local:%:z}' two 2>printed
    [ "$(xargs <printed)" = "+0530 +05:30" ]
}

@test "the kernel's prefix wins over the format" {
    run -0 env WAKELOG=+pf WAKELOG_FORMAT=json "$STEPS" one
    [ "$output" = "take_step: one" ]
}

@test "a bad format gets one line and the usual prefix" {
    for format in '{mesg}' '{msg' 'msg}' '{}' jsno '{count}' '{level:x}' '{level:a,b}' '{level:999}' '{time:%Q}' \
        '{time:5}' $'{level}\n{msg}' "{msg}$(printf %1024s .)" "$(printf '{pid}%.0s' {1..129})"; do
        run -0 env WAKELOG_FORMAT="$format" "$STEPS" one
        [[ ${lines[0]} == "wakelog: WAKELOG_FORMAT is ignored: "* && ${lines[1]} == 20*": one" ]]
        [ ${#lines[@]} = 2 ]
        run -2 wakelog show --format "$format"
    done
    run -2 wakelog show --format '{msg}' --json
}

@test "wake_set_format changes the line, also for a sink, or nothing" {
    "$STEPS" 'format=<{msg}>' 'format={oops}' one sink=mine two sink= format= three >out 2>err
    [ "$(xargs <out)" = "0 -22 mine 2 <two> 0" ]
    [[ $(xargs <err) == "<one> 20"*": three" ]]
}
