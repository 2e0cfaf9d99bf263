#!/usr/bin/env bats
# shellcheck disable=SC2030,SC2031,SC2154
load helpers
load puppet

@test "one line is switched on and off in a running program" {
    start_puppet
    run -0 wakelog set "$PID" "file puppet.c line $(line_of 'some debug') +p"
    same "${lines[0]}" "1 site matched, 1 changed"
    prints run "an error,a warning,some debug"
    wakelog set puppet -p
    prints run ""
    wakelog set puppet func levels level trace +p
    prints run "some trace"
}

@test "a site that ran while off and one that never ran are both listed, and obey at once" {
    start_puppet
    tell run
    run -0 wakelog list "$PID" --match 'level trace detail 1'
    [[ ${lines[0]} == *'[net]levels =_ "some trace"' && ${lines[1]} == *'=_ "rare trace"' ]]
    wakelog set "$PID" '=_; level trace detail 1 +p'
    prints run "some trace"
    prints rare "rare trace"
}

@test "nonsense is refused whole, with the bad word pointed at" {
    start_puppet
    before=$(wakelog list "$PID")
    run -2 --separate-stderr wakelog set "$PID" 'func levels +p; fiel x.c +p'
    [[ ${stderr_lines[0]} == "wakelog: unknown keyword 'fiel'"* ]]
    same "${stderr_lines[1]}" "    func levels +p; fiel x.c +p"
    same "${stderr_lines[2]}" "                    ^~~~"
    run -2 wakelog set "$PID" 'debug:all file:elsewhere.log'
    tell "control +p; level loud +p"
    same "$REPLY" -22
    same "$(wakelog list "$PID")" "$before"
}

@test "bad options change nothing" {
    start_puppet
    for option in --for=0 --for=soon --for=-1s --limit=0/s --limit=10/x --limit=/s --limit=1/0s; do
        run -2 wakelog set "$PID" +p "$option"
        [[ $output == *"'${option#*=}'"* ]]
    done
    run -2 wakelog set "$PID"
    run -2 wakelog set "$PID" --reset --for 1s
    prints run "an error,a warning"
}

@test "level, detail, class and mask select sites" {
    start_puppet
    wakelog set "$PID" '-p; level error-info +p'
    prints run "an error,a warning,some info"
    wakelog set "$PID" '-p; detail 24 +p'
    prints run "link detail 2,plain detail 4"
    wakelog set "$PID" '-p; class ROUTE +p'
    prints run "route detail 3"
    wakelog set "$PID" '-p; mask 0x9 +p'
    prints run "an error,link detail 2"
}

@test "the prefix flags give the kernel's prefix" {
    start_puppet
    wakelog set "$PID" '-p; format "some info" +pmfl'
    prints run "net:levels:$(line_of 'some info'): some info"
}

@test "MTL_LOG applies before WAKELOG, and the short forms change p alone" {
    puppet=$(program puppet)
    same "$(MTL_LOG='error: net_trace:34' "$puppet" run 2>&1 >/dev/null | messages)" \
        "a warning,route detail 3,plain detail 4"
    same "$(MTL_LOG=all WAKELOG='net=error' "$puppet" run 2>&1 >/dev/null | messages)" "an error"
    same "$(wakelog show --bare | paste -sd,)" \
        "an error,a warning,some info,some debug,link detail 2"
    MTL_LOG='info:all file:own.log' "$puppet" run
    same "$(messages <own.log)" "an error,a warning,some info"
}

@test "a bad WAKELOG gives one line and the defaults" {
    run -0 --separate-stderr env WAKELOG='+p; net=loud' "$(program puppet)" run
    same "${#stderr_lines[@]}" 3
    [[ ${stderr_lines[0]} == *WAKELOG*net=loud* ]]
}

@test "wake_control returns the sites that it matched" {
    same "$("$(program puppet)" 'control func levels +f' 'control func none +p' | paste -sd,)" 5,0
}

