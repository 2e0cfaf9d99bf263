#!/usr/bin/env bats
# A real kernel under QEMU. One boot runs all of tests/kernel/checks.sh, and each test here reports
# one of its checks. WAKELOG_TEST_KERNEL=6.12 chooses that series.
load helpers
load guest

QUERIES=$ROOT/tests/kernel/queries.jsonl

# write_queries FOLDER MODULES: gives each query a file. @DDTEST@ stands for that file's whole path.
write_queries() {
    local number=0 query name
    mkdir "$1"
    while IFS= read -r -d '' query; do
        printf -v name %03d $((++number))
        printf %s "${query//@DDTEST@/$2/ddtest.c}" >"$1/$name"
    done < <(jq -j '., "\u0000"' "$QUERIES")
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
    write_queries "$files/queries" "$modules"
    cp "$ROOT/tests/kernel/checks.sh" "$files/main"
    cp "$ROOT/tests/kernel/helpers.sh" "$files"
    "$DRIVER/boot-guest" "$kernel" "$files" "$BUILD/wakelog" >"$BATS_FILE_TMPDIR/results"
    export ANSWERS=$BATS_FILE_TMPDIR/answers
    mkdir "$ANSWERS"
    sed -n 's/^answers: //p' "$BATS_FILE_TMPDIR/results" | base64 -d | tar -xzm -C "$ANSWERS"
}

# rows_changed_by NAME: the rows of the control file that the kernel changed for that query.
rows_changed_by() {
    awk 'FILENAME == ARGV[1] { flags[$1] = $2; next }
         FNR in flags { sub(/ =_ /, " =" flags[FNR] " "); print }' \
        "$ANSWERS/$1.changed" "$ANSWERS/control"
}

@test "on a saved control file, each query comes out as the kernel answered it" {
    passed answers
    local file name query listed taken=0 changing=0 refused=0
    for file in "$BATS_FILE_TMPDIR"/root/queries/*; do
        IFS= read -r -d '' query <"$file" || true
        echo "query: $query"
        name=${file##*/} status=0
        listed=$(wakelog set "$ANSWERS/control" --dry-run "$query" 2>/dev/null) || status=$?
        if [ -e "$ANSWERS/$name.refused" ]; then
            [ "$status" = 2 ]
            [ -z "$listed" ]
            refused=$((refused + 1))
        else
            ((status <= 1))
            rows_changed_by "$name" >changed
            diff <(echo "$listed") <(echo "$(<changed)")
            taken=$((taken + 1))
            [ -z "$listed" ] || changing=$((changing + 1))
        fi
    done
    echo "$taken taken, of which $changing changed a flag; $refused refused"
    [ $((taken + refused)) = "$(wc -l <"$QUERIES")" ]
    # A guest that lacked the modules which the queries name would agree with anything.
    ((changing >= 50 && refused >= 25))
}

@test "each query leaves the kernel's flags as --dry-run foretold" {
    passed foretold
    grep -qx "$(wc -l <"$QUERIES") queries" "$BATS_FILE_TMPDIR/results"
}

@test "a real kernel's log is read whole" {
    passed log
    grep -q '^ SUBSYSTEM=' "$ANSWERS/kmsg"
    run -0 --separate-stderr wakelog show --json "$ANSWERS/kmsg"
    [ "${#lines[@]}" = "$(grep -vc '^ ' "$ANSWERS/kmsg")" ]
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
    [[ $output == *'sending "hello"'*'accepted "hello"'*'sent "hello"'*$'nothing was printed\n0'* ]]
    [[ $output == *kernel:previous*'sending "boom"'*'accepted "boom"'*vmcore*'kernel panic'* ]]
}
