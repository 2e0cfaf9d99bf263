#!/usr/bin/env bats
# Times that are not known, and clocks that disagree or are set.
load helpers
load counter

needs_time_namespaces() {
    unshare --time --monotonic 1 true 2>/dev/null || skip "needs a time namespace"
}

# with_clock OFFSET COMMAND...: its wall clock is off by that, or by what the file `offset` says later.
with_clock() {
    echo "$1" >offset
    FAKETIME_TIMESTAMP_FILE=$PWD/offset FAKETIME_NO_CACHE=1 FAKETIME_DONT_FAKE_MONOTONIC=1 \
        LD_PRELOAD=$(echo /usr/lib/*/faketime/libfaketime.so.1) "${@:2}"
}

needs_faketime() {
    hash faketime 2>/dev/null || skip "needs faketime"
    ! sanitized || skip "a sanitizer must be the first library"
}

is_recorded() { make_records 1 && wakelog show ./run.wakez | grep -q 'record [0-9]'; }

@test "an end that nobody saw is not given a time as if it were known" {
    start_counter
    make_records 1
    kill -KILL "$PID"
    wait "$PID" || true
    wakelog show | tail -1 | grep 'at an unknown time after this'
    wakelog show --json --since now | jq -e '.kind == "end" and .after_ns == .ns'
    echo 1 | "$(program reading)" count
    wakelog show --json | tail -1 | jq -e '.kind == "end" and .after_ns == null'
}

@test "a loss is shown for each window that it touches, and for no other" {
    WAKELOG_SIZE=256K start_counter
    in_background log wakelog record -o run.wakez "$PID"
    eventually is_recorded
    kill -STOP "$READER"
    make_records 1000
    from=@$(date +%s.%N)
    make_records 1000
    to=@$(date +%s.%N)
    make_records 300000
    kill -CONT "$READER"
    stop_counter
    wait "$READER" || true
    wakelog show --since "$from" --until "$to" | grep -E '^-- .* since .* records lost$'
    wakelog show -n 1 --until "$to" | grep 'records lost'
    wakelog export --to journal --since "$from" --until "$to" | grep -a '^WAKELOG_FROM_NS='
    wakelog export --to otlp --since "$from" --until "$to" | grep -q 'wakelog.from_ns'
    wakelog export --to perfetto --since "$from" --until "$to" | grep 'from_time'
    [ "$(wakelog show | grep -c 'records lost')" = 1 ]
    [ "$(wakelog show -n 5 | grep -c 'records lost')" = 0 ]
    first=$(wakelog show | grep -m 1 -v '^-- ' | cut -d' ' -f1)
    wakelog postmortem | grep "^history  *whole since $first"
    wakelog show --since "$from" --until "$to" ./run.wakez | grep 'records lost'
}

@test "the losses of many threads take few lines, and add up" {
    WAKELOG_SIZE=256K "$(program reading)" floods
    wakelog show >out
    [ "$(grep -c 'records\? lost$' out)" -le $((18 + $(grep -vc '^-- ' out) / 20)) ]
    [ "$(awk '/^-- / { if ($NF == "lost") n += $(NF - 2); next } { n++ } END { print n }' out)" = 3000100 ]
}

@test "a program and a reader in different time namespaces agree on records and deadlines" {
    needs_time_namespaces
    for offset in 86400 -1; do
        WAKELOG_CLOCK=monotonic start_counter unshare --time --monotonic "$offset" --boottime "$offset"
        make_records 2
        wakelog show --bare "$PID" | cmp - <(records 2)
        wakelog set "$PID" '-r'
        wakelog set --for 1h "$PID" '+r'
        make_records 1
        unshare --time --monotonic 999999 --boottime 999999 wakelog show --bare "$PID" | cmp - <(records 3)
        wakelog set "$PID" '-r'
        unshare --time --boottime 999999 wakelog set --for 100ms "$PID" '+r'
        sleep 0.2
        make_records 1
        wakelog show --bare "$PID" | cmp - <(records 3)
        stop_counter
    done
}

@test "a child that is forked into another time namespace keeps its order" {
    needs_time_namespaces
    for clock in monotonic ''; do
        WAKELOG_CLOCK=$clock "$(program reading)" fork
        wakelog show --bare | cmp - <(seq 0 399)
    done
}

@test "a running program's records are shown even if its counter is ahead" {
    needs_faketime
    WAKELOG_CLOCK=monotonic start_counter faketime -f +1d
    make_records 3
    wakelog show --bare reading | cmp - <(records 3)
    stop_counter
}

@test "traces of one machine merge by cause and effect, whatever their wall clocks say" {
    needs_faketime
    reading=$(program reading)
    mkfifo back
    # shellcheck disable=SC2094
    "$reading" ping <back | with_clock -1h "$reading" pong >back
    wakelog show --bare "$WAKELOG_DIR" | cmp - <(seq 0 399)
}

@test "a step of the wall clock changes no duration or order, and hides nothing from --until" {
    needs_faketime
    WAKELOG='level trace +r' with_clock +0 "$(program reading)" steps
    wakelog show --json | jq -se '(map(.duration_ns // empty) | length == 2 and all(1.19e9 < . and . < 6e10))
        and (map(select(.kind == "log").ns) | .[1] - .[0] > 3.6e12 and .[-2] - .[-1] > 7e12)'
    [ "$(wakelog show --tree | grep -cE '\] [1-5]?[0-9]\.[0-9]+ s$')" = 2 ]
    [ "$(wakelog show --bare --until 30m | tail -1)" = behind ]
    wakelog export --to perfetto | jq -e '.traceEvents | map(select(.ph | IN("B", "E")).ts) |
        [.[1] - .[0], .[3] - .[2]] | all(1.19e6 < . and . < 6e7)'
    export -f with_clock
    wakelog record -o run.wakez -- bash -c 'with_clock +0 "$@"' - "$(program reading)" steps
    [ "$(wakelog show --bare --until "@$(($(date +%s) - 1800))" ./run.wakez | tail -1)" = behind ]
    [ "$(wakelog export --to journal --until 30m ./run.wakez | grep -c '^MESSAGE=behind')" = 1 ]
    [ "$(wakelog export --to otlp --until 30m ./run.wakez | grep -c '"stringValue":"behind"')" = 1 ]
}

# check_stamps SCENARIO [WRAPPER...]
check_stamps() {
    "${@:2}" "$(program stamps)" "$1" >bounds
    wakelog show --json | sed -n 's/.*"log".*"ns":\([0-9]*\).*/\1/p' | paste - bounds >table
    (($(wc -l <table) > 25))
    while read -r stamp before after; do
        ((stamp > before - 50000 && stamp < after + 50000))
    done <table
}

@test "stamps are within 50 us of the wall clock, from the first call and after idleness" {
    check_stamps wall-clock
}

@test "so are they without the cycle counter" {
    WAKELOG_CLOCK=monotonic check_stamps wall-clock
}

@test "so are those of a hot site in two threads, and they never go back" {
    check_stamps paced
    cut -f1 table | sort -nc
}

@test "so are they while the wall clock runs fast" {
    needs_faketime
    FAKETIME_DONT_FAKE_MONOTONIC=1 check_stamps paced faketime -f '+0 x1.0005'
}
