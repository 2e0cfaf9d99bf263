#!/usr/bin/env bats
# The words if, limit, for and reset in rules.
load helpers
load puppet

setup() {
    setup_sandbox
    APP=$(program conditional)
}

# shown [OPTION...]: the messages of the newest trace.
shown() {
    wakelog show --json "$@" | jq -r 'select(.kind == "log").msg'
}

# chooses SELECTOR FIELD EXPECTED: the rule records just the calls whose messages have these words.
chooses() {
    WAKELOG="$1 +r" "$APP" >evaluated
    same "$(shown | cut -d' ' -f"$2" | tr -d , | paste -sd' ')" "$3"
}

@test "a condition compares numbers, names and text" {
    chooses 'format retry if arg1<0' 2 '-3 -2 -1'
    chooses 'format retry if arg1 >= -1 if arg2<=0x96' 2 '-1 0'
    chooses 'format retry if arg2&1 +r; format retry if arg1&8 if arg1>0' 2 '8'
    chooses 'format retry if arg3=="bulk mail"' 2 '-3 2 7'
    chooses "format retry if arg3!='bulk*' if arg1<3" 2 '-1 0 1'
    chooses 'format retry if any==7' 2 '0 5 7'
    chooses 'if arg1==ARMED if arg2&WRITE' 5 'READ|WRITE WRITE'
    chooses 'format port if arg1==2 if arg2==2' 3 'ACTIVE'
    chooses 'format load if arg2>0.75' 2 '0.800000 1.000000 1.100000'
    chooses 'format load if arg3>18446744073709551614' 2 '0.000000'
    chooses 'module forwarded if arg1>9' 2 '10 11'
    chooses 'if arg4!=0' 1 ''
    chooses 'if absent!=0' 1 ''
    same "$(<evaluated)" 0
}

@test "where a condition fails its rule is absent, and later rules win" {
    chooses 'format retry +r; if arg1>-2 -r; format retry if arg1==4' 2 '-3 -2 4'
    chooses 'format retry if arg1==1 +r; format retry -r; if arg1==-3' 2 '-3'
    WAKELOG='format retry +r; if arg2==100 format retry +pf' "$APP" 2>printed
    same "$(<printed)" 'retry: {conn=2} retry -1 after 100 on fast'
    same "$(shown | wc -l)" 12
}

@test "calls that a condition turns away use up no limit and are no loss" {
    chooses 'format retry if arg1>3 limit 2/d' 2 '4 5'
    same "$(wakelog show --json | jq -r 'select(.count) | "\(.kind) \(.count)"')" 'limited 3'
}

@test "a condition on a tag or thread is tested before the arguments are evaluated" {
    chooses 'format retry if conn==0' 2 '0 3 6'
    same "$(<evaluated)" 3
    chooses 'format retry if conn!=0 limit 2/d' 2 '-2 -1'
    same "$(<evaluated)" 2
    THREADS=1 chooses 'if thread==db-* if queue=="bulk*"' 2,4 '1 db-1'
    same "$(<evaluated)" 1
}

@test "a condition means the same when recording and when reading back" {
    local lefts=(arg1 arg2 arg3 any pid conn queue) signs=('==' '!=' '<' '<=' '>' '>=' '&')
    local numbers=(0 1 2 7 -2 100 0x3) texts=(ARMED '"bulk*"' '*' 0.5 '"(null)"' 'fas?')
    local round rules selector tests matched=0
    condition() {
        case $((RANDOM % 5)) in
        0) tests+=" if thread${signs[RANDOM % 2]}db-*" ;;
        1) tests+=" if ${lefts[RANDOM % 4]}${signs[RANDOM % 2]}${texts[RANDOM % 6]}" ;;
        *) tests+=" if ${lefts[RANDOM % 7]}${signs[RANDOM % 7]}${numbers[RANDOM % 7]}" ;;
        esac
    }
    RANDOM=1
    export THREADS=1
    WAKELOG=+r "$APP"
    mv "$WAKELOG_DIR"/*.wake all.wake
    for ((round = 0; round < 40; round++)); do
        rules='' selector=''
        for _ in $(seq $((1 + round % 2))); do
            tests=''
            condition
            ((RANDOM % 2)) || condition
            [[ $tests == *pid\&* ]] && tests=' if pid>0'
            rules+="$tests +r;" selector+="$tests;"
        done
        echo "$rules"
        WAKELOG=$rules "$APP"
        shown >recorded
        shown all.wake --match "$selector" | diff - recorded
        [ ! -s recorded ] || matched=$((matched + 1))
    done
    ((matched >= 15))
}

@test "list and why show conditions, and a saved list still reads" {
    WAKELOG='format retry if arg3=="bulk mail" limit 5/s +p' "$APP" 2>/dev/null
    wakelog list --match 'format retry' | tee saved
    [[ $(<saved) == *" =_ \"retry %d after %u on %s\" # if arg3=='bulk mail' limit 5/1s +p" ]]
    same "$(wakelog list saved --json | jq -r .format)" 'retry %d after %u on %s'
    same "$(wakelog list --json | jq -r '.conditions[]?')" 'if arg3=="bulk mail" limit 5/1s +p'
    run -0 wakelog why conditional 'format retry'
    [[ $output == *'Under a condition'*'if arg3=="bulk mail"'* ]]
}

@test "a bad condition is refused with the word pointed at" {
    start_puppet
    run -2 wakelog set "$PID" 'func rare +p; if conn=5 +p'
    same "${lines[2]}" '                     ^~~~~~'
    run -2 wakelog set "$PID" 'if conn==1,2 +p'
    [[ $output == *'a list of values'*'its own rule'* ]]
    wakelog set --dry-run "$PID" 'if conn=="1,2" +p'
    run -2 wakelog set "$PID" 'format “link down” +p'
    [[ $output == *'curly quote'* ]]
    run -2 wakelog show "$PID" --match 'level debug for 1s'
    same "$(wakelog list "$PID" --match 'func rare' | grep -c =p)" 0
}

@test "reset is a word of wake_control, and for one of WAKELOG" {
    WAKELOG='format port +r' "$APP" 'format retry +r' 'format load +r; reset; format "no arg" +r'
    same "$(shown | cut -d' ' -f1 | sort -u | paste -sd' ')" 'no port'
    WAKELOG='trace for 1ns; format "no arg" +r for 1h' "$APP" 2>printed
    same "$(shown | sort -u)$(<printed)" 'no arguments'
    wakelog show | grep 'time is up for: trace'
}

@test "a set that is killed just before or after its swap has changed all of its sites or none" {
    need gdb
    start_puppet
    local stop before after
    before=$(wakelog list "$PID")
    after=$(wakelog set "$PID" +p >/dev/null && wakelog list "$PID")
    : >printed
    tell rare
    local all
    all=$(messages <printed)
    for stop in echo finish; do
        wakelog set "$PID" --reset
        gdb -q -batch -nx -ex 'break wake_rule_store_append' -ex run -ex $stop \
            --args wakelog set "$PID" +p >gdb.log 2>&1 || true
        grep -q '^Breakpoint 1[,.]' gdb.log || skip "gdb cannot stop the command here"
        if [ $stop = echo ]; then
            prints rare ''
            same "$(wakelog list "$PID")" "$before"
        else
            prints rare "$all"
            same "$(wakelog list "$PID")" "$after"
        fi
    done
}
