#!/usr/bin/env bats
# shellcheck disable=SC2016
load helpers
load record

@test "the files of a rotation read as one run, in any order and with few descriptors" {
    wakelog record -o run.wakez --rotate 4K -- "$APP" flood 1 150000
    local files
    mapfile -t files < <(printf '%s\n' run.wakez* | sort -r)
    ((${#files[@]} > 40))
    ulimit -n 24
    [ "$(in_order "${files[@]}")" = 150000 ]
    wakelog show --bare -n 9000 "${files[@]}" | cmp - <(seq -f '0 %g' 141000 149999)
    [[ $(wakelog postmortem -n 1 run.wakez.2) == *' 0 lost'* ]]
}

@test "archives of more recordings than there are descriptors are merged" {
    local i
    for i in $(seq 0 29); do wakelog record -o "$i.wakez" -- "$APP" say "0 $i"; done
    ulimit -n 20
    [ "$(in_order ./*.wakez)" = 30 ]
}

@test "a missing file is a notice, with the count of its records" {
    wakelog record -o run.wakez --rotate 16K -- "$APP" flood 1 100000
    rm run.wakez.2 run.wakez.3
    run -0 wakelog show --match 'level info' run.wakez*
    [[ $output == *'2 files are missing'* ]]
    [ "$(total run.wakez*)" = 100000 ]
    rm run.wakez.1
    run -0 wakelog show --match 'level info' run.wakez*
    [[ $output != *missing* ]]
}

@test "--append goes on in the same file, with other sites, and changes nothing if it fails" {
    wakelog record --append -o run.wakez -- "$APP" say one
    cp run.wakez before
    run -127 wakelog record --append -o run.wakez -- ./missing
    run -125 wakelog record --append --force -o run.wakez -- true
    cmp run.wakez before
    run -137 wakelog record --append -o run.wakez -- "$(program export_sample)"
    WAKELOG_CLOCK=monotonic wakelog record --append -o run.wakez -- "$APP" say two
    wakelog record --append -o run.wakez -- "$APP" say three
    run -0 wakelog show --bare --match 'file recorded.c' run.wakez
    [ "$(xargs <<<"$output")" = 'one two three' ]
    [ "$(wakelog show --bare -n 1 run.wakez)" = three ]

    echo precious >text
    run -125 wakelog record --append -o text -- true
    [ "$(<text)" = precious ]
}

@test "--append counts what a running program logged between two recorders" {
    start "$APP" say up mark up wait first flood 1 10 mark one wait between flood 1 500 mark two \
        wait second flood 1 20
    local app=$PID
    is_attached() { grep -qa listener "$WAKELOG_DIR"/*.wake && [ "$(stat -c %s run.wakez)" -gt "$1" ]; }
    eventually test -e up
    start wakelog record --append -o run.wakez "$app"
    eventually is_attached 0
    touch first
    eventually test -e one
    kill -TERM "$PID"
    wait "$PID"
    touch between
    eventually test -e two
    size=$(stat -c %s run.wakez)
    start wakelog record --append -o run.wakez "$app" 2>told
    eventually is_attached "$size"
    touch second
    wait "$PID"
    [ "$(total run.wakez)" = 530 ]
    grep -q '500 records' told
}

@test "--append goes on from a cut file, from rotated files alone, and from format 1" {
    wakelog record -o run.wakez --rotate 16K -- "$APP" say one flood 1 50000
    truncate -s -70 run.wakez
    wakelog record --append -o run.wakez --rotate 16K -- "$APP" say two flood 1 50000
    run -0 wakelog show --match 'level info' run.wakez*
    [[ $output == *one*'did not finish'*two* ]]
    [ "$(total run.wakez*)" = 100002 ]
    rm run.wakez
    wakelog record --append -o run.wakez --rotate 16K --keep 2 -- "$APP" say three
    local files=(run.wakez*)
    [ "${#files[@]}/$(wakelog show --bare -n 1 run.wakez*)" = 2/three ]

    install -m 600 "$ROOT/tests/samples/format-1-rich/archive.wakez" old.wakez
    wakelog show --bare old.wakez >expected
    echo new >>expected
    wakelog record --append -o old.wakez -- "$APP" say new
    wakelog show --bare old.wakez | cmp - expected
}

@test "--keep with a size rotates by itself, and the strictest limit holds" {
    wakelog record -o run.wakez --keep 1G --keep 128K --keep 1h -- "$APP" flood 1 400000
    local size
    size=$(cat run.wakez* | wc -c)
    ((size > 64 * 1024 && size <= 128 * 1024))
    shows run.wakez '0 399999'
    wakelog record -o few.wakez --keep 128K --keep 2 -- "$APP" flood 1 400000
    [ "$(find . -name 'few.wakez*' | wc -l)" = 2 ]
}

@test "--keep with an age lets old records go, also while the program is silent" {
    start wakelog record -o run.wakez --keep 1s -- "$APP" say old wait go say new raise 9
    eventually test -e run.wakez.1
    eventually test ! -e run.wakez.1
    touch go
    finishes "$PID" 137
    [ "$(said run.wakez*)" = new ]
}

@test "a bad size or age is pointed at" {
    local word
    for word in 10X 0s 1K 0 -5s '' 3s4 99999999999999999999d; do
        run -125 wakelog record -o a --keep 1G --keep="$word" -- touch ran
        [[ $output == *"'$word'"*$'\n'*' ^'* ]]
    done
    run -125 wakelog record -o a --on '' --before 5 -- touch ran
    [[ $output == *"--before 5"$'\n'*' ^' ]]
    run -125 wakelog record -o a --after 1s -- touch ran
    run -125 wakelog record -o a --on 'levl error' -- touch ran
    [[ ! -e a && ! -e ran ]]
}

@test "an archive is private, also in place of another file, and behind no other user's link" {
    install -m 644 /dev/null run.wakez
    wakelog record --force -o run.wakez -- "$APP"
    [ "$(stat -c %a run.wakez)" = 600 ]
    echo precious >victim
    ln -s victim link
    ln -s . folder
    chown -h 61002 link folder 2>/dev/null || skip "only root can make another user's link"
    run -125 wakelog record --force -o link -- "$APP"
    run -125 wakelog record --rotate 1M -o folder/new -- "$APP"
    [[ $(<victim) == precious && ! -e new ]]
}

@test "a search leaves the blocks unread that hold nothing for it, and postmortem counts all" {
    wakelog record -o run.wakez --rotate 1M -- "$APP" flood 1 2400000 say needle mixed 1
    spoil run.wakez.1 $(($(stat -c %s run.wakez.1) * 3 / 4))
    run -3 wakelog stats run.wakez*
    run -0 wakelog show --bare --match 'format %s level info' run.wakez*
    [[ $output == *needle* ]]

    wakelog record -o one.wakez -- "$APP" flood 1 1000000
    run -0 wakelog postmortem -n 2 one.wakez
    [[ $output == *'1000000 kept and 0 lost'*'last 2 of 1000000'*'0 999998'*'0 999999'* ]]
}

@test "-n and postmortem find the last words, though a chunk fills many blocks" {
    mkdir files
    wakelog record -o files/run.wakez --rotate 8K -- "$APP" say first mixed 3000 say last
    [ "$(wakelog show --bare -n 1 files)" = last ]
    [[ $(wakelog postmortem -n 1 files) == *'obey: last'* ]]
}
