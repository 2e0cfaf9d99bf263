# For the suites of `wakelog record`.

setup() {
    setup_sandbox
    # shellcheck disable=SC2034 # the suites use it
    APP=$(program recorded)
}

# total FILE...: records shown, plus those counted as lost or skipped.
total() {
    wakelog show --json "$@" | awk '/"kind": ?"log"/ { n++ }
        /"kind": ?"(lost|skipped)"/ { sub(/.*"count": ?/, ""); n += $0 } END { print n + 0 }'
}

in_order() { wakelog show --bare "$@" | "$(program count_flood)"; }
said() { wakelog show --bare "$@" | grep -v '^[0-9]* [0-9]*$' | xargs; }
shows() { wakelog show --bare "$1" | grep -qx "$2"; }
is_longer() { (($(stat -c %s "$1") > $2)); }
spoil() { printf spoilt | dd of="$1" bs=1 seek="$2" conv=notrunc status=none; }

# finishes PID STATUS
finishes() {
    local status=0
    wait "$1" || status=$?
    [ "$status" -eq "$2" ]
}
