#!/usr/bin/env bats
# docs/tutorial.md, played as it is written.
load helpers

# blocks LANGUAGE: the lines of the page's code blocks.
blocks() { awk -v open="\`\`\`$1" '/^```/ { inside = $0 == open; next } inside' "$ROOT/docs/tutorial.md"; }

without_times_and_pids() { sed -E 's/[-0-9]+T[:.0-9]+Z/TIME/; s,[0-9]+/[0-9]+,PID,; s/process [0-9]+/PID/'; }

pkg-config() {
    echo "${WAKELOG_TEST_CFLAGS:-} -I$ROOT/include -L$BUILD -Wl,-rpath,$BUILD -lwakelog"
}

prints_as_written() {
    eval "$1" >printed 2>&1 3>&-
    without_times_and_pids <written >expected
    without_times_and_pids <printed | diff expected - >difference
}

# The service runs beside us, so a command that only reads may have to wait for it.
play() {
    if [[ $1 =~ ^wakelog\ (show|why) ]]; then eventually prints_as_written "$1"; else prints_as_written "$1"; fi ||
        { cat difference && false; }
    [[ $1 != *'&' ]] || STARTED+=($!)
}

@test "the tutorial's code is the example's" {
    [[ $(<"$ROOT/examples/tutorial/lender.c") == *"$(blocks c)"* ]]
    [ "$(blocks c | wc -l)" -gt 10 ]
}

@test "each command of the tutorial prints what the page shows" {
    cp "$ROOT/examples/tutorial/lender.c" .
    local line command=true lines
    mapfile -t lines < <(blocks console)
    : >written
    for line in "${lines[@]}" '$ true'; do
        if [[ $line == '$ '* ]]; then
            play "$command"
            command=${line#'$ '}
            : >written
        else
            echo "$line" >>written
        fi
    done
    [ -s bug.wakez ]
}
