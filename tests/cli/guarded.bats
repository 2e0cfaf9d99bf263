#!/usr/bin/env bats
# A program that runs without wakelog runs with it: under mlockall, in a sandbox, on a full disk.
# shellcheck disable=SC2016 # scripts for `on_tmpfs` are expanded inside it
load helpers
load crasher

setup_file() {
    export GUARDED=$BATS_FILE_TMPDIR/guarded PASSIVE=$BATS_FILE_TMPDIR/passive
    compile "$GUARDED" "$ROOT/tests/programs/guarded.c"
    compile "$PASSIVE" -DWAKE_PASSIVE "$ROOT/tests/programs/guarded.c"
}

need_plain_build() { ! sanitized || skip "a sanitizer needs more of the system than this allows"; }
last_line() { wakelog show --bare -n 1 "$@"; }

# on_tmpfs SIZE SCRIPT: runs it with a file system of that size for traces.
on_tmpfs() {
    local unshare=(unshare --mount)
    ((EUID == 0)) || unshare+=(--map-root-user)
    mkdir -p "$WAKELOG_DIR"
    "${unshare[@]}" mount -t tmpfs tmpfs "$WAKELOG_DIR" 2>/dev/null || skip "no mount namespaces"
    run -0 --separate-stderr "${unshare[@]}" bash -ec "
        free_kib() { df -k --output=avail \"\$WAKELOG_DIR\" | tail -n 1; }
        mount -t tmpfs -o size=$1 tmpfs \"\$WAKELOG_DIR\"; $2"
}

@test "mlockall works under the usual limit with a small trace or none" {
    need_plain_build
    ulimit -l 8192 || skip "the limit cannot be set"
    for size in 0 64K 1M; do
        WAKELOG_SIZE=$size unprivileged "$GUARDED" lock
    done
    [ "$(last_line)" = locked ]
    unprivileged "$PASSIVE" lock
}

@test "the stacks for catching crashes take nothing of that limit" {
    need_plain_build
    ulimit -l 8192 || skip "the limit cannot be set"
    WAKELOG_SIZE=64K WAKELOG_CRASH=1 unprivileged "$GUARDED" lock-threads
}

@test "the smallest trace has room for 12 MiB of later sites" {
    run -0 --separate-stderr env WAKELOG_SIZE=64K "$GUARDED" sites 30000
    [[ -z $stderr && $(last_line) == "last site" ]]
}

@test "so it has under valgrind, which cannot map a file without its descriptor" {
    need_plain_build
    need valgrind
    WAKELOG_SIZE=64K valgrind -q --error-exitcode=9 "$GUARDED" sites 1000
    [ "$(last_line)" = "last site" ]
}

@test "a core holds sites that were mapped late, also where there is no file" {
    need_plain_build
    WAKELOG_SIZE=64K dump "$GUARDED" sites 5000 abort
    [ "$(last_line ./core)" = "last site" ]
    WAKELOG_DIR=/dev/null/no dump "$GUARDED" sites 5000 abort
    [ "$(last_line ./core)" = "last site" ]
    [ "$(wakelog list ./core | grep -c '"site [0-9]')" = 5000 ]
}

@test "a core holds what a child recorded while its parent slept" {
    need_plain_build
    dump unprivileged "$GUARDED" outlive-a-child
    [ "$(wakelog show --bare ./core | grep -c '^child')" = 100000 ]
}

@test "a core dump does not fill the holes of a trace" {
    need_plain_build
    need_cores
    on_tmpfs 16M 'ulimit -c unlimited
        WAKELOG_SIZE=64M "$GUARDED" sites 10 abort || free_kib
        wakelog show --bare -n 1 ./core*'
    ((lines[0] > 16384 - 512))
    [ "${lines[1]}" = "last site" ]
}

@test "in a sandbox a program or its child logs, starts threads, and exits" {
    need_plain_build
    for scenario in sandbox sandbox-child; do
        rm -rf "$WAKELOG_DIR"
        unprivileged "$GUARDED" "$scenario"
        [ "$(last_line)" = "left the sandbox" ]
        [ "$(wakelog show --bare | grep -c '^thread')" = 40 ]
    done
}

@test "in a sandbox a warning to a pipe, a device or a socket needs only write" {
    need_plain_build
    run -0 "$GUARDED" warn
    [[ $output == *": in the sandbox" ]]
    run -0 "$GUARDED" warn-to-socket
    [[ $output == *": in the sandbox" ]]
    "$GUARDED" warn 2>/dev/null
    "$PASSIVE" warn 2>/dev/null
    WAKELOG_SIZE=0 "$GUARDED" warn 2>/dev/null
}

@test "a program that names no thread is not asked for names, whatever linked it" {
    need_plain_build
    for linker in bfd gold lld; do
        command -v "ld.$linker" >/dev/null || continue
        "${CC:-cc}" -D_GNU_SOURCE -pthread -fuse-ld=$linker -I"$ROOT/include" -o app \
            "$ROOT/tests/programs/guarded.c" "$BUILD/libwakelog.a"
        ./app warn 2>/dev/null
    done
}

@test "in a sandbox a trace leaves a small file system its margin" {
    need_plain_build
    on_tmpfs 6M '"$GUARDED" sandbox; free_kib; wakelog show | grep -c "stops growing"'
    ((lines[0] >= 6144 / 16 - 64 && lines[1] == 1))
}

@test "a file system that is low at start still gets a trace" {
    on_tmpfs 16M 'head -c 16000K /dev/zero >"$WAKELOG_DIR/filler"
        "$GUARDED" sites 0; wakelog show --bare'
    [ "$output" = "last site" ]
}

@test "its owner cannot empty a running trace, but can switch it" {
    start "${UNPRIVILEGED[@]}" "$GUARDED" until-stopped 2>err
    eventually last_line guarded
    run ! unprivileged truncate -s 0 "$WAKELOG_DIR"/*.wake
    unprivileged wakelog set guarded 'format stopped +p'
    [ "$(stat -c %a "$WAKELOG_DIR"/*.wake)" = 400 ]
    touch stop
    wait "$PID"
    grep -q stopped err
}

@test "a program lives on when btrfs fills up" {
    ((EUID == 0)) || skip "only root can mount"
    need mkfs.btrfs
    mkdir "$WAKELOG_DIR"
    truncate -s 120M disk
    mkfs.btrfs -q disk >/dev/null
    unshare --mount mount -o loop disk "$WAKELOG_DIR" || skip "btrfs cannot be mounted here"
    unshare --mount bash -ec 'mount -o loop disk "$WAKELOG_DIR"
        WAKELOG_SIZE=256K "$GUARDED" until-stopped &
        until wakelog show guarded 2>&1 | grep -q step; do sleep 0.02; done
        for _ in 1 2 3 4; do
            sync -f "$WAKELOG_DIR"
            cat /dev/zero >>"$WAKELOG_DIR/filler" 2>/dev/null || true
        done
        touch stop
        wait $!'
}

@test "wake_start gives a passive program its trace, with its sites and rules" {
    ! sanitized thread || skip "the image changes under a thread that does not record"
    for sites in 1 5000; do
        path=$("$PASSIVE" start own 2000000 "$sites")
        [[ $path == "$PWD"/own/* ]]
        [ "$(wakelog show --bare "$path" | cut -c1-6 | sort -u | xargs)" = "busy enable site 0" ]
        [ "$(wakelog list "$path" | grep -c '"site [0-9]')" = "$sites" ]
    done
    [ ! -e "$WAKELOG_DIR" ]
}

@test "a set-id program that calls wake_start still ignores its environment" {
    need_plain_build
    ((EUID == 0)) || skip "only root can make a set-id program"
    "${CC:-cc}" -D_GNU_SOURCE -pthread -I"$ROOT/include" -o app "$ROOT/tests/programs/guarded.c" \
        "$BUILD/libwakelog.a"
    chgrp 12345 app
    chmod 2755 app
    run -0 --separate-stderr env WAKELOG='+p' WAKELOG_SIZE=0 ./app start own 0 1
    [[ $output == "$PWD"/own/* && -z $stderr && ! -e $WAKELOG_DIR ]]
    wakelog show --bare "$output" | grep -q enabled
}