@test "rules from a file mean the same however it was saved" {
    puppet=$(program puppet)
    printf '# mine\nfunc rare +p\nformat "some info" =f\n' >plain
    printf '\xef\xbb\xbf# mine\r\n\r\n\tfunc\trare\t+p \r\nformat "some info" =f' >windows
    tr '\n' '\r' <plain >returns
    expected=$(wakelog set "$puppet" --dry-run @plain)
    same "$(wc -l <<<"$expected")" 3
    for file in windows returns; do
        same "$(wakelog set "$puppet" --dry-run @$file)" "$expected"
        same "$(WAKELOG=@$file "$puppet" rare 2>&1 >/dev/null | messages)" "rare path,rare trace"
    done
    same "$(wakelog set "$puppet" --dry-run @- <plain)" "$expected"
}

@test "a file of rules that is too large, bad or missing is refused by name" {
    start_puppet
    { echo 'func rare +p' && head -c $((1024 * 1024 - 13)) /dev/zero | tr '\0' '\n'; } >full
    wakelog set "$PID" @full
    echo >>full
    run -2 wakelog set "$PID" @full
    [[ $output == *"'full'"*"1 MiB"* ]]
    printf '+p\n\nline x +p\n' >bad
    run -2 wakelog set "$PID" @bad
    [[ $output == *"bad:3: bad line number 'x'"* ]]
    iconv -t UTF-16 bad >wide
    run -2 wakelog set "$PID" @wide
    [[ $output == *UTF-16* ]]
    run -2 wakelog set "$PID" @missing
    prints run "an error,a warning"
}

@test "a megabyte of distinct rules applies" {
    start_puppet
    { seq -f 'func f%.0f +p' 60000 && echo 'func rare +p'; } >many
    wakelog set "$PID" @many
    prints rare "rare path,rare trace"
}

@test "--dry-run prints the lines that would change, and nothing else" {
    start_puppet
    run -0 --separate-stderr wakelog set "$PID" --dry-run 'func levels level error-info +p'
    same "$output" "$ROOT/tests/programs/puppet.c:$(line_of 'some info') [net]levels =pr \"some info\""
    prints run "an error,a warning"
    run -1 --separate-stderr wakelog set "$PID" --dry-run 'func nothing +p'
    same "$output" ""
}

@test "a rule that matches nothing is not kept, unless it is --pending" {
    start_puppet
    run -1 wakelog set "$PID" 'module extension +p'
    prints "load $(plugin)" ""
    tell unload

    start_puppet
    wakelog set "$PID" --pending 'module extension +p'
    for _ in 1 2 3; do
        prints "load $(plugin)" "plugin starts"
        tell unload
    done
}

@test "a slip in one rule of a batch is pointed out" {
    start_puppet
    run -0 --separate-stderr wakelog set "$PID" 'func rare +p; func levles +p'
    [[ $stderr == *"'func levles +p'"*"did you mean 'levels'"* ]]
}

@test "a short form that only switches off is applied" {
    start_puppet
    wakelog set "$PID" 'error:9 warn:9'
    prints run ""
}

@test "--reset returns to the state at start" {
    WAKELOG='format "some info" +p' start_puppet
    wakelog set "$PID" '=_; func rare +p'
    tell "control func details +p"
    wakelog set "$PID" --pending 'module extension +p'
    foretold=$(wakelog set "$PID" --reset --dry-run)
    before=$(wakelog list "$PID")
    wakelog set "$PID" --reset
    same "$(wakelog list "$PID" | grep -vFx "$before")" "$foretold"
    prints run "an error,a warning,some info"
    prints "load $(plugin)" ""
    wakelog set "$PID" --reset 'level error -p'
    prints run "a warning,some info"
}

@test "--for undoes itself, and keeps what was set before and after" {
    start_puppet
    wakelog set "$PID" 'format "rare path" +p'
    wakelog set "$PID" 'format "some trace" +p' --for 1h
    wakelog set "$PID" 'func rare =_; level error-warn -p' --for 200ms
    wakelog set "$PID" 'level warn -p; format "rare trace" +p'
    eventually prints run "an error,some trace"
    prints rare "rare path,rare trace"
}

