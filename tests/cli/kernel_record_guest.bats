#!/usr/bin/env bats
# wakelog.ko in a real kernel under QEMU, with two CPUs. One guest runs all of
# tests/kernel/record/checks.sh, panics, and boots again. WAKELOG_TEST_KERNEL=6.12 chooses that series.
load helpers
load guest

setup_file() {
    local work=$BATS_FILE_TMPDIR kernel
    NO_GUEST=$(why_no_guest | head -n 1)
    export NO_GUEST VMCORE=$work/vmcore
    [ -z "$NO_GUEST" ] || return 0

    kernel=$("$DRIVER/fetch-kernel" "${WAKELOG_TEST_KERNEL:-}")
    "$ROOT/tests/kernel/record/assemble" "$kernel" "$BUILD" "$work"
    cp "$ROOT/tests/kernel/record/checks.sh" "$work/root/main"
    WAKELOG_GUEST_VMCORE=$VMCORE WAKELOG_GUEST_VMCORE_FORM=-z WAKELOG_GUEST_QEMU="-smp 2" \
        WAKELOG_GUEST_APPEND="memmap=16M\$256M log_buf_len=4M" \
        "$DRIVER/boot-guest" "$kernel" "$work/root" "$BUILD/wakelog" "$(command -v script)" \
        >"$work/results"
}

@test "without the module, set and why say how to get it" {
    passed without_module
}

@test "a driver starts with a program's defaults, and its records outlive it" {
    passed defaults
}

@test "a driver's recorded text equals printk's" {
    passed formats
}

@test "the kernel's own sites record what they print, in thousands of lines" {
    passed stock_text
}

@test "r on every site puts nothing in the log" {
    passed stock_is_silent
}

@test "what cannot be done is refused with its cause" {
    passed refusals
}

@test "--limit, --for, --pending and --reset" {
    passed terms
}

@test "the control file and logset work beside the module" {
    passed control_file
}

@test "1,000 rounds of program, driver, program are in order" {
    passed rounds
}

@test "tasks, softirqs, interrupts and NMIs lose nothing, while a CPU goes and comes" {
    passed flood
}

@test "a pr_debug inside another kprobe is recorded, and one with r and p shows once" {
    passed nested
}

@test "top switches the kernel's sites, shows their records, and says why one cannot record" {
    passed top
}

@test "a wrap keeps errors, and counts what it loses" {
    passed wrap
}

@test "record drains the kernel until the module is unloaded" {
    passed record
}

@test "the module survives a trace that root has damaged" {
    passed scribbled_trace
}

@test "the kernel has no warning or oops" {
    passed no_warnings
}

@test "reserved RAM has the last record after a panic and a warm reboot" {
    passed previous
}

@test "a vmcore in the form that Debian's kdump saves has the last record" {
    [ -z "$NO_GUEST" ] || skip "$NO_GUEST"
    run -0 "$BUILD/wakelog" show "$VMCORE" -n 2
    [[ ${lines[0]} == *" crash: last words 42" ]]
    [[ ${lines[1]} == *": kernel panic: on request" ]]
}

@test "a vmcore that is cut short or damaged is refused with the cause" {
    [ -z "$NO_GUEST" ] || skip "$NO_GUEST"
    head -c 200K "$VMCORE" >"$BATS_TEST_TMPDIR/cut"
    run -1 "$BUILD/wakelog" show "$BATS_TEST_TMPDIR/cut"
    [[ $output == *"holds no trace"* ]]
    printf 'KDUMP   \6\0\0\0' >"$BATS_TEST_TMPDIR/packed"
    run -2 "$BUILD/wakelog" show "$BATS_TEST_TMPDIR/packed"
    [[ $output == *"cut short or damaged"* ]]
}
