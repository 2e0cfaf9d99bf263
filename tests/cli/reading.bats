#!/usr/bin/env bats
# Searching, timing, following and resuming.
load helpers
load counter

@test "--grep looks at the message, and -A, -B and -C stay in the thread" {
    "$(program reading)" threads
    [ "$(wakelog show --bare --grep '^left [27]$' | xargs)" = "left 2 left 7" ]
    [ "$(wakelog show --bare --grep 'left 5' -B 2 -A 1 | xargs)" = "left 3 left 4 left 5 left 6" ]
    [ "$(wakelog show --bare --grep 'left [12]' -C 1 | xargs)" = "left 0 left 1 left 2 left 3" ]
    [ "$(wakelog show --bare --grep 'left 5' -C 2 -n 1)" = "left 7" ]
    wakelog show --grep 9 -B 9 | cmp - <(wakelog show)
    [ "$(wakelog export --to journal --grep 'left 5' -A 1 | grep -c '^MESSAGE=left')" = 2 ]
    run -1 wakelog show --grep take_turns
    run -2 wakelog show --grep '('
    [[ $output == *"--grep '('"* ]]
    run -2 wakelog show -C many
}

@test "--slower keeps slow calls with their own records, and stats times them" {
    WAKELOG='level trace +r' "$(program reading)" serve
    run -0 wakelog show --slower 1s --json
    [ "$(jq -r 'select(.func) | "\(.kind) \(.func)"' <<<"$output" | xargs)" = "enter serve \
enter sleep_in_scope log sleep_in_scope exit sleep_in_scope log serve exit serve" ]
    jq -se 'map(select(.func == "sleep_in_scope")) | .[1].msg == "sleeping 1200" and
        .[2].duration_ns >= 1.2e9 and (.[2].ns - .[0].ns - .[2].duration_ns | fabs) < 1000' <<<"$output"
    [ -z "$(wakelog show --slower 1h --bare)" ]
    run -2 wakelog show --slower 10

    exact=$(wakelog show --json --match 'func sleep_in_scope' | jq -sc 'map(.duration_ns // empty) | sort')
    wakelog stats --json | jq -se --argjson exact "$exact" '
        (.[] | select(.kind == "scope" and .func == "sleep_in_scope")) as $scope |
        $scope.count == 9 and $scope.total_ns == ($exact | add) and $scope.max_ns == $exact[8] and
        $scope.p99_ns == $exact[8] and ($scope.p50_ns / $exact[4] - 1 | fabs) <= 0.004 and
        (.[] | select(.format == "sleeping %ld")).count == 9'
    wakelog stats | grep -E '^ +9 +[0-9.]+ s .* sleep_in_scope: scope$'
}

@test "--local gives the same moments in the local zone" {
    "$(program reading)" threads
    export TZ=IST-5:30
    wakelog show --local --bare | cmp - <(wakelog show --bare)
    read -r utc rest < <(wakelog show)
    [ "$(wakelog show --local | head -1)" = "$(date -d "$utc" +%FT%T.%N%:z) $rest" ]
    [ "$(wakelog show --local | grep -c '+05:30 ')" = "$(wakelog show | wc -l)" ]
    wakelog show --since "$(date -d "$utc")" | cmp - <(wakelog show)
}

@test "a folder is the traces and archives in it" {
    mkdir -p logs/deep empty
    echo 2 | wakelog record -o logs/deep/a.wakez -- "$(program reading)" count
    echo 3 | WAKELOG_DIR=logs/traces "$(program reading)" count
    echo 'no records here' >logs/README
    wakelog show --bare logs | cmp - <(records 2 && records 3)
    [ "$(wakelog export --to journal logs/ | grep -c '^MESSAGE=record')" = 5 ]
    [ "$(wakelog stats --json ./logs | jq .count)" = 5 ]
    wakelog show --bare logs/deep/a.wakez logs logs/deep | cmp - <(records 2 && records 3)
    run -1 wakelog show ./empty
}

