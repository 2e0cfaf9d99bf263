#!/usr/bin/env bats
# What a trace keeps when threads, sites or processes compete for its room.
load helpers

setup() {
    setup_sandbox
    export WAKELOG='=r'
    ulimit -c 0
    CROWDS=$(program crowds)
}

# distinct WORD FIELDS: how many different values those fields have, in messages that start so.
distinct() { grep "^$1 " messages | cut -d' ' -f"$2" | sort -u | wc -l; }

# The records that are kept and lost, added up.
counted() { wakelog postmortem -n 0 crowds | awk '/^records/ { print $2 + $5 }'; }

read_messages() { wakelog show --bare crowds >messages; }

@test "10,000 live threads each keep their last record, also after a burst and a warning" {
    ! sanitized || skip "a sanitizer cannot have so many threads"
    for burst_and_warning in "0 0" "100 1"; do
        # shellcheck disable=SC2086 # two arguments
        run -137 "$CROWDS" threads 10000 $burst_and_warning
        read_messages
        [ "$(distinct last 2) $(distinct error 2)" = "10000 4" ]
        grep -qx 'flood 1199999' messages
    done
    [ "$(counted)" = $((10000 * 102 + 1200000 + 4)) ]
}

@test "an error finds room however many threads hold it, and a larger size holds more of them" {
    ! sanitized thread || skip "ThreadSanitizer cannot have so many threads"
    held=0
    for size in 64K 100K 256K; do
        WAKELOG_SIZE=$size run -137 "$CROWDS" threads 600 0 0
        read_messages
        [ "$(distinct error 2)" = 4 ]
        [ "$(counted)" = $((600 + 1200000 + 4)) ]
        (($(distinct last 2) > held))
        held=$(distinct last 2)
    done
}

@test "1,000 sites keep their last four records under floods of chatter, warnings and other sites" {
    for count in 4 40 250; do
        "$CROWDS" rare-sites "$count"
        wakelog show --bare crowds | awk -v from=$((count - 4)) '$3 >= from' >messages
        [ "$(distinct rare 2,3)" = 4000 ]
    done
}

@test "they do so too where each record has a chunk to itself" {
    for by_threads in 0 1; do
        "$CROWDS" scattered-sites "$by_threads"
        read_messages
        [ "$(distinct rare 2,3)" = 4000 ]
    done
}

@test "a site that was hot once keeps its later small bursts" {
    ! sanitized || skip "a sanitizer has a clock_gettime of its own"
    WAKELOG_CLOCK=monotonic "$CROWDS" bursts 1000 4 4
    read_messages
    [ "$(distinct 'burst [12]' 2,3)" = 8 ]
}

@test "fifty sites that fire once a second keep ten minutes, though they were hot at first" {
    ! sanitized || skip "a sanitizer has a clock_gettime of its own"
    WAKELOG_CLOCK=monotonic "$CROWDS" ten-minutes
    wakelog show --bare crowds | awk '$3 >= 0' >messages
    [ "$(distinct tick 2,3)" = 30000 ]
}

@test "a flood reads as one unbroken tail" {
    WAKELOG_SIZE=128K "$CROWDS" as-told <<<100000
    read_messages
    seq "$(head -n 1 messages)" 99999 | cmp - messages
    [ "$(counted)" = 100000 ]
}

@test "a thread's lanes read in order, also if the clock moves only every 100 us" {
    ! sanitized || skip "a sanitizer has a clock_gettime of its own"
    WAKELOG_CLOCK=monotonic "$CROWDS" all-lanes 100000 100000
    wakelog show --bare crowds | cmp - <(seq 0 99999)
}

@test "-n gives the last records of all lanes, though each reaches back to another time" {
    WAKELOG_SIZE=256K "$CROWDS" all-lanes 300000 1
    read_messages
    sort -nc messages
    [ "$(counted)" = 300000 ]
    for count in 1 100 5000 12000 99999; do
        wakelog show --bare -n "$count" crowds | cmp - <(tail -n "$count" messages)
    done
}

