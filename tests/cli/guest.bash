# For the suites that boot a kernel.
# shellcheck disable=SC2034 # the suites use it
DRIVER=$ROOT/examples/driver

why_no_guest() {
    local tool
    [ "$(uname -m)" = x86_64 ] || echo "the guest is x86-64"
    [ -z "${WAKELOG_TEST_CFLAGS:-}" ] || echo "a sanitized build is too slow under emulation"
    for tool in qemu-system-x86_64 busybox apt-get make jq; do
        command -v "$tool" >/dev/null || echo "$tool is not installed"
    done
}

# passed NAME: reports that check of the guest.
passed() {
    [ -z "$NO_GUEST" ] || skip "$NO_GUEST"
    sed -n "/^== $1\$/,/^== $1: /p" "$BATS_FILE_TMPDIR/results"
    grep -q "^== $1: status 0 " "$BATS_FILE_TMPDIR/results"
}
