#!/usr/bin/env bats
# Where printed lines go. Every socket here is the test's own.

load helpers

setup() {
    setup_sandbox
    STEPS=$(program output_steps)
}

# messages FILE...: the messages of the printed lines, on one line.
messages() {
    sed 's/^.*: //' "$@" | paste -sd ' '
}

# serve SOCKET FILE
serve() {
    start "$(program datagram_server)" "$1" "$2"
    eventually test -e "$2"
}

@test "stderr is the default, and stdout can be chosen" {
    "$STEPS" one >out 2>err
    WAKELOG_OUTPUT=stdout "$STEPS" two >>out 2>>err
    [ "$(messages err)/$(messages out)" = one/two ]
}

@test "a file is private, is appended to, and stays the same after chdir" {
    mkdir elsewhere
    WAKELOG_OUTPUT=log "$STEPS" one
    WAKELOG_OUTPUT=log "$STEPS" two cd=elsewhere three
    [ "$(messages log)" = "one two three" ]
    [ "$(stat -c %a log)" = 600 ]
    [ ! -e elsewhere/log ]
}

@test "a file survives each style of rotation" {
    WAKELOG_OUTPUT=log "$STEPS" one 'sh=mv log log.1' two 'sh=mv log log.2; touch log' three \
        'sh=cp log log.3; : >log' four
    [ "$(messages log.1)/$(messages log.2)/$(messages log.3)" = one/two/three ]
    [ "$(messages log)" = four ]
    [ "$(head -c 2 log)" = 20 ]
}

@test "where the path cannot be opened again, the old file is kept" {
    mkdir logs
    WAKELOG_OUTPUT=logs/log "$STEPS" one 'sh=mv logs moved' two
    [ "$(messages moved/log)" = "one two" ]
}

@test "threads lose and tear no line while the file is rotated" {
    WAKELOG_OUTPUT=log "$STEPS" rotate=2000
    [ "$(cat log* | grep -cE '^[^ ]+Z [0-9/]+ warn [^:]+:[0-9]+ flood: line [0-9]+ of a flood$')" = 8000 ]
}

@test "a descriptor that the program reuses gets no line" {
    WAKELOG_OUTPUT=log "$STEPS" one reuse=data two
    [ "$(messages log)" = "one two" ]
    [ ! -s data ]
}

@test "nor does one that the program opened on the log itself" {
    WAKELOG_OUTPUT=log "$STEPS" one reuse=log two
    [ "$(messages log)" = "one two" ]
}

@test "the file never takes a standard descriptor, and is not inherited" {
    WAKELOG_OUTPUT=log "$STEPS" 'sh=! ls -l /proc/self/fd | grep /log$' daemon=data two
    [ "$(messages log)" = "without descriptors two" ]
    [ ! -s data ]
}

