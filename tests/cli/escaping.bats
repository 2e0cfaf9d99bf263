#!/usr/bin/env bats
# No name, path or logged text drives a terminal or poses as a line, in any command.

load helpers

ODD=$'x\e[7;5m\xc2\x9b\a\nFORGED'

setup() {
    setup_sandbox
    cp "$(program output_steps)" "$ODD"
    export WAKELOG_DIR=$PWD/in$ODD
    mkfifo go
    WAKELOG=+p WAKELOG_OUTPUT=log$ODD start "./$ODD" "types=$ODD" "rules=format '$ODD' +p" 'sh=: >ready; cat go'
    eventually test -e ready
    TRACE=$(echo "$WAKELOG_DIR"/*.wake)
}

teardown() {
    : <>go
    teardown_sandbox
}

# on_terminal ARGUMENT...: fails if the command lets any of $ODD through raw.
on_terminal() {
    SHELL=$BASH NO_COLOR=1 WAKELOG_PAGER=cat script -qc "wakelog ${*@Q}" /dev/null >screen </dev/null || true
    [ -s screen ]
    if LC_ALL=C grep -aE $'\e\\[7;5m|\xc2\x9b|\a'"${FORGED-|^FORGED}" screen | cat -v | grep .; then
        echo "from: wakelog $*"
        return 1
    fi
}

each_reader() {
    on_terminal ps
    on_terminal ps --json
    for style in --no-pager --bare --tree --json '--format={program} {args} {msg}'; do
        on_terminal show "$style" "$1"
    done
    on_terminal export --to otlp "$1"
    on_terminal export --to perfetto "$1"
    FORGED='' on_terminal export --to journal "$1" # whose values are counted, and may hold newlines
    on_terminal list "$1"
    on_terminal why "$1" 'func print_each_type'
    on_terminal why "$1" "func '$ODD'"
    on_terminal set "$1" 'level info +p'
    on_terminal set "$1" "$ODD"
    on_terminal postmortem "$1"
    on_terminal stats "$1"
}

@test "a running program" { each_reader "$PID"; }

@test "a dead one" {
    kill -KILL "$PID"
    wait "$PID" || true
    each_reader "$TRACE"
}

@test "a damaged trace, and an archive" {
    on_terminal record -o "a$ODD" -- "./$ODD" "$ODD"
    each_reader "./a$ODD"
    head -c 300000 "$TRACE" >"$WAKELOG_DIR/cut$ODD.wake"
    each_reader "$WAKELOG_DIR/cut$ODD.wake"
}

@test "words that are refused" {
    on_terminal "$ODD"
    on_terminal show "--$ODD"
    on_terminal show "$ODD$ODD"
    on_terminal show --since "$ODD"
    on_terminal show --format "{$ODD}"
    on_terminal export --to otlp -o "$ODD/$ODD"
    on_terminal record -o archive -- "./no$ODD"
    on_terminal logset "$ODD"
    on_terminal mount "$PID" "no$ODD"
}
