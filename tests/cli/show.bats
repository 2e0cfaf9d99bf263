#!/usr/bin/env bats
# The options of show.

load helpers

setup() {
    setup_sandbox
    CASES=$(program show_cases)
    unset NO_COLOR PAGER WAKELOG_PAGER
}

# shown OPTION...: the messages, on one line.
shown() {
    wakelog show --bare "$@" | paste -sd ,
}

# value_in MESSAGE KEY
value_in() {
    wakelog show --json | jq -r --arg msg "$1" "select(.msg == \$msg).$2"
}

# Starts a program that records each line written to descriptor 7.
start_echo() {
    mkfifo input
    exec 7<>input
    start sh -c "exec '$CASES' echo <input >ready 7>&-"
    ECHO=$PID
    eventually test -s ready
}

# follow OPTION...: writes into the file `followed`.
follow() {
    start wakelog show -f "$@" >followed 7>&-
}

on_terminal() {
    TERM=xterm script -qec "$1" /dev/null </dev/null
}

@test "-n counts records, not lines or notices" {
    "$CASES" types
    [ "$(wakelog show -n 2 | grep -c '^2')" = 2 ]
    [ "$(wakelog show -n 1 --json | jq -r .kind | paste -sd ,)" = log,end ]
    [ "$(wakelog show -n 99)" = "$(wakelog show)" ]
    [ -z "$(wakelog show -n 0)" ]
}

@test "-n applies after the other filters" {
    "$CASES" count 9
    [ "$(shown -n 2 --match 'level debug')" = "even 6,even 8" ]
    [ "$(shown -n 2 --until "$(value_in 'odd 3' time)")" = "even 2,odd 3" ]
}

@test "a tail that is too long to hold is still exact" {
    WAKELOG_SIZE=32M "$CASES" count 400000
    wakelog show --bare -n 300000 | cmp - <(wakelog show --bare | tail -n 300000)
    wakelog show --bare -n 900000 | cmp - <(wakelog show --bare)
}

@test "--match tells silent sites from none" {
    "$CASES" count 3
    [ "$(shown --match 'format odd')" = "odd 1,odd 3" ]
    run -0 wakelog show --bare --match 'func leaf'
    [ -z "$output" ]
    run -1 --separate-stderr wakelog show --json --match 'func nowhere'
    [[ -z $output && ${stderr:?} == *"no site matches"* ]]
}

@test "--since and --until are inclusive, absolute or relative" {
    "$CASES" count 5
    [ "$(shown --since "$(value_in 'even 2' time)" --until "$(value_in 'even 4' time)")" = "even 2,odd 3,even 4" ]
    [ "$(shown --since 1h --until +1m)" = "$(shown)" ]
    [ -z "$(shown --until '1 hour ago')" ]
}

@test "--tid picks threads" {
    "$CASES" calls
    local main other
    { read -r main && read -r other; } < <(value_in work tid)
    [ "$(shown --tid "$other")" = "[,work,]" ]
    [ "$(shown --tid "$main,$other")" = "$(shown)" ]
    run -1 wakelog show --tid 4294967295
}

@test "bad options are refused by name" {
    "$CASES" count 1
    local bad
    for bad in -n-1 -nx --tid=1,,2 --since=5 --until=soon --match=nonsense; do
        run -2 wakelog show "$bad"
        [[ $output == *"'${bad#*[n=]}'"* || $output == *"'${bad#*=}'"* ]]
    done
    run -2 wakelog show --json --bare
    run -2 wakelog show --since 1m --until 2m
    run -2 env TZ=CET-1 wakelog show --since '2026-12-25 25:30'
    [[ $output == *"no such date or time"* ]]
}

@test "several targets are merged by time" {
    start_echo
    echo first >&7
    eventually sh -c "wakelog show $ECHO | grep -q first"
    "$CASES" count 1
    echo last >&7
    eventually sh -c "wakelog show $ECHO | grep -q last"
    [ "$(shown -n 3 "$WAKELOG_DIR"/*.wake)" = "first,odd 1,last" ]
}

@test "--json has every key, typed arguments and exact numbers" {
    "$CASES" types
    wakelog show --json >events
    [ "$(jq -r 'select(.kind == "log") | keys_unsorted | join(" ")' events | uniq)" = \
        "kind time ns host program pid tid thread level detail module file line func format args msg" ]
    sed -n 's/.*"args":\(.*\),"msg".*/\1/p' events | diff - <(
        cat <<'END'
[-1,18446744073709551615,-9223372036854775808,255,99,16]
[0.1,-0.0,1e+300,"NaN","-Infinity",-3,"a",null]
[{"value":-2,"name":"PORT_DOWN"},{"value":42,"name":"unknown(42)"}]
["01ff"]
["\"q\\\n-- 9 records lost\r\u001b[2J\ufffd\u009bé"]
END
    )
}