@test "a file that cannot be opened gives one warning, and stderr" {
    run -0 env WAKELOG_OUTPUT=missing/log "$STEPS" one
    [[ ${lines[0]} == wakelog:*missing/log*"No such file or directory"* ]]
    [[ ${lines[1]} == *": one" ]]
    [ ${#lines[@]} = 2 ]
}

@test "a link is followed only if it is the user's own" {
    ln -s real log
    WAKELOG_OUTPUT=log "$STEPS" one
    [ "$(messages real)" = one ]
    chown -h 65534 log || skip "only root can make another user's link"
    WAKELOG_OUTPUT=log "$STEPS" two 2>err
    [ "$(messages real)" = one ]
    grep -q ': two$' err
}

@test "nor is another user's link followed in a folder's name, or behind one's own link" {
    mkdir real
    ln -s real theirs
    ln -s theirs/log own
    WAKELOG_OUTPUT=own "$STEPS" one
    chown -h 65534 theirs || skip "only root can make another user's link"
    WAKELOG_OUTPUT=theirs/log "$STEPS" two 2>err
    WAKELOG_OUTPUT=own "$STEPS" three 2>err
    [ "$(messages real/log)" = one ]
}

@test "the program's rules can move the output" {
    "$STEPS" rules=file:a one rules=file:b two rules=file:missing/c three rules=file:a four \
        rules=file:- five >results 2>err
    [ "$(messages a)/$(messages b)/$(messages err)" = "one four/two three/five" ]
    [ "$(paste -sd ' ' results)" = "1 1 0 1 1" ]
}

@test "a closed pipe raises no signal, and leaves a pending one alone" {
    "$STEPS" break=2 one blocked=0 blocked=1
    [ "$(wakelog show --bare | wc -l)" = 3 ]
}

@test "nothing is printed into a file of the program that took descriptor 1 or 2" {
    "$STEPS" take=2 one output=/dev/full two
    WAKELOG_OUTPUT=stdout "$STEPS" take=1 three
    [ ! -s data ]
    [ "$(wakelog show --bare)" = three ]
}

@test "long lines from two threads stay whole in a pipe" {
    WAKELOG_FORMAT='{msg}' "$STEPS" long=ab 2>&1 | dd bs=512 status=none >lines
    [ "$(tr -s ab <lines | sort | uniq -c | xargs)" = "100 a 100 b" ]
}

@test "a limit on file size that is set between two lines raises no signal" {
    env --default-signal=XFSZ WAKELOG_SIZE=0 WAKELOG_OUTPUT=log "$STEPS" one fsize=10 two
    [ "$(messages log)" = one ]
}

@test "syslog works over a stream socket, one terminated line for each record" {
    start python3 -c '
import socket
server = socket.socket(socket.AF_UNIX)
server.bind("socket")
server.listen()
with open("received", "wb") as out:
    out.write(server.accept()[0].makefile("rb").read())'
    eventually test -e received
    WAKELOG_FORMAT='{msg}' WAKELOG_OUTPUT=syslog:socket "$STEPS" $'a\n<0>b' two
    wait "$PID"
    [ "$(tr '\0' '|' <received | sed 's/\[[0-9]*\]//g')" = '<12>output_steps: a     <0>b|<12>output_steps: two|' ]
}

@test "a full disk gives one warning, and the records stay" {
    run -0 env WAKELOG_OUTPUT=/dev/full "$STEPS" one two
    [ "$output" = "wakelog: cannot print to /dev/full: No space left on device" ]
    [ "$(wakelog show --bare | paste -sd ' ')" = "one two" ]
}

@test "a limit on file size raises no signal" {
    run -0 env --default-signal=XFSZ WAKELOG_SIZE=0 WAKELOG_OUTPUT=log prlimit --fsize=1000 "$STEPS" flood=50
    [ "$(stat -c %s log)" = 1000 ]
}

@test "printing is no cancellation point" {
    serve socket received
    WAKELOG_OUTPUT=log "$STEPS" 'sh=rm log' cancel=one
    WAKELOG_OUTPUT=syslog:socket "$STEPS" reuse=data cancel=two
    [ "$(messages log)" = one ]
    eventually grep -q ': two$' received
}

@test "syslog gets the line with its priority and tag" {
    serve socket received
    WAKELOG_OUTPUT=syslog:socket "$STEPS" one reuse=data two
    eventually grep -q ': two$' received
    sed -n 's/^<12>output_steps\[[0-9]*\]: //p' received | cmp - <(wakelog show | grep -v '^-- ')
    [ ! -s data ]
}

@test "a daemon that is restarted gets the next line" {
    serve socket first
    local old=$PID
    serve successor second
    WAKELOG_OUTPUT=syslog:socket "$STEPS" one \
        "sh=kill $old; while [ -e /proc/$old/fd/1 ] || grep -qs '^State:.[RSD]' /proc/$old/status; do sleep 0.01; done; mv successor socket" two
    eventually grep -q ': two$' second
}

@test "a daemon that reads gets every line, and one that has stopped holds nobody up" {
    serve socket received
    WAKELOG_OUTPUT=syslog:socket "$STEPS" flood=2 last
    eventually grep -q ': last$' received
    [ "$(wc -l <received)" = 9 ]
    kill -STOP "$PID"
    run -0 timeout 60 env WAKELOG_OUTPUT=syslog:socket "$STEPS" flood=1000
    [ "$output" = "wakelog: cannot print to $PWD/socket: its reader has stalled" ]
    [ "$(wakelog show --bare | wc -l)" = 4000 ]
}

@test "the journal gets fields, which a message cannot forge" {
    serve socket received
    WAKELOG_OUTPUT=journal:socket "$STEPS" $'a\nPRIORITY=0'
    eventually grep -aq WAKELOG_LEVEL=warn received
    cmp -n 40 received <(printf 'MESSAGE\n\14\0\0\0\0\0\0\0a\nPRIORITY=0\nPRIORITY=4\n')
    grep -ax 'CODE_FILE=.*/output_steps.c' received
    grep -ax 'CODE_LINE=[0-9]*' received
    grep -ax CODE_FUNC=take_step received
    grep -ax SYSLOG_IDENTIFIER=output_steps received
}

@test "syslog and journal find their usual sockets" {
    unshare --map-root-user --mount true || skip "needs a private mount namespace"
    mkdir -p dev run/systemd/journal
    serve dev/log syslog
    serve run/systemd/journal/socket journal
    # shellcheck disable=SC2016
    unshare --map-root-user --mount sh -ec 'mount -n --bind dev /dev; mount -n --bind run /run
        WAKELOG_OUTPUT=syslog "$0" one; WAKELOG_OUTPUT=journal "$0" two' "$STEPS"
    eventually grep -q ': one$' syslog
    eventually grep -qx MESSAGE=two journal
}

@test "a sink gets whole lines, and what it traces is only recorded" {
    "$STEPS" sink=mine one sink= two >out 2>err
    [ "$(cat out)" = "mine 2 $(wakelog show | grep ': one$')" ]
    [ "$(messages err)" = two ]
    [ "$(wakelog show --bare | sort | paste -sd ,)" = "from the sink,one,two" ]
}

@test "a sink and its context change together" {
    run -0 "$STEPS" swap=20000
    [ "$output" = 80000 ]
}
