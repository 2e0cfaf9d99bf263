#!/bin/sh
# Writes small archives into the folder "$1".
set -eu
root=$(cd "$(dirname "$0")/../../.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export WAKELOG_DIR="$work/traces" WAKELOG=+r

# shellcheck disable=SC2086
"${CC:-cc}" ${WAKELOG_TEST_CFLAGS:-} -D_GNU_SOURCE -pthread -I"$root/include" -o "$work/app" \
    "$root/tests/programs/recorded.c" -L"$WAKELOG_BUILD" -Wl,-rpath,"$WAKELOG_BUILD" -lwakelog
"$WAKELOG_BUILD/wakelog" record --force -o "$1/mixed" -- "$work/app" mixed 12
"$WAKELOG_BUILD/wakelog" record --force -o "$1/family" -- \
    "$work/app" flood 2 9 run "$work/app say child; sleep 0.3" mixed 1
