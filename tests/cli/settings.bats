#!/usr/bin/env bats
# The size of a trace, and wake_vlog.
load helpers

@test "a running program's trace takes WAKELOG_SIZE and little more" {
    WAKELOG_SIZE=2M "$(program deaths)" flood-and-exit 100000
    kib=$(du -k "$WAKELOG_DIR"/*.wake | cut -f1)
    ((kib >= 2048 && kib <= 2048 + 512)) # a disk may allocate in large steps
}

@test "a quiet program's trace is small" {
    "$(program forks)" speak
    (($(du -k "$WAKELOG_DIR"/*.wake | cut -f1) <= 64))
}

@test "WAKELOG_SIZE=0 makes no file, and p still prints" {
    WAKELOG_SIZE=0 WAKELOG='+p' run -0 "$(program forks)" speak
    [[ $output == *"Z "*" info forks forks.c:"*"say_who: spoken "* ]]
    [ ! -e "$WAKELOG_DIR" ]
}

@test "a bad WAKELOG_SIZE gives one line, and the default" {
    for size in lots -1 1.5M 8X 99999999999999999999999; do
        WAKELOG_SIZE=$size run -0 "$(program forks)" speak
        [[ ${#lines[@]} == 1 && $output == *"WAKELOG_SIZE: '$size'"* ]]
        wakelog show --bare | grep -q spoken
    done
}

@test "wake_vlog tells formats apart by their text, and its sites can be switched" {
    run -0 "$(program forwarder)" reuse-buffer
    [[ ${#lines[@]} == 2 && ${lines[0]} == *" error vlog "*clamped && ${lines[1]} == *" trace net "*"off at start" ]]
    diff - <(wakelog show --bare) <<'END'
even 0 text
odd 1 text No such file or directory
even 2 text
odd 3 text No such file or directory
clamped
off at start
END
    [ "$(wakelog list --json | wc -l)" = 4 ]
}

@test "past 8,192 formats wake_vlog shares a site, and the text stays right" {
    "$(program forwarder)" pass-the-cap
    [ "$(wakelog show --bare | awk '$2 == $4' | wc -l)" = 18000 ]
    [ "$(wakelog list --json | wc -l)" = 8193 ]
}

@test "under RLIMIT_AS a trace takes at most a quarter of the address space" {
    ! sanitized || skip "a sanitizer needs all of the address space"
    run -0 prlimit --as=$((16 << 20)) "$(program forks)" speak
    [ -z "$output" ]
    (($(stat -c %s "$WAKELOG_DIR"/*.wake) <= 2 << 20))
    wakelog show --bare | grep -q spoken
}
