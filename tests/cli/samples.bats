#!/usr/bin/env bats
# Files that earlier builds wrote must read today as they read then.
load helpers

# reads_as FILE EXPECTED: the wording of notices is free to change.
reads_as() {
    wakelog show "$1" >shown
    grep -v '^-- ' shown | diff - "$2"
}

@test "the trace of every format version opens" {
    for sample in "$ROOT"/tests/samples/*/; do
        gzip -dc "$sample/trace.wake.gz" >trace.wake
        reads_as ./trace.wake "$sample/trace.txt"
    done
}

@test "the archive of every format version opens" {
    for sample in "$ROOT"/tests/samples/*/; do
        reads_as "$sample/archive.wakez" "$sample/archive.txt"
    done
}