@test "what ended threads lose has a time, though later threads take over their streams" {
    WAKELOG_SIZE=256K "$CROWDS" come-and-go
    [ "$(counted)" = 103030 ]
    [[ $(wakelog postmortem -n 0 crowds) == *"history     whole since"* ]]
    after_flood=$(wakelog show crowds | awk '/flood 99999$/ { print $1 }')
    run -0 wakelog show --since "$after_flood" crowds
    [[ $output == *"brief -1"* && $output != *lost* ]]
}

@test "jobs in pid namespaces give their room back, whether they exit, exec or crash" {
    ! sanitized || skip "a sanitizer needs /proc, and its own pids there"
    unshare -Ur --pid --fork true || skip "namespaces cannot be made here"
    WAKELOG_SIZE=64K unshare -Ur "$CROWDS" sandboxed-jobs
    read_messages
    [ "$(grep '^job' messages | tail -n 10)" = "$(seq -f 'job %g' 390 399)" ]
    [ "$(counted)" = 800 ]
}

@test "fibers that a timer switches in mid-record garble nothing" {
    ! sanitized || skip "a sanitizer does not follow swapcontext"
    run -0 "$CROWDS" fibers
    calls=$(counted)
    ((calls > output && calls <= output + 1 + 40))
    read_messages
    awk '!/^fiber [0-9]+ -?[0-9]+ x*$/ || length($4) != ($3 % 50 ? 0 : 2900) { exit 1 }' messages
}

@test "a full file system costs chatter while it lasts, and never an error" {
    ! sanitized thread || skip "ThreadSanitizer cannot have so many threads"
    unshare -Urm true || skip "namespaces cannot be made here"
    mkdir "$WAKELOG_DIR"
    # shellcheck disable=SC2016 # the inner shell expands them
    unshare -Urm bash -ec 'mount -t tmpfs -o size=16M tmpfs "$WAKELOG_DIR"
        "$0" full-disk 300 0 0 "cat /dev/zero >$WAKELOG_DIR/fill" "rm $WAKELOG_DIR/fill"
        wakelog show --bare crowds >messages
        wakelog show crowds >lines' "$CROWDS"
    grep -q lost lines
    run -1 grep lost <(sed '1,/: later 0$/d' lines)
    [ "$(distinct error 2) $(distinct later 2)" = "4 50000" ]
}

start_told() {
    coproc exec "$CROWDS" as-told 3>&-
    STARTED+=("$COPROC_PID")
}

# tell COUNT: has the coprocess record that many.
tell() { echo "$1" >&"${COPROC[1]}" && read -r -u "${COPROC[0]}"; }

@test "set --size gives a running program a larger trace, and loses no record" {
    WAKELOG_SIZE=128K start_told
    tell 100000
    oldest=$(wakelog show --bare crowds | head -n 1)
    ((oldest > 90000))
    wakelog set crowds --size 2M
    tell 50000
    wakelog set crowds --size 64M
    tell 1000000
    wakelog show --bare crowds | cmp - <(seq "$oldest" 1149999)

    tell 9000000
    read_messages
    (($(wc -l <messages) > 3000000))
    seq "$(head -n 1 messages)" 10149999 | cmp - messages
}

@test "set --size refuses a bad, smaller or absurd size, and changes nothing" {
    start_told
    tell 1
    length=$(stat -c %s "$WAKELOG_DIR"/*.wake)
    for size in 12x 1M 200G; do
        run -2 wakelog set crowds --size "$size" +p
        [[ $output == *"$size"* ]]
    done
    run -2 wakelog set crowds --size 16M 'no such rule'
    run -2 wakelog set crowds --size 16M --for 30s
    run -2 wakelog set crowds --size 16M --limit 10/s
    [ "$(stat -c %s "$WAKELOG_DIR"/*.wake)" = "$length" ]
    run -1 grep '=p' <(wakelog list crowds)
}
