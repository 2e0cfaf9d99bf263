#!/bin/bash
# Real traces, made small by a limit on file size.
set -euo pipefail
root=$(cd "$(dirname "$0")/../../.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
read -ra flags <<<"${WAKELOG_TEST_CFLAGS:-}"

"${CC:-cc}" -D_GNU_SOURCE -pthread "${flags[@]}" -I"$root/include" -o "$work/deaths" \
    "$root/tests/programs/deaths.c" "$WAKELOG_BUILD/libwakelog.a"
for records in 3 130; do
    (
        cd "$work"
        ulimit -f 180
        WAKELOG_DIR=$work/$records WAKELOG='line 1-20 +t' ./deaths flood-and-exit $records
    )
    cat "$work/$records"/*.wake >"$1/records_$records"
done
