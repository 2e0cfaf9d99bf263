#!/usr/bin/env bats
# The trace folder: who may use it, what pruning leaves alone, and what happens without space.
# shellcheck disable=SC2016 # scripts for `isolated` are expanded inside it
load helpers
load crasher

setup_file() { build_crasher; }

count() { find "$WAKELOG_DIR" -name "${1:-*}.wake" | wc -l; }

# repeat N COMMAND...
repeat() {
    sh -c 'n=$1; shift; while [ $((n -= 1)) -ge 0 ]; do "$@"; done; true' sh "$@" 2>/dev/null
}

# isolated SIZE SCRIPT: runs it with the default folder, on a /dev/shm of its own.
isolated() {
    local unshare=(unshare --mount)
    ((EUID == 0)) || unshare+=(--map-root-user)
    "${unshare[@]}" mount -t tmpfs tmpfs /dev/shm 2>/dev/null || skip "no mount namespaces here"
    run -0 --separate-stderr env -u WAKELOG_DIR "${unshare[@]}" \
        bash -ec "mount -t tmpfs -o size=$1 tmpfs /dev/shm; $2"
}

need_root() { ((EUID == 0)) || skip "only root can act as another user"; }

@test "a named folder is made with its parents, private whatever the umask" {
    path=$(umask 777 && env WAKELOG_DIR=deep/er/ "$CRASHER" path)
    [[ $path =~ ^$PWD/deep/er/crasher-[0-9]+-[0-9a-f]{16}\.wake$ ]]
    [ "$(stat -c %a deep deep/er "$path" | xargs)" = "700 700 400" ]
    [ "$(find deep -name "*.wake" | wc -l)" = 1 ]
}

@test "a named folder that exists is used as it is, also through a link" {
    mkdir -m 755 real
    ln -s real "$WAKELOG_DIR"
    "$CRASHER" note
    [ "$(wakelog show --bare)" = "last words" ]
    [ "$(stat -c %a real)" = 755 ]
}

@test "with its standard streams closed a program still gets a sound trace" {
    WAKELOG=debug "$CRASHER" note <&- >&- 2>&-
    [ "$(wakelog show --bare)" = "last words" ]
}

@test "pruning touches nothing but traces" {
    mkdir -p "$WAKELOG_DIR/folder-1-1.wake"
    path=$("$CRASHER" path)
    mv "$path" outside
    ln -s "$PWD/outside" "$WAKELOG_DIR/link-1-1.wake"
    cp outside "$WAKELOG_DIR/saved.trace"
    mkfifo "$WAKELOG_DIR/pipe-1-1.wake"
    echo text >"$WAKELOG_DIR/text-1-1.wake"
    touch -d 2001-01-01 "$WAKELOG_DIR"/{text-1-1.wake,.wakelog-new-1}
    WAKELOG_DIR_SIZE=0 repeat 3 "$CRASHER"
    ls outside "$WAKELOG_DIR"/{{folder,link,pipe,text}-1-1.wake,saved.trace}
    [ "$(count 'crasher-*')" = 1 ]
    [ ! -e "$WAKELOG_DIR/.wakelog-new-1" ]
}

@test "the holes that a core dump filled are punched again" {
    need_cores
    isolated 64M '
        path=$(ulimit -c unlimited; "$CRASHER" path fault) || true
        cp "$path" before
        "$CRASHER"
        du -k "$path" | cut -f1
        cmp "$path" before'
    ((output < 200))
}

@test "the default folder is private, and the command finds it" {
    isolated 16M 'umask 0; "$CRASHER" note; stat -c %a /dev/shm/wakelog-0; wakelog show --bare'
    [ "$output" = $'700\nlast words' ]
}

@test "a link, a file or an open folder under the default name is passed over" {
    for squat in 'ln -s "$PWD/lure"' touch 'mkdir -m 777'; do
        mkdir -p lure
        isolated 16M "$squat"' /dev/shm/wakelog-0
            "$CRASHER" note path; wakelog show --bare; find /dev/shm/wakelog-0 lure -name "*.wake"'
        [[ $output == /dev/shm/wakelog-0.1/*$'\nlast words' ]]
    done
}

@test "names that another user squats on are passed over, also once that user has left" {
    need_root
    isolated 16M '
        install -d -o 12345 -m 700 /dev/shm/wakelog-0 /dev/shm/wakelog-0.{1..20}
        "$CRASHER" note
        rmdir /dev/shm/wakelog-0 /dev/shm/wakelog-0.{1..20}
        "$CRASHER" note
        ls /dev/shm | wc -l
        wakelog ps --json | grep -c crasher'
    [ "$output" = $'1\n2' ]
}

@test "a set-id program ignores the environment and makes no trace" {
    need_root
    [ -z "${WAKELOG_TEST_CFLAGS:-}" ] || skip "the static library needs the sanitizer"
    "${CC:-cc}" -D_GNU_SOURCE -pthread -I"$ROOT/include" -o app "$ROOT/tests/programs/crasher.c" \
        "$BUILD/libwakelog.a"
    isolated 16M '
        install -o 12345 -m 4755 app /dev/shm/app
        WAKELOG=debug WAKELOG_DIR=/dev/shm/named WAKELOG_OUTPUT=/dev/shm/out /dev/shm/app note path
        ls /dev/shm'
    [[ $output == $'no trace\napp' && -z $stderr ]]
}

@test "two programs with one pid in different namespaces keep their traces apart" {
    isolated 16M '
        unshare --pid --fork "$CRASHER" note
        unshare --pid --fork "$CRASHER" chatter
        for trace in /dev/shm/wakelog-0/crasher-1-*; do wakelog show --bare -n 1 "$trace"; done | sort'
    [ "$output" = $'last words\nrecord 19999' ]
}

@test "in a folder that is full or read-only the program runs on, with one warning" {
    for spoil in 'head -c 2M /dev/zero >/dev/shm/filler 2>/dev/null || true' \
        'mount -o remount,bind,ro /dev/shm'; do
        isolated 1M "$spoil"'; "$CRASHER" chatter path; find /dev/shm -mindepth 2'
        [[ $output == "no trace" && $stderr == wakelog:* && $stderr != *$'\n'* ]]
    done
}

@test "a small file system holds a small trace, which stops growing before it is full" {
    isolated 1M '"$CRASHER" flood note; wakelog show --bare -n 1; stat -f -c %a /dev/shm'
    [ "${lines[0]}" = "last words" ]
    ((lines[1] >= 8))
}

@test "when the folder fills later the program runs on" {
    isolated 4M '
        mkfifo input
        "$CRASHER" note await flood thread note <>input >out &
        until grep -qs waiting out; do sleep 0.02; done
        head -c 5M /dev/zero >/dev/shm/filler 2>/dev/null || true
        echo >input
        wait $!
        wakelog show --json | jq -s "map(if .kind == \"log\" then 1 else .count // 0 end) | add"'
    [[ $output == 500002 && -z $stderr ]]
}

@test "under any RLIMIT_FSIZE the program runs on" {
    for limit in 0 4096 100000 1000000; do
        run -0 prlimit --fsize="$limit" "$CRASHER" chatter note
        ((${#lines[@]} <= 1))
    done
    [ "$(wakelog show --bare -n 1)" = "last words" ]
}

@test "the folder of a recorder gets a link only while that recorder lives" {
    mkdir announce
    WAKELOG_RECORDER=$PWD/announce "$CRASHER" note
    [ -z "$(ls announce)" ]
    WAKELOG_RECORDER=$PWD/announce flock announce "$CRASHER" note
    [ "$(wakelog show --bare announce/*.wake)" = "last words" ]
}
