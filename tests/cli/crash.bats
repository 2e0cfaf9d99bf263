#!/usr/bin/env bats
# wake_catch_crashes, and postmortem on a trace.
load helpers
load crasher

setup_file() { build_crasher; }
setup() {
    setup_sandbox
    ulimit -Sc 0
    ulimit -Ss 8192 || true
}

@test "a fault is recorded with its address and stack, and the faulting thread comes first" {
    WAKELOG_CRASH=1 run -139 "$CRASHER" idlers thread fault
    [ "$(end_signal)" = 11 ]
    run -0 wakelog postmortem
    [[ $output == *"executable  $CRASHER"*"died of SIGSEGV"*"0x1230"* ]]
    [[ $output == *"store_badly at "*"crasher.c:$(line_of "the fault") (inlined)"* ]]
    [[ $output == *" fault at "*"crasher.c:$(line_of "the call")"*" go_on at "* ]]
    [[ $output == *"about to fault"*"first is idle"* && $output == *"second is idle"* ]]
}

@test "each fatal signal takes its usual course" {
    same_with_catching 134 catch abort
    [ "$(end_signal)" = 6 ]
    same_with_catching 139 catch send
    run -0 wakelog postmortem
    [[ $output == *"SIGSEGV"*"sent by pid"* ]]
    WAKELOG_SIZE=0 run "$CRASHER" trap
    same_with_catching "$status" catch trap
    [ "$(end_signal)" = $((status - 128)) ]
}

@test "a stack overflow is recorded, on the main thread and on another" {
    for where in note thread; do
        same_with_catching 139 catch "$where" overflow
        run -0 wakelog postmortem
        [[ $output == *"stack overflow"*" recurse at "*"the same call"*"about to overflow"* ]]
    done
}

@test "so is that of a thread which was recording before catching began" {
    ! sanitized || skip "a sanitizer gives each thread a stack, and takes the signal"
    run -139 "$CRASHER" note late-catch chatter overflow
    run -0 wakelog postmortem
    [[ $output == *"stack overflow"*" recurse at "* ]]
}

@test "a call through a null pointer shows its caller" {
    run -139 "$CRASHER" catch null
    run -0 wakelog postmortem
    [[ $output == *"#0 "*"??"*"#1 "*" call_null at "*" main at "* ]]
}

@test "the program's own handler runs as before, installed earlier or later" {
    same_with_catching 42 catch handler-exits fault
    same_with_catching 42 handler-exits catch fault
    [ "$output" = "handler saw the address" ]
    run -0 wakelog postmortem
    [[ $output == *"own handler was given SIGSEGV"*" fault at "* ]]
}

@test "a signal that a handler gives up on is recorded as the end" {
    for steps in "handler-raises catch" "handler-runs-once catch" "catch handler-passes-on" \
        "catch handler-passes-on catch"; do
        read -ra words <<<"$steps"
        same_with_catching 139 "${words[@]}" fault
        [ "$(end_signal)" = 11 ]
        run -0 wakelog postmortem
        [[ $output == *"died of SIGSEGV (signal 11), address not mapped at 0x1230"* ]]
    done
    same_with_catching 134 handler-of-abort catch abort
    [ "$(end_signal)" = 6 ]
}

@test "on stack overflow a handler runs only if it has a stack of its own" {
    same_with_catching 139 handler-exits catch overflow
    [ "$(end_signal)" = 11 ]
    same_with_catching 42 handler-has-stack catch overflow
}

@test "a fault that the program recovers from is no crash, and a later one is" {
    same_with_catching 0 handler-recovers catch touch note
    [ "$(end_signal)" = null ]
    run -0 wakelog postmortem
    [[ $output == *exited* && $output != *SIGSEGV* ]]

    same_with_catching 139 handler-recovers catch touch fault
    run -0 wakelog postmortem
    [[ $output == *"died of SIGSEGV"*"0x1230"* ]]
}

@test "a worker's crash is shown although its parent exited" {
    run -0 "$CRASHER" catch child fault
    run -0 wakelog postmortem
    [[ $output == *"SIGSEGV"*" fault at "*"about to fault"*"the child is gone"* ]]
}

@test "with no stack it says what it knows, and how to get more" {
    run -137 "$CRASHER" chatter kill
    run -0 wakelog postmortem -n 2 crasher
    [[ $output == *died*"record 19998"*"record 19999"*WAKELOG_CRASH=1*"ulimit -c"* ]]
    [[ $output != *"record 19997"* ]]
}

@test "a rebuilt binary is named and not used, until --binary gives the right one" {
    cp "$CRASHER" app
    run -139 ./app catch fault
    rm app
    cp "$BUILD/wakelog" app
    run -0 wakelog postmortem
    [[ $output == *"$PWD/app does not match"*"(app+0x"* && $output != *" fault at "* ]]
    run -0 wakelog postmortem --binary /bin/sh
    [[ $output == *"/bin/sh does not match"* ]]
    run -0 wakelog postmortem --binary "$CRASHER"
    [[ $output == *" fault at "*" main at "* && $output != *"does not match"* ]]
}

@test "an archive keeps the stack" {
    run -139 wakelog record -o run.wakez -- "$CRASHER" catch fault
    run -0 wakelog postmortem ./run.wakez
    [[ $output == *SIGSEGV*" fault at "*"about to fault"* ]]
}

@test "a static musl program records its stack" {
    need musl-gcc
    build_crasher_from_sources musl-gcc app -static
    run -139 ./app catch thread fault
    run -0 wakelog postmortem
    [[ $output == *"0x1230"*" fault at "*" go_on at "* ]]
}

@test "postmortem refuses what it cannot use" {
    run -1 wakelog postmortem
    run -2 wakelog postmortem "$CRASHER"
    [[ $output == *"takes a trace, an archive or a core"* ]]
    run -2 wakelog postmortem -n -3
    run -2 wakelog postmortem --binary ./absent
}
