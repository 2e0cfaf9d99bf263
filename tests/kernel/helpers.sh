# shellcheck shell=sh
# For the scripts that run in a guest.

# has PATTERN [FILE], lacks PATTERN [FILE]: of the last output, unless a file is named.
has() {
    grep -q -e "$1" "${2:-out}" || { tail -n 30 "${2:-out}" && false; }
}

lacks() {
    if grep -e "$1" "${2:-out}"; then false; fi
}

# exits STATUS COMMAND...: leaves its output in the file `out`.
exits() {
    wanted=$1 status=0
    shift
    "$@" >out 2>&1 || status=$?
    [ "$status" = "$wanted" ] || { cat out && false; }
}

# in_order PATTERN...: each matches a later line of the last output than the one before.
in_order() {
    after=0
    for pattern; do
        skipped=$(tail -n "+$((after + 1))" out | grep -n -m 1 -e "$pattern" | cut -d: -f1)
        [ -n "$skipped" ] || { tail -n 40 out && false; }
        after=$((after + skipped))
    done
}

eventually() {
    for _ in $(seq 600); do
        grep -q -F -e "$1" "$2" && return
        usleep 100000
    done
    false
}

# stayed_quiet PATTERN: no debug line of the log matches, and there was no warning, oops or lockup.
stayed_quiet() {
    printed=$(dmesg -r | grep -c "^<7>.*$1" || true)
    echo "debug lines in the log: $printed; tainted: $(cat /proc/sys/kernel/tainted)"
    [ "$printed" = 0 ] && [ $(($(cat /proc/sys/kernel/tainted) & 0x4280)) = 0 ]
}

as_nobody() {
    su -s /bin/sh nobody -c "$1"
}

# run_checks PREFIX: runs each function of /main whose name starts so. Each leaves a verdict, and
# its transcript if it fails.
run_checks() {
    sed -n "s/^$1\([a-z_]*\)() {\$/\1/p" /main | while read -r name; do
        echo "== $name"
        (
            set -ex
            "$1$name"
        ) </dev/null 5>&1 >transcript 2>&1
        status=$?
        [ $status = 0 ] || tail -n 80 transcript
        echo "== $name: status $status at $(cut -d' ' -f1 /proc/uptime) s"
    done
}
