#!/bin/sh
# Writes real cores into the folder "$1": plain, cut and compressed.
set -eu
seeds=$(realpath "$1")
root=$(realpath "$(dirname "$0")/../../..")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

# The header of a core with no segments, for machines that write none.
printf '\177ELF\2\1\1\0\0\0\0\0\0\0\0\0\4\0\76\0\1%043d' 0 | tr 0 '\0' >"$seeds/empty"

# From the sources, since the build's library may need a sanitizer, and that would spoil the core.
cc -o crasher -D_GNU_SOURCE -DWAKELOG_VERSION='"test"' -pthread -I"$root/include" -I"$root" \
    "$root/tests/programs/crasher.c" "$root"/lib/*/*.c \
    "$root"/lib/runtime/*/*.c "$root"/lib/os/linux/*.c "$root"/lib/os/unix/*.c
env -i WAKELOG_DIR="$work/traces" WAKELOG_SIZE=64K prlimit --core=unlimited ./crasher catch fault \
    2>/dev/null || true
for core in core*; do
    [ -f "$core" ] || continue
    cp "$core" "$seeds/whole"
    head -c 20000 "$core" >"$seeds/cut"
    if command -v zstd >/dev/null; then
        zstd -qf "$core" -o "$seeds/compressed"
    fi
done
