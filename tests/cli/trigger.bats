#!/usr/bin/env bats
# shellcheck disable=SC2016
load helpers
load record

kinds() { wakelog show --json "$1" | jq -r .kind | uniq | xargs; }

@test "--on keeps more before a match than the trace holds, and counts the rest" {
    WAKELOG_SIZE=256K wakelog record -o run.wakez --on 'level info' --before 1h --after 0 -- \
        "$APP" flood 2 150000 say match flood 1 70000
    [ "$(wakelog show --bare run.wakez | grep -v match | "$(program count_flood)")" = 300000 ]
    [ "$(kinds run.wakez)" = 'log skipped end' ]
    [ "$(total run.wakez)" = 370001 ]
}

@test "what lies between two matches is one notice" {
    wakelog record -o run.wakez --on 'level info' --before 0 --after 0 -- \
        "$APP" flood 1 100000 say one flood 1 5 say two flood 1 200000
    run -0 wakelog show --json run.wakez
    [ "$(jq -r 'select(.kind != "end") | .count // .msg' <<<"$output" | xargs)" = '100000 one 5 two 200000' ]
}

@test "the time kept is that around the match, and is in the file while the program runs" {
    start wakelog record -o run.wakez --on 'level info' --before 200ms --after 1h -- \
        "$APP" flood 1 1000 run 'sleep 0.6' say match flood 1 2000 wait go
    eventually shows run.wakez '0 1999'
    touch go
    finishes "$PID" 0
    [ "$(kinds run.wakez)" = 'skipped log end' ]
    [ "$(wakelog show --bare run.wakez | wc -l)" = 2001 ]
}

@test "any end but an exit with 0 is a match" {
    local on=(--force -o run.wakez --on 'level error' --before 1h --)
    run -0 wakelog record "${on[@]}" "$APP" say last
    [[ $output == *'nothing matched'* && $(kinds run.wakez) == 'skipped end' ]]
    run -3 wakelog record "${on[@]}" "$APP" say last exit 3
    shows run.wakez last
    run -137 wakelog record "${on[@]}" "$APP" say last raise 9
    shows run.wakez last
    wakelog record "${on[@]}" sh -c '"$0" say child raise 9; true' "$APP"
    shows run.wakez child
}

@test "many matches in a busy program are all kept, and every other record is counted" {
    wakelog record -o all.wakez -- "$APP" mixed 30000
    wakelog record -o run.wakez --on 'format retry' --before 1us --after 1us -- "$APP" mixed 30000
    cmp <(wakelog show --bare --match 'format retry' all.wakez) \
        <(wakelog show --bare --match 'format retry' run.wakez)
    [ "$(total run.wakez)" = "$(total all.wakez)" ]
}

@test "the selector may hold a condition" {
    wakelog record -o run.wakez --on 'func flood_one if arg2==70000' --before 0 --after 0 -- \
        "$APP" flood 1 100000
    shows run.wakez '0 70000'
    (($(wakelog show --bare run.wakez | wc -l) < 10))
    [ "$(total run.wakez)" = 100000 ]
}
