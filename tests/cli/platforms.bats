#!/usr/bin/env bats
# Other CPUs under qemu-user, and the plain tier. tests/platform/suite.bash has the shared checks.
load helpers
load ../platform/suite

check_sink() {
    [ "$(WAKELOG_OUTPUT=$PWD/sink.log on_platform posix sink)" = \
        "sunk use_sink peer=north link 3 is down" ]
    grep -q 'link 3 is down' sink.log
}

# has_every_call: reads what `posix threads` logs.
has_every_call() {
    [ "$(sort | uniq -c | awk '{ print $1, $2 }' | sort | uniq -c | xargs)" = \
        "250 1 child 250 1 parent 250 20 thread" ]
}

check_threads() {
    fresh_traces threads
    on_platform posix threads
    for trace in "$WAKELOG_DIR"/*.wake; do wakelog show --bare "$trace"; done >shown
    grep -v '^-- ' shown | has_every_call
}

check_crash() {
    fresh_traces crash
    ulimit -Sc 0
    WAKELOG_CRASH=on run -139 on_platform posix crash
    run -0 wakelog postmortem
    [[ $output == *SIGSEGV*0x10* && $output == *" leaf_faults at "*" caller_of_leaf at "*" main at "* ]]
    [[ $output == *" $1 "* ]]
}

# check_full_tier TRIPLET EMULATOR REGISTER [LIBRARY_FLAGS]
check_full_tier() {
    cross_build_for "$1" "$2" "${4:-}"
    check_printing
    check_tracing
    check_sink
    check_threads
    wakelog list "$PROGRAMS/steps" | grep -q 'take_step.*odd step %ld'
    check_crash "$3"
}

# All but the line with 128-bit integers, on the slow path and on the quick one.
check_braces() {
    CC=g++ compile kinds -std=c++17 -O0 "$ROOT/tests/braces/kinds.cc"
    fresh_traces native-braces
    ./kinds 1
    messages_in "$(only_trace)" | grep -v '^-5 0x1' >expected
    fresh_traces braces
    on_platform braces 3000
    messages_in "$(only_trace)" | sed -n '1,11p' | diff expected -
    messages_in "$(only_trace)" | tail -11 | diff expected -
}

check_plain_tier() {
    check_printing
    check_sink
    WAKELOG=+p WAKELOG_FORMAT='{msg}' on_platform posix threads 2>&1 | has_every_call
    [ "$(on_platform posix refusals)" = "1 1 1 0" ]
    [ ! -e "$WAKELOG_DIR" ]
}

@test "arm64" { check_full_tier aarch64-linux-gnu qemu-aarch64 x30; }
@test "ppc64le" { check_full_tier powerpc64le-linux-gnu qemu-ppc64le lr; }
@test "riscv64" { check_full_tier riscv64-linux-gnu qemu-riscv64 a7; }
@test "i386" {
    hash i686-linux-gnu-g++ || skip "needs i686-linux-gnu-g++"
    check_full_tier i686-linux-gnu qemu-i386 edi
    check_braces
}

both_wait() { [ "$(cut -d' ' -f3 "/proc/$PID"/task/*/stat | xargs)" = "S S" ]; }

@test "i386 on this kernel, with its vDSO: a live deadlock, and then an abort" {
    local libraries=/usr/i686-linux-gnu/lib
    "$libraries/ld-linux.so.2" --version >/dev/null 2>&1 || skip "this machine cannot run i386"
    cross_build_for i686-linux-gnu qemu-i386
    ulimit -Sc 0
    WAKELOG_CRASH=on start "$libraries/ld-linux.so.2" --library-path $libraries "$PROGRAMS/posix" deadlock
    eventually both_wait
    run -0 wakelog postmortem "$PID"
    [[ $output != *"ptrace is not permitted"* ]] || skip "ptrace is not permitted"
    [[ $output == *"waits for mutex"* && $output == *" lock_twice at "* && $output == *" wait_then_abort at "* ]]
    kill -USR1 "$PID"
    wait "$PID" || true
    run -0 wakelog postmortem
    [[ $output == *SIGABRT*" abort "*" wait_then_abort at "*" main at "* ]]
}

@test "armhf" { check_full_tier arm-linux-gnueabihf qemu-arm r12 -O1; }

@test "s390x, which is big-endian, gets the plain tier by itself" {
    cross_build_for s390x-linux-gnu qemu-s390x
    check_plain_tier
}

@test "-DWAKE_PLAIN needs only what POSIX declares" {
    build_for posix-alone -DCMAKE_C_EXTENSIONS=OFF \
        -DCMAKE_C_FLAGS='-O1 -DWAKE_PLAIN -D_POSIX_C_SOURCE=200809L -U__linux__'
    check_plain_tier
}

@test "the full library takes plain sites too" {
    PROGRAMS=$PWD
    compile steps -DWAKE_PLAIN "$ROOT/tests/platform/steps.c"
    check_control_and_outputs
    [ ! -e "$WAKELOG_DIR" ]
}

@test "the structs of a trace are laid out alike on 32-bit CPUs" {
    need clang
    printf '#include "lib/format/%s.h"\n' layout crash rule record >structs.c
    for target in x86_64-linux-gnu i686-linux-gnu arm-linux-gnueabihf; do
        [ $target = x86_64-linux-gnu ] || [ -d /usr/$target/include ] || skip "needs libc for $target"
        clang --target=$target -I"$ROOT" -fsyntax-only -Xclang -fdump-record-layouts-complete structs.c |
            awk '/^ +0 \| struct/ { ours = $4 ~ /^wake_/ } ours { print /sizeof/ ? $2 : $1 }' >$target
        diff x86_64-linux-gnu $target
    done
    (($(wc -l <x86_64-linux-gnu) > 300))
}