@test "-F waits for a name, follows it across restarts, and lets go of ended runs" {
    reading=$(program reading)
    in_background out bash -c 'exec wakelog show -F --bare reading 2>&1'
    eventually grep -q waiting out
    for round in 1 2 3; do
        echo "$round" | "$reading" count
        eventually grep -qx "record $round" out
    done
    tail -n +2 out | cmp - <(records 1 && records 2 && records 3)
    eventually bash -c "! grep -q '\.wake' /proc/$READER/maps"
}

@test "--cursor repeats nothing, and counts as lost only what it had not shown" {
    WAKELOG_SIZE=256K start_counter
    make_records 3
    wakelog show --bare --cursor place reading | cmp - <(records 3)
    [ -z "$(wakelog show --cursor place reading)" ]
    make_records 1000
    wakelog show --bare --cursor place reading | cmp - <(records 4 1003)
    make_records 200000
    wakelog show --json --cursor place reading >out
    [ "$(jq -s 'map(.count // 1) | add' out)" = 200000 ]
    stop_counter
    echo 2 | "$(program reading)" count
    [ "$(wakelog show --json --cursor place reading | jq -r .kind | xargs)" = "end log log end" ]
    [ -z "$(wakelog show --cursor place reading)" ]
}

@test "--cursor stays before --until and before output that failed, and spares other files" {
    echo 5 | "$(program reading)" count
    run -2 bash -c 'wakelog show --cursor place >/dev/full'
    until=$(wakelog show --grep 'record 2' | head -1 | cut -d' ' -f1)
    wakelog show --bare --cursor place --until "$until" | cmp - <(records 2)
    [ "$(wakelog export --to journal --cursor place | grep -c '^MESSAGE=record')" = 3 ]
    echo precious >notes
    run -2 wakelog show --cursor notes
    [ "$(<notes)" = precious ]
    run -2 wakelog show --cursor no/such/folder
}

# ship SIGNAL: stops a reader again and again, while archives in its folder grow and rotate.
ship() {
    mkdir logs
    start_counter wakelog record -o logs/run.wakez --rotate 16K --
    RANDOM=1
    for round in {1..12}; do
        in_background "out.$round" wakelog show -f --bare --cursor place logs
        eventually grep -qE 'SigCgt:.*[4-7c-f]...$' "/proc/$READER/status"
        make_records 30000
        sleep "0.$((RANDOM % 4))$((RANDOM % 10))"
        kill "-$1" "$READER"
        wait "$READER" || [ "$1" = KILL ]
    done
    in_background out.13 wakelog show -f --bare --cursor place logs
    make_records 1
    stop_counter
    eventually grep -qx 'record 360001' out.13
    [ -e logs/run.wakez.2 ]
    # A kill may cut the last line.
    for round in {1..13}; do head -n "$(wc -l <"out.$round")" "out.$round"; done >out
}

@test "--cursor over rotating archives repeats nothing after an orderly stop" {
    ship TERM
    cmp out <(records 360001)
}

@test "--cursor over rotating archives leaves no gap after a kill" {
    ship KILL
    awk '!seen[$0]++' out | cmp - <(records 360001)
}

@test "--cursor counts the rotated files that were removed before it read them" {
    echo 300000 | wakelog record -o run.wakez --rotate 16K -- "$(program reading)" count
    mkdir logs
    mv run.wakez.1 logs
    first=$(wakelog show --bare --cursor place logs | wc -l)
    rm logs/run.wakez.1 run.wakez.2
    mv run.wakez* logs
    wakelog show --json --cursor place logs >out
    lost=$(head -1 out | jq -e 'select(.kind == "lost").count')
    ((first + lost + $(grep -c '"kind":"log"' out) == 300000))
    [ -z "$(wakelog show --cursor place logs)" ]
}

@test "-f on a folder takes up new archives, and one that is continued" {
    mkdir logs
    in_background out wakelog show -f --bare logs
    echo 1 | wakelog record -o logs/a.wakez -- "$(program reading)" count
    eventually grep -qx 'record 1' out
    echo 2 | wakelog record -o logs/b.wakez -- "$(program reading)" count
    eventually grep -qx 'record 2' out
    echo 3 | wakelog record --append -o logs/a.wakez -- "$(program reading)" count
    eventually grep -qx 'record 3' out
    cmp out <(records 1 && records 2 && records 3)
}