@test "logged text can neither pose as a notice nor drive a terminal" {
    "$CASES" types
    run -0 wakelog show -n 1
    [[ ${lines[0]} == *": \"q\\" ]]
    [ "${lines[1]}" = '    -- 9 records lost\r\x1b[2J\xff\xc2\x9bé' ]
    wakelog show -n 1 --bare | cmp - <(printf '"q\\\n-- 9 records lost\r\033[2J\xff\xc2\x9b\xc3\xa9\n')
}

@test "loss is a notice, and adds up" {
    WAKELOG_SIZE=1M "$CASES" count 100000
    wakelog show | grep -E '^-- .* [0-9]+ records lost$'
    wakelog show --format '{msg}' | grep -E '^-- .* [0-9]+ records lost$'
    [ "$(wakelog show --json | jq -n '[inputs | if .kind == "log" then 1 else .count // 0 end] | add')" = 100000 ]
}

@test "--tree indents by thread, and recovers from markers that do not pair" {
    "$CASES" calls
    wakelog show --tree >lines
    grep -v '^-- ' lines | cut -d ' ' -f 3- | cut -c 49- | sed -E 's/[0-9.]+ [num]?s\b/TIME/' | diff - <(
        cat <<'END'
calls: [
  leaf: [
    leaf: work
  leaf: ] TIME
  forgets_exit: [
  calls: back
  leaves_by_goto: [
  leaves_by_goto: ] TIME
  leaves_by_goto: out
  recurses: [
    recurses: [
    recurses: ] TIME
  recurses: ] TIME
leaf: [
  leaf: work
leaf: ] TIME
  jumps: [
calls: ] TIME (no exit seen of 1 inner call)
switches_on_midway: ] (no entry seen)
END
    )
}

@test "--tree knows that main is outermost, even without markers" {
    WAKELOG=+r "$CASES" unpaired
    local columns
    columns=$(wakelog show --tree | awk '!/^--/ { print match($0, /[a-z_]+: /) }')
    [ "$(head -n 1 <<<"$columns")" = "$(tail -n 1 <<<"$columns")" ]
    [ "$(sort -u <<<"$columns" | wc -l)" = 3 ]
}

@test "--tree pairs a scope that an exception leaves" {
    need c++
    cat >throws.cc <<'END'
#include <wakelog.h>
static void inner() { WAKE_SCOPE(); throw 1; }
int main() { try { inner(); } catch (int) { WAKE_INFO("caught"); } }
END
    CC=c++ compile throws throws.cc
    WAKELOG='+r' ./throws
    [ "$(shown)" = "[,],caught" ]
    wakelog show --tree | grep -E 'inner: \] [0-9.]+ [num]?s$'
}

@test "-f shows the tail, then what comes, and ends with the program" {
    start_echo
    follow -n 1 --bare "$ECHO"
    eventually test -s followed
    echo news >&7
    eventually grep -q news followed
    exec 7>&-
    wait "$PID"
    [ "$(paste -sd , followed)" = "odd 3,news" ]
}

@test "-f ends once --until has passed, or its reader has left" {
    start_echo
    [ "$(timeout 60 wakelog show -f --bare --until +100ms "$ECHO" | wc -l; echo "${PIPESTATUS[0]}")" = $'3\n0' ]
    run -0 bash -o pipefail -c "timeout 60 wakelog show -f --bare $ECHO | head -n 1"
    [ "$output" = "odd 1" ]
}

@test "a closed pipe ends it quietly, and a full disk loudly" {
    "$CASES" count 50000
    run -0 bash -o pipefail -c 'wakelog show --bare | head -n 1'
    [ "$output" = "odd 1" ]
    run -2 sh -c 'wakelog show >/dev/full'
    [[ $output == *"No space left on device" ]]
}

@test "a record that does not fit its format is damage, and the rest is shown" {
    "$CASES" count 3
    LC_ALL=C sed 's/even %ld/%ld %d%d/' "$WAKELOG_DIR"/*.wake >changed.wake
    run -3 --separate-stderr wakelog show --bare ./changed.wake
    [[ ${stderr:?} == *damaged* ]]
    [[ $output != *even* ]]
}

@test "colour and the pager are for terminals alone" {
    "$CASES" count 1
    export PAGER='sed s/^/paged:/'
    run -0 wakelog show
    [[ $output != *$'\e'* && $output != *paged:* ]]
    run -0 on_terminal 'wakelog show'
    [[ $output == paged:$'\e['*"odd 1"* ]]
    run -0 on_terminal 'NO_COLOR=1 wakelog show --no-pager'
    [[ $output == 2*"odd 1"* && $output != *$'\e'* ]]
    run -0 on_terminal 'WAKELOG_PAGER=no-such-pager wakelog show'
    [[ $output == *"odd 1"* ]]
    run -0 wakelog show --color always
    [[ $output == $'\e['* ]]
}
