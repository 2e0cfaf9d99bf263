#!/usr/bin/env bats
# shellcheck disable=SC2030,SC2031
load helpers
load puppet

setup() {
    setup_sandbox
    wakelog --help | grep -q '^ *mount ' || skip "built without libfuse3"
    [ -w /dev/fuse ] || skip "needs /dev/fuse"
    need fusermount3
    mkdir wake
}

teardown() {
    fusermount3 -uqz "$BATS_TEST_TMPDIR/wake" 2>/dev/null || true
    teardown_sandbox
}

mount_or_skip() {
    run wakelog mount wake 3>&-
    [[ $output != *"not permitted"* && $output != *"ermission denied"* ]] ||
        skip "this user may not mount here"
    same "$status" 0
}

@test "cat and echo work as on the kernel's control file" {
    start_puppet
    WAKELOG_DIR=traces mount_or_skip
    same "$(ls wake)" "$PID"
    control=wake/$PID/control
    same "$(head -1 "$control")" "# filename:lineno [module]function flags format"
    same "$(tail -n +2 "$control")" "$(wakelog list "$PID")"

    echo -n "file puppet.c line $(line_of 'rare path') +p" >"$control"
    prints rare "rare path"
    grep -q '=pr "rare path"' "$control"
    echo 'module extension +p' >>"$control"
    prints "load $(plugin)" "plugin starts"

    run ! bash -c "echo 'func rare -p; nonsense' >$control"
    [[ $output == *"Invalid argument" ]]
    prints rare "rare path"

    kill "$PID"
    eventually test ! -e "wake/$PID"
    same "$(ls wake)" ""
}

@test "in the foreground it unmounts when it is told to end" {
    start_puppet
    puppet=$PID
    mount_or_skip
    fusermount3 -u wake
    start wakelog mount -f wake
    eventually test -e "wake/$puppet/control"
    kill "$PID"
    wait "$PID"
    same "$(ls wake)" ""
}

@test "a missing folder, and one that holds the traces, are refused" {
    run -2 wakelog mount missing
    WAKELOG_DIR=$PWD/wake/traces run -2 wakelog mount wake
    [[ $output == *"would hide the traces"* ]]
}
