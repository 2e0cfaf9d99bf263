#!/usr/bin/env bats
# Files that earlier builds wrote must read today as they read then.
load helpers
load ../samples/describe

# reads_as FILE EXPECTED: EXPECTED lacks its suffix.
reads_as() {
    wakelog show "$1" >/dev/null
    records_of "$1" | diff - <(zcat -f "$2".txt*)
    notices_of "$1" | diff - "$2.notices"
}

@test "the trace of every format version opens" {
    for sample in "$ROOT"/tests/samples/*/; do
        gzip -dc "$sample/trace.wake.gz" >trace.wake
        reads_as ./trace.wake "$sample/trace"
    done
}

@test "the archive of every format version opens" {
    for sample in "$ROOT"/tests/samples/*/; do
        reads_as "$sample/archive.wakez" "$sample/archive"
    done
}

@test "a crash that an earlier version recorded keeps its signal, address and first frame" {
    for sample in "$ROOT"/tests/samples/*-rich/; do
        gzip -dc "$sample/trace.wake.gz" >trace.wake
        for file in ./trace.wake "$sample/archive.wakez"; do
            run -0 wakelog postmortem "$file"
            [[ $output == *SIGSEGV* && $output == *0x10* && $output == *"#0 "* ]]
            [[ $output == *"about to crash"* ]]
        done
    done
}
