#!/usr/bin/env bats
# Catching crashes changes nothing but the trace, and crashes take a fixed room in it.
load helpers
load crasher

setup_file() { build_crasher; }
setup() {
    setup_sandbox
    ulimit -Sc 0
    ulimit -Ss 8192 || true
}

@test "the program's handler runs on the stack that it would have had" {
    for steps in handler-names-stack handler-asks-for-stack "signal-stack handler-names-stack"; do
        read -ra words <<<"$steps"
        for signal in fault send; do
            same_with_catching 42 "${words[@]}" catch note "$signal"
            [[ $output == "on the thread's stack"* ]]
        done
    done
    same_with_catching 42 signal-stack handler-asks-for-stack catch fault
    [[ $output == "on the alternate stack"* ]]
    same_with_catching 42 signal-stack handler-asks-for-stack catch thread fault
    [[ $output == "on the thread's stack"* ]]
}

@test "so it does in threads that fault at the same time" {
    same_with_catching 0 handler-recovers catch touch-in-threads
    [[ $(wakelog postmortem) != *SIGSEGV* ]]
}

@test "a flood of signals that the program recovers from hides no crash" {
    same_with_catching 42 handler-recovers-or-exits catch touch fault
    [[ $(wakelog postmortem) == *"own handler was given SIGSEGV"*0x1230*" fault at "* ]]
}

@test "an overflow is still recorded after the program's handler has recovered" {
    same_with_catching 139 handler-recovers catch touch overflow
    wakelog postmortem | grep -q "stack overflow"
}

@test "pid 1 ends as it would have, and a signal that it lives through is not its end" {
    unshare -Urpf true 2>/dev/null || skip "this machine has no pid namespaces for this user"
    for death in fault breakpoint trap abort seccomp; do
        WAKELOG_SIZE=0 run unshare -Urpf "$CRASHER" "$death"
        local plain=$status
        run "-$plain" unshare -Urpf "$CRASHER" catch note "$death"
        [ "$(end_signal)" = $((plain - 128)) ]
    done
    run -0 unshare -Urpf "$CRASHER" catch send note action
    [[ $output == caught && $(wakelog postmortem) != *SIGSEGV* ]]
}

@test "a Rust program keeps its report of an overflow, and the crash is recorded" {
    need rustc
    ! sanitized || skip "rustc does not link the sanitizer"
    echo 'void hello(void) { WAKE_INFO("hello"); }' |
        "${CC:-cc}" -fPIC -c -I"$ROOT/include" -include wakelog.h -xc - -o part.o
    cat >app.rs <<'EOF'
extern "C" { fn hello(); }
#[allow(unconditional_recursion)]
fn deep(n: u64) -> u64 { deep(n + 1) + n }
fn main() { unsafe { hello() }; std::thread::spawn(|| deep(0)).join().unwrap(); }
EOF
    rustc -g app.rs -C "link-args=part.o -L$BUILD -Wl,-rpath,$BUILD -lwakelog"
    WAKELOG_CRASH=1 run -134 ./app
    [[ $output == *"overflowed its stack"* ]]
    run -0 wakelog postmortem
    [[ $output == *"stack overflow"*" app::deep at "* ]]
}

@test "WAKELOG_CRASH takes the usual words, and says so if it gets another" {
    for word in 0 off OFF no False ""; do
        WAKELOG_CRASH=$word run -0 "$CRASHER" action
        [ "$output" = default ]
    done
    for word in 1 on Yes true; do
        WAKELOG_CRASH=$word run -0 "$CRASHER" action
        [ "$output" = caught ]
    done
    WAKELOG_CRASH=maybe run -0 "$CRASHER" action
    [[ ${#lines[@]} == 2 && $output == *"WAKELOG_CRASH: 'maybe'"*default ]]
}

@test "the newest of many crashes has its stack, also in a small trace" {
    for size in 8M 256K; do
        WAKELOG_SIZE=$size run -0 "$CRASHER" catch children fault
        local last=$output
        run -0 wakelog postmortem -n 0
        [[ $(grep -m1 -A2 '^thread ' <<<"$output") == "thread $last/$last: SIGSEGV"*" fault at "* ]]
    done
}

@test "a crash is shown although the program's own handler ended the process" {
    for handler in handler-raises-at-once handler-exits handler-calls-exit; do
        run -0 "$CRASHER" "$handler" catch child fault
        run -0 wakelog postmortem
        [[ $output == *"own handler was given SIGSEGV"*" fault at "* ]]
    done
}

@test "a crash has room although sites have filled the heap" {
    run -139 "$CRASHER" catch fill-heap fault
    (($(wakelog list "$WAKELOG_DIR"/*.wake | wc -l) < 8000))
    wakelog postmortem | grep -q " fault at "
}
