#!/usr/bin/env bats
# What a program may do inside a seccomp filter that kills for all but the calls of malloc and threads.
load helpers

# `lazy` shows when it installs its filter. `now` is bound at start, and so does not.
setup_file() {
    ! sanitized || return 0
    local source=$ROOT/tests/programs/sandboxed.c
    cd "$BATS_FILE_TMPDIR" || return
    compile lazy -Wl,-z,lazy "$source"
    compile now -Wl,-z,now -O0 "$source"
    compile dropping -Wl,-z,now -DDROPS "$source"
    compile separating -Wl,-z,now -DDROPS -DFORBIDS_CLONE "$source"
    "${CC:-cc}" -D_GNU_SOURCE -pthread -I"$ROOT/include" -static -o static "$source" \
        "$BUILD/libwakelog.a"
    PATH=$PWD:$PATH
}

setup() {
    setup_sandbox
    ! sanitized || skip "a sanitizer needs more of the system than this allows"
}

shown() { wakelog show --bare | xargs; }
printed() { sed 's/.*: //' "$1" | xargs; }

# A daemon on `socket`, of that type, which puts one message into `received`.
listen() {
    rm -f socket received
    start python3 -S -c 'import socket, sys
server = socket.socket(socket.AF_UNIX, getattr(socket, sys.argv[1]))
server.bind("socket")
is_stream = server.type == socket.SOCK_STREAM
is_stream and server.listen()
with open("received", "wb") as out:
    out.write((server.accept()[0] if is_stream else server).recv(4096))' "$1"
    eventually test -e received
}

@test "warnings reach a regular file on stderr" {
    for app in lazy now static; do
        "$app" before enter inside 2>err
        [ "$(printed err)" = "before inside" ]
        "$app" enter again 2<>both
        [ "$(printed both)" = again ]
        rm both
    done
}

@test "they do so with few descriptors allowed" {
    for app in lazy now; do
        (ulimit -n 32 && "$app" enter few) 2>err
        [ "$(printed err)" = few ]
    done
}

@test "they never reach the program's own file on descriptor 2" {
    for app in lazy now static; do
        for data in data write-only-data; do
            for first in before redirect close-from-3; do
                "$app" "$first" "$data" enter inside </dev/null 2>err
                "$app" "$first" "$data" enter inside 2>&1 | cat
                [[ ! -s data && $(shown) == *inside ]]
            done
        done
    done
}

@test "nor do they when no memory is left to lock" {
    for app in lazy now; do
        unprivileged "$app" before data lock locked 2>&1 | cat
        [[ ! -s data && $(shown) == "before locked" ]]
    done
}

@test "nor a file or a client that has taken the number of an output" {
    listen SOCK_DGRAM
    for app in lazy now; do
        for output in stderr named syslog:socket; do
            for reuse in reuse reuse-for-sockets; do
                WAKELOG_OUTPUT=$output "$app" close-from-3 "$reuse" enter inside 2>err
                [[ ! -s data && ! -s named && ! -s received && ! -s err ]]
            done
        done
    done
}

