#!/usr/bin/env bats
# How the word that names a target is resolved, and ps.
load helpers
load metronome

teardown() {
    teardown_sandbox
    [ -z "${PUBLIC:-}" ] || rm -rf "$PUBLIC"
}

trace_of() {
    echo "$WAKELOG_DIR"/*-"$1"-*.wake
}

kill_and_reap() {
    kill -KILL "$1"
    wait "$1" || true
}

start_daemon() {
    metronome daemon "$1" >child 3>&-
    CHILD=$(<child)
    STARTED+=("$CHILD")
    eventually said "$CHILD" 'fast tick'
}

# Starts it as the user nobody, who also gets a copy of the command.
start_as_nobody() {
    [ "$EUID" = 0 ] || skip "only root can act as another user"
    PUBLIC=$(mktemp -d)
    cp -L "$(program metronome)" "$BUILD/wakelog" "$BUILD"/libwakelog.so* "$PUBLIC"
    chown -R 65534 "$PUBLIC"
    NOBODY=(setpriv --reuid 65534 --regid 65534 --clear-groups
        env LD_LIBRARY_PATH="$PUBLIC" WAKELOG_DIR="$PUBLIC/traces")
    start "${NOBODY[@]}" "$PUBLIC/metronome" run "$1"
    eventually said "$PID" 'fast tick'
}

@test "a pid means its trace, while it runs and after it is killed" {
    start_metronome one
    metronome once two
    [ "$(greetings "$PID")" = one ]
    kill_and_reap "$PID"
    [ "$(greetings "pid:$PID")" = one ]
}

@test "a pid can be switched in the instant after it is started" {
    binary=$(program metronome)
    for _ in 1 2 3 4 5; do
        start "$binary" run word
        wakelog set "$PID" 'format hidden +r'
    done
}

@test "a pid is found whatever folder the command looks in" {
    start_metronome one
    [ "$(WAKELOG_DIR=$PWD/elsewhere greetings "$PID")" = one ]
}

@test "a forked child's pid means the trace that it shares, also after its death" {
    start_daemon one
    metronome once two
    [ "$(greetings "$CHILD")" = one ]
    kill -KILL "$CHILD"
    eventually sh -c '! wakelog ps --json | grep running'
    [ "$(greetings "$CHILD")" = one ]
}

@test "a pid of another user is read and switched by root" {
    start_as_nobody one
    [ "$(greetings "$PID")" = one ]
    wakelog set "$PID" 'format hidden +r'
    eventually said "$PID" 'hidden tick'
}

@test "a user who may not look into a process is told so" {
    start_as_nobody one
    start_metronome two
    run -2 "${NOBODY[@]}" "$PUBLIC/wakelog" show "$PID"
    [[ $output == *"cannot look into process $PID"*sudo* ]]
}

@test "a pid in other pid and mount namespaces is read and switched" {
    need_namespaces
    mkdir private
    # shellcheck disable=SC2016
    WAKELOG_DIR=$PWD/private/traces start unshare --map-root-user --mount --pid --kill-child \
        sh -c 'mount -t tmpfs none private && exec "$0" run inside' "$(program metronome)"
    eventually pgrep -P "$PID"
    inner=$(pgrep -P "$PID")
    eventually said "$inner" 'hello inside'
    [ ! -e private/traces ]
    wakelog set "$inner" 'format hidden +r'
    eventually said "$inner" 'hidden tick'
}

@test "a deleted trace is still open to root, and others are told why not" {
    start_as_nobody one
    rm "$PUBLIC"/traces/*.wake
    run -2 "${NOBODY[@]}" "$PUBLIC/wakelog" show "$PID"
    [[ $output == *"was deleted"* ]]
    head -c 1 /proc/"$PID"/map_files/* >/dev/null || skip "map_files is closed to root here"
    [ "$(greetings "$PID")" = one ]
    wakelog set "$PID" 'format hidden +r'
    eventually said "$PID" 'hidden tick'
}

@test "a pid with no trace gets the likely causes" {
    run -1 wakelog show "$$"
    [[ $output == *"process $$ has no trace"*WAKE_PASSIVE*WAKELOG_SIZE=0* ]]
    run -1 wakelog show 2147483647
    [[ $output == *"no process 2147483647"* ]]
    run -1 wakelog show 99999999999999999999999
    run -2 wakelog show pid:12x
}

@test "a name means all that run, else the newest" {
    metronome once old
    metronome once new
    [ "$(greetings metronome)" = new ]
    start_metronome one
    start_metronome two
    metronome once newest
    [ "$(greetings metronome)" = 'one two' ]
}

@test "a name wins over a file, and a slash or a prefix settles it" {
    metronome once file
    mv "$WAKELOG_DIR"/*.wake metronome
    [ "$(greetings metronome)" = file ]
    run -1 wakelog show name:metronome
    metronome once program
    [ "$(greetings metronome)" = program ]
    [ "$(greetings ./metronome)" = file ]
    cp "$(program metronome)" 2147483647
    ./2147483647 once digits
    [ "$(greetings name:2147483647)" = digits ]
}

@test "the newest trace is the one just run or killed, not a daemon's" {
    start_metronome daemon
    metronome once brief
    [ "$(greetings)" = brief ]
    local ticks
    ticks=$(wakelog show --bare "$PID" | grep -c 'fast tick')
    eventually said "$PID" "fast tick $((ticks + 60))"
    [ "$(greetings)" = brief ]
    kill_and_reap "$PID"
    [ "$(greetings)" = daemon ]
}

@test "one trace named in several ways is read once" {
    start_metronome one
    ln -s "$(trace_of "$PID")" link
    [ "$(greetings "$PID" metronome link "$(trace_of "$PID")")" = one ]
}

@test "a trace comes through a pipe or standard input" {
    WAKELOG_SIZE=256K metronome once piped
    trace=$(echo "$WAKELOG_DIR"/*.wake)
    [ "$(greetings <(cat "$trace"))" = piped ]
    [ "$(greetings /dev/stdin <"$trace")" = piped ]
    [ "$(gzip -1 <"$trace" | zcat | greetings -)" = piped ]
}

@test "what is no target is refused by name" {
    echo 'plain words' >notes
    touch empty
    for file in notes empty /dev/zero; do
        run -2 wakelog show "$file"
        [[ $output == "wakelog: $file: "* ]]
    done
    run -2 wakelog show <(yes)
    run -2 wakelog show "$(program metronome)"
    [[ $output == *'holds no records'* ]]
}

@test "no such target is status 1" {
    mkdir folder
    run -1 wakelog show ./folder
    run -1 wakelog show
    [[ $output == *"no trace in $WAKELOG_DIR"* ]]
    run -1 wakelog show ./missing
    run -1 wakelog show missing
    [[ $output == *"no program named 'missing'"* ]]
}

@test "ps with no traces is no error" {
    run -0 wakelog ps --json
    [ -z "$output" ]
    run -0 wakelog ps
    [ "${#lines[@]}" = 1 ]
}

@test "ps tells running, exited and died apart" {
    start_metronome one
    killed=$PID
    kill_and_reap "$killed"
    metronome once two
    start_metronome three
    wakelog ps --json >traces.json
    [ "$(jq -r '"\(.name) \(.state) \(.pids)"' traces.json)" = "metronome died []
metronome exited []
metronome running [$PID]" ]
    [ "$(jq -r "select(.pid == $killed).path" traces.json)" = "$(trace_of "$killed")" ]
    run -0 wakelog ps --running
    [ "${#lines[@]}" = 2 ]
    [[ ${lines[1]} == *"$PID  running  metronome "*"$(trace_of "$PID")" ]]
}

@test "ps gives the live pid of a daemon, and not that of a reader" {
    start_daemon one
    start wakelog show -f "$CHILD" >followed
    eventually grep tick followed
    [ "$(wakelog ps --json | jq -c '[.state, .pids]')" = "[\"running\",[$CHILD]]" ]
    [[ $(wakelog ps) == *" $CHILD  running "*.wake ]]
}

@test "ps keeps a strange name on its line" {
    cp "$(program metronome)" $'a\nb\e[2J'
    env $'./a\nb\e[2J' once word
    run -0 wakelog ps
    [ "${#lines[@]}" = 2 ]
    [[ $output != *$'\e'* ]]
    [ -f "$(wakelog ps --json | jq -r .path)" ]
}

@test "a broken file in the folder hides no other trace" {
    metronome once word
    echo junk >"$WAKELOG_DIR/junk-1-0.wake"
    run -3 --separate-stderr wakelog ps --json
    [ "$(jq -r .name <<<"$output")" = metronome ]
    [ "$(greetings 2>&1)" = word ]
}
