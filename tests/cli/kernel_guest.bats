#!/usr/bin/env bats
# A real kernel under QEMU. One boot runs all of tests/kernel/checks.sh, and each test here reports
# one of its checks. WAKELOG_TEST_KERNEL=6.12 chooses that series.
load helpers

DRIVER=$ROOT/examples/driver
CASES=${WAKELOG_SHARED:-$ROOT/../shared}/kernel/cases-6.1.jsonl

why_no_guest() {
    local tool
    [ "$(uname -m)" = x86_64 ] || echo "the guest is x86-64"
    [ -z "${WAKELOG_TEST_CFLAGS:-}" ] || echo "a sanitized build is too slow under emulation"
    for tool in qemu-system-x86_64 busybox apt-get make jq; do
        command -v "$tool" >/dev/null || echo "$tool is not installed"
    done
}

# Gives each recorded query a file, whose name says whether the kernel took it.
write_cases() {
    local number=0 verdict query name
    mkdir "$1"
    while read -r -d '' verdict && IFS= read -r -d '' query; do
        printf -v name %03d $((++number))
        printf %s "$query" >"$1/$name.$verdict"
    done < <(jq -j '(if .ok then "ok" else "bad" end), "\u0000", .query, "\u0000"' "$CASES")
}

setup_file() {
    local files=$BATS_FILE_TMPDIR/root modules=$BATS_FILE_TMPDIR/modules kernel module
    NO_GUEST=$(why_no_guest | head -n 1)
    export NO_GUEST
    [ -z "$NO_GUEST" ] || return 0

    kernel=$("$DRIVER/fetch-kernel" "${WAKELOG_TEST_KERNEL:-}")
    "$DRIVER/assemble" "$kernel" "$BUILD" "$files"
    "$DRIVER/build-module" "$kernel" "$modules" "$ROOT"/tests/kernel/{Kbuild,*.c}
    "${CC:-cc}" -O2 -static -I"$ROOT/include" -o "$files/bin/poke" "$ROOT/tests/kernel/poke.c" \
        "$BUILD/libwakelog.a"
    mkdir "$files/extra"
    cp "$modules"/*.ko "$files"
    for module in drivers/infiniband/core/ib_core drivers/net/tun; do
        cp "$kernel/modules/$module".ko* "$files/extra"
    done
    find "$files/extra" -name '*.xz' -exec busybox unxz {} +
    [ ! -f "$CASES" ] || write_cases "$files/cases"
    cp "$ROOT/tests/kernel/checks.sh" "$files/main"
    "$DRIVER/boot-guest" "$kernel" "$files" "$BUILD/wakelog" >"$BATS_FILE_TMPDIR/results"
}

passed() {
    [ -z "$NO_GUEST" ] || skip "$NO_GUEST"
    sed -n "/^== $1\$/,/^== $1: /p" "$BATS_FILE_TMPDIR/results"
    grep -q "^== $1: status 0 " "$BATS_FILE_TMPDIR/results"
}

@test "the recorded queries leave the kernel's flags as --dry-run foretold" {
    [ -f "$CASES" ] || skip "the recorded queries are not beside the checkout"
    passed foretold
    grep -qx "$(grep -c . "$CASES") queries" "$BATS_FILE_TMPDIR/results"
}

@test "a batch with a bad rule changes nothing" {
    passed bad_batch
}

@test "sites that share a line or have a class are switched singly" {
    passed awkward_sites
}

@test "a change that the kernel makes only in part is undone" {
    passed undo
}

@test "what a kernel cannot do is refused with the reason, also in a dry run" {
    passed refusals
}

@test "the flag s is taken just where the kernel has it" {
    passed source_flag
}

@test "why gives a dyndbg= line that works for a module that is not loaded" {
    passed not_loaded
}

@test "one line appears and vanishes, in order among the program's records" {
    passed one_line
}

@test "logset selects by level and detail" {
    passed severity
}

@test "a shared file says the same in the driver and in the program" {
    passed says_the_same
}

@test "each macro prints at its level, with its module's name" {
    passed macros
}

@test "saved copies of the control file and the log read as the live ones" {
    passed saved_copies
}

@test "a plain pr_debug falls in order among the program's records" {
    passed plain_messages_in_order
}

@test "why tells when the console's level hides a line" {
    passed console_level
}

@test "a user without permission is told so" {
    passed no_permission
}

@test "debugfs serves where /proc does not, and why tells which is missing" {
    passed debugfs
}

@test "show -f follows the log, and counts an overrun exactly" {
    passed follow_and_overrun
}

@test "the kernel never warned or oopsed" {
    passed no_warnings
}

@test "the example's one command shows the merged timeline" {
    [ -z "$NO_GUEST" ] || skip "$NO_GUEST"
    WAKELOG_BUILD=$BUILD run -0 "$DRIVER/run" "${WAKELOG_TEST_KERNEL:-}"
    [[ $output == *'sending "one line"'*'accepted "one line"'*'sent "one line"'* ]]
    [[ $output != *'accepted "quiet"'* ]]
}