@test "lines reach a file, a named pipe, syslog and the journal" {
    export WAKELOG_FORMAT='{msg}'
    mkfifo pipe
    exec 7<>pipe
    for app in lazy now static; do
        WAKELOG_OUTPUT=named@trace,pipe "$app" enter "$app"
        read -rt 5 line <&7
        [ "$line" = "$app" ]
    done
    [ "$(xargs <named)" = "lazy now static" ]
    for daemon in "SOCK_STREAM syslog" "SOCK_DGRAM journal"; do
        listen "${daemon% *}"
        WAKELOG_OUTPUT=${daemon#* }:socket now enter inside
        wait "$PID"
        grep -q inside received
    done
}

@test "an output that the program has closed gives a warning, and can be chosen again" {
    WAKELOG_OUTPUT=named run -0 now close-from-3 lost output=named enter found
    [[ $output == "wakelog: cannot print to $PWD/named: "*WAKELOG_SANDBOX* ]]
    [ "$(printed named)" = found ]
    WAKELOG_OUTPUT=again lazy close-from-3 before enter inside
    [ "$(printed again)" = "before inside" ]
}

@test "a plugin may bring the filter" {
    cat >plugin.c <<'C'
#include <wakelog.h>
#include "strict_filter.h"
__attribute__((destructor)) static void leave(void)
{
    enter_sandbox();
    WAKE_WARN("inside");
}
C
    cat >app.c <<'C'
#include <dlfcn.h>
#include <wakelog.h>
int main(void)
{
    WAKE_WARN("before");
    return !dlopen("./plugin.so", RTLD_NOW);
}
C
    compile plugin.so -shared -fPIC -Wno-unused-function -I"$ROOT/tests/programs" plugin.c
    compile app app.c
    WAKELOG_OUTPUT=stderr@trace,named ./app 2>err
    [[ $(printed err) == "before inside" && $(printed named) == "before inside" ]]
}

@test "a reader that has stalled or gone does no harm" {
    for app in lazy now; do
        "$app" fill enter stalled
        "$app" break enter gone again
        [ "$(shown)" = "gone again" ]
    done
}

@test "a thread is asked for its name only before the sandbox" {
    names() { wakelog show --json | jq -r 'select(.msg == "thread").thread' | xargs; }
    lazy named-thread enter thread
    [ "$(names)" = "worker lazy" ]
    now named-thread enter thread
    [ "$(names)" = "now now" ]
    WAKELOG_SANDBOX=off now named-thread
    [ "$(names)" = worker ]
    WAKELOG_SANDBOX=on lazy named-thread
    [ "$(names)" = lazy ]
}

@test "with crashes caught, threads start, and a crash keeps its signal" {
    ulimit -Sc 0
    export WAKELOG_CRASH=1
    for app in lazy now static; do "$app" enter thread; done
    run -134 lazy enter thread abort
    [[ $(wakelog postmortem) == *SIGABRT*abort* ]]
    WAKELOG_CRASH=0 run -139 now handler enter fault
    [[ $(wakelog postmortem) == *"died of SIGSEGV"* ]]
}

@test "a fork's child records, with privileges or without" {
    for app in lazy now; do
        for drop in env unprivileged; do
            "$drop" "$app" enter fork fork control
            [ "$(shown)" = "child thread child thread" ]
        done
    done
    unprivileged static enter fork
    [ "$(shown)" = "child thread" ]
}

@test "a child that could drop privileges gets no share of its parent's trace" {
    ((EUID == 0)) || skip "only root can become another user"
    dropping enter fork control
    [ -z "$(shown)" ]
    dropping drop enter fork
}

@test "where the filter allows no fork, such a child's trace outlives it" {
    ((EUID == 0)) || skip "only root can become another user"
    separating fork enter control
    [[ $(shown) == "child thread" && $(find "$WAKELOG_DIR" -name '*.wake' | wc -l) == 2 ]]
}

# Its thread has a name, and enters a sandbox first if there is an argument.
libseccomp_source() {
    echo '#include <seccomp.h>' | "${CC:-cc}" -E - >/dev/null 2>&1 || skip "libseccomp-dev is not installed"
    cat >app.c <<'C'
#include <pthread.h>
#include <seccomp.h>
#include <wakelog.h>
static int enter(void)
{
    static const int calls[] = {SCMP_SYS(mmap), SCMP_SYS(munmap), SCMP_SYS(mremap), SCMP_SYS(madvise),
        SCMP_SYS(futex), SCMP_SYS(getpid), SCMP_SYS(gettid), SCMP_SYS(rt_sigprocmask),
        SCMP_SYS(clock_gettime), SCMP_SYS(write), SCMP_SYS(exit_group)};
    scmp_filter_ctx filter = seccomp_init(SCMP_ACT_KILL_PROCESS);
    for (unsigned i = 0; i < sizeof calls / sizeof *calls; i++)
        seccomp_rule_add(filter, SCMP_ACT_ALLOW, calls[i], 0);
    return seccomp_load(filter);
}
int main(int count, char **words)
{
    (void)words;
    pthread_setname_np(pthread_self(), "worker");
    WAKE_WARN("%d", count > 1 ? enter() : 1);
}
C
}

@test "a filter of libseccomp's is seen too, however that is linked" {
    libseccomp_source
    for flags in "-Wl,-z,lazy -lseccomp" "-Wl,-z,now -lseccomp" -l:libseccomp.a; do
        # shellcheck disable=SC2086 # several words
        compile app app.c $flags
        ./app enter 2>err
        [ "$(printed err)" = 0 ]
    done
}

@test "a program that leaves libseccomp unused loses nothing" {
    libseccomp_source
    compile app app.c -Wl,-z,now -lseccomp
    ./app 2>err
    [ "$(wakelog show --json | jq -r 'select(.msg == "1").thread')" = worker ]
}

@test "nor does one that only has a filter's number, as a mask or in a table" {
    cat >app.c <<'C'
#include <pthread.h>
#include <sys/prctl.h>
#include <wakelog.h>
const unsigned char table[] = {0x1f, 0xc7, 0xf4, 0x55, 0xcd, 0, 0, 0xff, 0x7f};
volatile unsigned mask;
int main(void)
{
    mask = 0x7fff0000;
    prctl(PR_SET_DUMPABLE, 1);
    pthread_setname_np(pthread_self(), "worker");
    WAKE_INFO("named");
}
C
    compile app app.c
    ./app
    [ "$(wakelog show --json | jq -r 'select(.msg == "named").thread')" = worker ]
}

@test "a filter that a function puts together is seen" {
    [ "$(uname -m)" = x86_64 ] || skip "only x86 code is understood"
    cat >app.c <<'C'
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <wakelog.h>
static struct sock_filter filter[4];
static struct sock_fprog program = {0, filter};
static void add(unsigned short code, unsigned number)
{
    filter[program.len++] = (struct sock_filter){code, 0, code == BPF_JMP + BPF_JEQ, number};
}
int main(void)
{
    add(BPF_LD | BPF_W | BPF_ABS, 0);
    add(BPF_JMP + BPF_JEQ, SYS_fcntl);
    add(BPF_RET, SECCOMP_RET_KILL_PROCESS);
    add(BPF_RET, SECCOMP_RET_ALLOW);
    WAKE_WARN("%d", prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) || prctl(PR_SET_SECCOMP, 2, &program));
}
C
    compile app -O0 app.c
    ./app 2>err
    [ "$(printed err)" = 0 ]
}
