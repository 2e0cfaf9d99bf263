#!/usr/bin/env bats
load helpers
load crasher
load record

setup_file() { build_crasher; }

# same_events SAVED ARGUMENT...: the archive reads as those targets and filters do.
same_events() { diff <(wakelog show --json "$1") <(wakelog show --json "${@:2}"); }

findings() { wakelog postmortem --json "$@" | jq -S 'del(.path, .saved_ns)'; }

@test "a trace that has wrapped gives the same events, losses and sites" {
    WAKELOG=+r WAKELOG_SIZE=256K "$APP" flood 4 40000 mixed 500 say last
    wakelog save -o saved.wakez
    same_events saved.wakez recorded
    [ "$(total saved.wakez)" = "$(total recorded)" ]
    diff <(wakelog list --json saved.wakez) <(wakelog list --json recorded)
    [ "$(stat -c %a saved.wakez)" = 600 ]
}

@test "tags, thread names and durations are kept" {
    cat >tagged.c <<'C'
#include <pthread.h>
#include <wakelog.h>
static void *work(void *name)
{
    pthread_setname_np(pthread_self(), name);
    for (int i = 0; i < 3000; i++) {
        WAKE_SCOPE();
        WAKE_INFO("before");
        WAKE_TAG("conn", i % 7);
        WAKE_INFO("request %d", i);
    }
    return NULL;
}
int main(void)
{
    pthread_t other;
    pthread_create(&other, NULL, work, "other");
    work("first");
    return pthread_join(other, NULL);
}
C
    compile tagged tagged.c
    WAKELOG=+r ./tagged
    wakelog save -o all.wakez
    same_events all.wakez tagged
    wakelog save --match 'if conn==3' -B 1 -o some.wakez
    same_events some.wakez tagged --match 'if conn==3' -B 1
}

@test "a crash reads whole once the binary is gone, and no stack memory is kept" {
    cp "$CRASHER" app
    WAKELOG_CRASH=1 run -139 ./app fault
    findings app >before
    grep -q store_badly before
    wakelog save app -o saved.wakez
    rm -r app "$WAKELOG_DIR"
    findings saved.wakez | diff before -
    run -0 wakelog postmortem saved.wakez
    [[ $output == *"crasher.c:$(line_of 'the fault')"* && $output != *--binary* ]]
    [ "$(stat -c %s saved.wakez)" -lt 8192 ]
    wakelog save saved.wakez -o again.wakez
    findings again.wakez | diff before -
}

@test "a core gives every thread, with or without a trace" {
    cp "$CRASHER" app
    for size in 1M 0; do
        WAKELOG_SIZE=$size dump "$PWD/app" fault
        findings ./core >"before-$size"
        wakelog save ./core -o "$size.wakez"
    done
    rm app core
    for size in 1M 0; do
        findings "./$size.wakez" | diff "before-$size" -
    done
}

@test "several targets each keep their name, state and records" {
    wakelog record -o run.wakez -- "$APP" flood 2 5000
    cp "$APP" daemon
    start ./daemon say up mark ready wait never
    eventually test -e ready
    WAKELOG_CRASH=1 run -139 "$CRASHER" fault
    wakelog save run.wakez daemon crasher -o saved.wakez
    same_events saved.wakez run.wakez daemon crasher
    run -0 wakelog postmortem --json saved.wakez
    [ "$(jq -r '.program, .state' <<<"$output" | xargs)" = 'recorded exited daemon running crasher died' ]
    [ "$(jq .kept <<<"$output" | head -2 | xargs)" = '10000 1' ]
}

@test "the pid of a live process gives its stacks" {
    start "$APP" say up mark ready wait never
    eventually test -e ready
    wakelog postmortem "$PID" | grep -q ' main ' || skip "ptrace is not permitted"
    wakelog save "$PID" -o saved.wakez
    kill -0 "$PID"
    run -0 wakelog postmortem saved.wakez
    [[ $output == *'running when it was saved'* && $output == *' main '* ]]
}

@test "files of an older format and another host keep their events" {
    "$APP" say here
    wakelog save recorded "$ROOT"/tests/samples/format-1-rich -o saved.wakez
    same_events saved.wakez recorded "$ROOT"/tests/samples/format-1-rich
}

@test "a refusal leaves FILE as it was" {
    "$APP" say one
    wakelog save -o - >saved.wakez
    cp saved.wakez copy
    run -2 wakelog save -o saved.wakez
    run -1 wakelog save --force nobody -o saved.wakez
    run -1 wakelog save --force --match 'func absent' -o saved.wakez
    run -2 wakelog save --force -o "$(echo "$WAKELOG_DIR"/*.wake)"
    run -2 wakelog save -o /dev/full
    run -2 wakelog save
    cmp saved.wakez copy
    "$APP" say two
    wakelog save --force -o saved.wakez
    [ "$(said saved.wakez)" = two ]
}

@test "separate archives of one boot merge by their counter, whatever the wall clock said" {
    command -v faketime >/dev/null && ! sanitized || skip "this needs faketime"
    "$APP" say first
    wakelog save -o first.wakez
    DONT_FAKE_MONOTONIC=1 wakelog record -o second.wakez -- faketime -f -1h "$APP" say second
    [ "$(said second.wakez first.wakez)" = 'first second' ]
}

@test "a kernel log is saved beside a program" {
    printf '%s\n' '6,1,1000000,-;hello' '3,2,2000000,-;oops %s' >kernel.log
    "$APP" say here
    wakelog save ./kernel.log recorded -o saved.wakez
    same_events saved.wakez ./kernel.log recorded
    [ "$(wakelog postmortem --json saved.wakez | jq -r .program)" = recorded ]
}