@test "--for ends in the list too while the program is idle" {
    start_puppet
    before=$(wakelog list "$PID")
    wakelog set "$PID" +p --for 100ms
    as_before() { [ "$(wakelog list "$PID")" = "$before" ]; }
    eventually as_before
}

@test "--limit holds back the excess unevaluated, and counts it" {
    start_puppet
    wakelog set "$PID" 'func flood +p' --limit 3/d
    prints "flood 100" "flood 0,flood 1,flood 2"
    same "$REPLY" 3
    same "$(wakelog show "$PID" --json | jq -s 'map(select(.kind == "limited").count) | add')" 97
    wakelog set "$PID" 'func flood +p'
    tell "flood 100"
    same "$REPLY" 100
}

@test "each change shows in the trace" {
    start_puppet
    wakelog set "$PID" 'func rare +p' --for 1h
    tell "control func dump +f"
    wakelog set "$PID" --reset
    run -0 wakelog show "$PID"
    [[ $output == *"-- "*"func rare +p --for 1h"*"-- "*"func dump +f"*"-- "*reset* ]]
}

@test "a name means every running program of that name" {
    start_puppet
    first=$PID
    start_puppet
    run -0 wakelog set puppet 'func rare +p'
    [[ $output == *"puppet[$first]: 2 sites matched"* && $output == *"puppet[$PID]: 2 sites"* ]]
    same "$(wakelog list "$first")" "$(wakelog list "$PID")"
    same "$(wakelog list puppet)" "$(wakelog list "$PID")"
    prints rare "rare path,rare trace"
}

@test "what is not running cannot be switched" {
    puppet=$(program puppet)
    "$puppet" nothing
    run -1 wakelog set puppet +p
    [[ $output == *"no longer running"* ]]
    run -2 wakelog set "$puppet" +p
    [[ $output == *--dry-run* ]]
    run -1 wakelog set nobody +p
}

@test "a program in another pid namespace is switched by the pid that it has here" {
    printf '#!/bin/sh\nexec unshare --user --map-root-user --pid --kill-child "$@" %s\n' \
        "$(program puppet)" >apart
    chmod +x apart
    ./apart </dev/null || skip "no user and pid namespaces here"
    start_puppet ./apart
    wakelog set "$(pgrep -P "$PID")" 'func rare +p'
    prints rare "rare path,rare trace"
}

@test "switching goes on without end" {
    for rule in debug net=off 'trace:13 debug:2' 'func rare +p' 'func rare -p' error; do
        yes "control $rule" | head -2000
    done | shuf --random-source="$(program puppet)" >commands
    run -0 "$(program puppet)" <commands
    same "${#lines[@]}" 12000
    [[ $output != *-* ]]
}

@test "commands at once lose no change" {
    start_puppet
    local format commands=()
    for format in 'some info' 'some debug' 'some trace' 'detail 2' 'detail 3' 'detail 4'; do
        for flags in +p -p +p -p +p -p +p; do
            wakelog set "$PID" "format '$format' $flags" >/dev/null || exit
        done 3>&- &
        commands+=($!)
    done
    for command in "${commands[@]}"; do
        wait "$command"
    done
    prints run \
        "an error,a warning,some info,some debug,some trace,link detail 2,route detail 3,plain detail 4"
}

@test "a command that is stopped or killed at any moment holds up nobody" {
    start_puppet
    seq -f 'line %.0f +f' 3000 >slow
    for pause in $(seq 0 2 38); do
        wakelog set "$PID" @slow >/dev/null 2>&1 3>&- &
        command=$!
        sleep "$(printf '0.%03d' $((pause / 2)))"
        if kill -STOP "$command" 2>/dev/null; then
            tell "control func rare +p"
            same "$REPLY" 2
            timeout 30 wakelog set "$PID" 'func rare -p' >/dev/null
            kill "-$( ((pause % 4)) && echo KILL || echo CONT)" "$command" || true
        fi
        wait "$command" || true
    done
    wakelog set "$PID" '=_; func rare +p'
    prints rare "rare path,rare trace"
    prints run ""
}
