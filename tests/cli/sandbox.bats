#!/usr/bin/env bats
# What a program may do inside a seccomp filter that kills for all but the calls of malloc and threads.
load helpers

# `lazy` shows when it installs its filter. `now` is bound at start, and so does not.
setup_file() {
    ! sanitized || skip "a sanitizer needs more of the system than this allows"
    local source=$ROOT/tests/programs/sandboxed.c
    cd "$BATS_FILE_TMPDIR" || return
    compile lazy -Wl,-z,lazy -DREDIRECTS "$source"
    compile now -Wl,-z,now -O0 "$source"
    compile dropping -Wl,-z,lazy -DDROPS "$source"
    "${CC:-cc}" -D_GNU_SOURCE -pthread -I"$ROOT/include" -static -o static "$source" \
        "$BUILD/libwakelog.a"
    PATH=$PWD:$PATH
}

shown() { wakelog show --bare | xargs; }
printed() { sed 's/.*: //' "$1" | xargs; }

@test "warnings reach a regular file on stderr" {
    for app in lazy now static; do
        "$app" before enter inside 2>err
        [ "$(printed err)" = "before inside" ]
        "$app" enter again 2<>both
        [ "$(printed both)" = again ]
        rm both
    done
}

@test "they never reach the program's own file on descriptor 2" {
    for app in lazy now static; do
        for data in data write-only-data; do
            "$app" "$data" enter inside 2>err
            "$app" "$data" enter inside 2>&1 | cat
            [[ ! -s data && $(shown) == inside ]]
        done
    done
}

@test "they follow a redirection, and reach a named file" {
    lazy redirect enter redirected 2>err
    [[ $(printed log) == redirected && ! -s err ]]
    WAKELOG_OUTPUT=named lazy before enter inside
    [ "$(printed named)" = "before inside" ]
}

@test "a reader that has stalled or gone does no harm" {
    lazy fill enter stalled
    lazy break enter gone again
    [ "$(shown)" = "gone again" ]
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
    dropping fork enter fork control
    [ "$(shown)" = "child thread" ]
    dropping drop enter fork
}

@test "a filter of libseccomp's is seen too" {
    echo '#include <seccomp.h>' | "${CC:-cc}" -E - >/dev/null 2>&1 || skip "libseccomp-dev is not installed"
    cat >app.c <<'C'
#include <seccomp.h>
#include <wakelog.h>
int main(void)
{
    static const int calls[] = {SCMP_SYS(mmap), SCMP_SYS(munmap), SCMP_SYS(mremap), SCMP_SYS(madvise),
        SCMP_SYS(futex), SCMP_SYS(getpid), SCMP_SYS(gettid), SCMP_SYS(rt_sigprocmask),
        SCMP_SYS(clock_gettime), SCMP_SYS(write), SCMP_SYS(exit_group)};
    scmp_filter_ctx filter = seccomp_init(SCMP_ACT_KILL_PROCESS);
    for (unsigned i = 0; i < sizeof calls / sizeof *calls; i++)
        seccomp_rule_add(filter, SCMP_ACT_ALLOW, calls[i], 0);
    WAKE_WARN("%d", seccomp_load(filter));
}
C
    compile app app.c -lseccomp
    ./app 2>err
    [ "$(printed err)" = 0 ]
}
