#!/usr/bin/env bats
# tests/guest/run tries the units under a real systemd.
# shellcheck disable=SC2016
load helpers
load crasher
load record

setup_file() { build_crasher; }

states() { wakelog ps --json | jq -r '.name, .state' | xargs; }

@test "deaths are found as traces are once their folder is gone, and nothing else is kept" {
    "$APP" say fine
    cp "$APP" killed
    run -137 ./killed say last raise 9
    run -139 "$CRASHER" catch note fault
    wakelog show --json killed >before
    wakelog rescue
    wakelog rescue
    [ "$(states)" = 'recorded exited killed died crasher died' ]
    rm -r "$WAKELOG_DIR"
    [ "$(states)" = 'killed died crasher died' ]
    wakelog show --json killed | diff before -
    wakelog postmortem crasher | grep -q store_badly
    [ "$(stat -c %a state/wakelog state/wakelog/* | xargs)" = '700 600 600' ]
}

@test "with no death it makes no folder" {
    "$APP" say fine
    wakelog rescue
    [ ! -e state ]
    WAKELOG_DIR_SIZE=much run -2 wakelog rescue
}

@test "the oldest are thinned, and then deleted, to fit the room" {
    local round
    for round in $(seq 16); do
        WAKELOG_SIZE=1M run -137 "$APP" flood 1 100000 say "round$round" raise 9
        WAKELOG_DIR_SIZE=2M wakelog rescue
        rm -r "$WAKELOG_DIR"
        [ "$(du -ck state/wakelog/* | tail -1 | cut -f1)" -le 2048 ]
    done
    [ "$(said recorded)" = round16 ]
    wakelog ps --json | jq -r .path >kept
    [ "$(wc -l <kept)" -gt 3 ]
    [ "$(total "$(head -1 kept)")" = 100001 ]
}

@test "a trace larger than the room is thinned" {
    WAKELOG_SIZE=16M run -137 "$APP" flood 1 600000 say last raise 9
    WAKELOG_DIR_SIZE=1M wakelog rescue
    rm -r "$WAKELOG_DIR"
    [ "$(du -k state/wakelog/* | cut -f1)" -le 1024 ]
    [ "$(said recorded)" = last ]
    [ "$(total recorded)" = 600001 ]
}

@test "the guard rescues a service when its folder goes, and every user when it stops" {
    ((EUID == 0)) && unshare -m setpriv --reuid 61200 true || skip "this needs root"
    build_standalone_crasher app
    cat >inside <<'SH'
set -eu
mount -t tmpfs tmpfs /dev/shm
mount -t tmpfs tmpfs /var/lib
cp app /var/lib
unset WAKELOG_DIR
crash_as() { setpriv --reuid "$1" --regid "$1" --clear-groups /var/lib/app catch fault || true; }
wakelog rescue --guard &
trap 'kill $! 2>/dev/null || true' EXIT
crash_as 61200
crash_as 1500
mkfifo /dev/shm/wakelog-61200/pipe.wake
eventually eval "ls -l /proc/$!/fd | grep -q 'app-.*wake'"
rm -r /dev/shm/wakelog-61200
eventually wakelog show app
kill $!
wait $!
wakelog postmortem app | grep -q store_badly
stat -c '%n %u %a' /var/lib/wakelog/{dynamic,1500}
ls /var/lib/wakelog/1500/app-*.wake >/dev/null
SH
    export -f eventually
    run -0 --separate-stderr unshare -m bash inside
    [ "$(xargs <<<"$output")" = '/var/lib/wakelog/dynamic 0 700 /var/lib/wakelog/1500 1500 700' ]
}
