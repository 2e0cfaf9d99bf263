#!/usr/bin/env bats
# Tags and thread names.
load helpers
load puppet

setup() {
    setup_sandbox
    APP=$(program tagged)
}

# tags_are_right TARGET...
tags_are_right() {
    wakelog show --json "$@" | grep '"kind":"log"' >records
    grep -F '"tags":{"conn":18446744073709551615,"queue":"bulk mail"}' records | grep inner
    same "$(jq -c 'select(.msg | test("outer|child|none|last")) | .tags' records | paste -sd' ')" \
        '{"conn":813} {"conn":813} null {"a":-1}'
    same "$(jq -c 'select(.msg == "full 1") | [.tags[] | length]' records)" '[64,64,64,64,64,64,64,64]'
}

@test "tags nest, restore, follow a fork and reach an archive" {
    wakelog record -o run.wakez -- "$APP" 2>printed
    grep -F 'nest: {conn=18446744073709551615 queue="bulk mail"} inner' printed
    tags_are_right run.wakez
    "$APP"
    tags_are_right
    wakelog show | grep -x '.* main: none'
    wakelog postmortem | grep -F '{a=-1} last'
}

@test "WAKE_TAG works in C++, and compiles away under WAKE_DISABLE" {
    CC=${CXX:-c++} compile tagged -x c++ "$ROOT/tests/programs/tagged.c"
    ./tagged
    tags_are_right
    "${CC:-cc}" -Wall -Wextra -Werror -D_GNU_SOURCE -DWAKE_DISABLE -pthread -I"$ROOT/include" \
        -o disabled "$ROOT/tests/programs/tagged.c"
}

@test "tags and the thread's name outlive a wrap" {
    WAKELOG_SIZE=256K "$APP" flood
    wakelog show --json >all
    grep -q '"kind":"lost"' all
    same "$(jq -c 'select(.kind == "log") | [.thread, .tags.job, .tags.round == .args[0]]' all |
        sort -u)" '["flooder","flood",true]'
    wakelog postmortem | grep '^thread .* flooder'
}

@test "every export has tags and the thread's name" {
    "$APP"
    wakelog export --to journal -o journal
    grep -ax 'WAKELOG_TAG_QUEUE=bulk mail' journal
    grep -ax 'WAKELOG_THREAD=tagged' journal
    wakelog export --to otlp -o otlp
    grep -qF '{"key":"wakelog.tag.conn","value":{"intValue":"813"}}' otlp
    grep -qF '{"key":"thread.name","value":{"stringValue":"tagged"}}' otlp
    wakelog export --to perfetto -o perfetto
    jq -e 'any(.traceEvents[]; .name == "outer" and .args.tags.conn == 813)' perfetto
    jq -e 'any(.traceEvents[]; .name == "thread_name" and .args.name == "tagged")' perfetto
}
