#!/usr/bin/env bats
# wakelog top, in a tmux server of the test's own.
load helpers
load metronome

setup() {
    setup_sandbox
    need tmux
    wakelog help top >/dev/null || skip "this build has no top"
}

teardown() {
    screen || true
    terminal kill-server || true
    teardown_sandbox
}

terminal() {
    tmux -u -f /dev/null -S terminal.socket "$@" 3>&-
}

open_top() {
    terminal new-session -d -x 110 -y 24 \
        "LC_ALL=C.UTF-8 '$BUILD/wakelog' top $*; echo \"status \$?\"; stty -a; exec cat"
    eventually shows 'RATE'
}

screen() {
    terminal capture-pane -p
}

# shows PATTERN [LINE]
shows() {
    screen | sed -n "${2:-1,\$}p" | grep -E -- "$1"
}

# press KEYS... PATTERN: waits until the screen shows the pattern.
press() {
    terminal send-keys "${@:1:$#-1}"
    eventually shows "${!#}"
}

flags_of() {
    wakelog list --json "$PID" --match "format $1" | jq -r .flags | tr -d =
}

@test "sites come in order of rate, above the latest records" {
    start_metronome word
    open_top
    eventually shows '^ +[1-9][0-9]* +[0-9]+  r +debug +metronome.c:[0-9]+ +tick_until_stopped +fast tick %d' 3
    eventually shows '^ +[1-9][0-9]* .* slow tick %d' 4
    shows "metronome $PID running .* 7 of 7 sites" 1
    eventually shows "^ [0-9:.]{12} $PID/$PID debug .*: fast tick [0-9]+"
    press s s '\*PLACE'
    shows twin 3
}

@test "r and p switch the chosen site in the running program" {
    start_metronome word 2>printed
    open_top "$PID"
    press / hidden Enter '1 of 7 sites'
    press r 'set: file .*metronome.c line [0-9]+ \+r'
    eventually shows ': hidden tick [0-9]+'
    [ "$(flags_of hidden)" = r ]
    run -1 grep tick printed
    press p '  pr +trace'
    eventually grep 'hidden tick' printed
    press p r '  _ +trace'
    [ "$(flags_of hidden)" = _ ]
    press Escape '7 of 7 sites'
}

@test "of two sites on one line, only the chosen one is switched" {
    start_metronome word
    open_top "$PID" --match left
    press r 'set: '
    [ "$(flags_of left) $(flags_of right)" = 'r _' ]
}

@test "the filter takes a selector, and the arrows choose among its sites" {
    start_metronome word
    open_top "$PID"
    press s s / 'level info-debugg' BSpace Enter '4 of 7 sites'
    press Down r 'set: '
    [ "$(flags_of slow) $(flags_of fast)" = 'r _' ]
}

@test "it stays when the program dies, and says why it cannot switch" {
    start_metronome word
    open_top "$PID"
    kill -KILL "$PID"
    eventually shows "metronome $PID died" 1
    press r '^ wakelog: '
    press q 'status 0'
}

@test "logged text cannot drive the terminal" {
    start_metronome $'\e]2;title\a\xff é'
    open_top "$PID" --match hello
    eventually shows 'hello .*title.* é'
    [ "$(terminal display -p '#{pane_title}')" != title ]
}

@test "it survives a tiny window, and gives the terminal back on an interrupt" {
    start_metronome word
    open_top "$PID"
    terminal resize-window -x 5 -y 2
    press Down End '^ r re'
    terminal resize-window -x 110 -y 24
    eventually shows 'LATEST RECORDS'
    pkill -TERM -P "$(terminal display -p '#{pane_pid}')"
    eventually shows 'status 0'
    eventually shows ' icanon .* echo '
}

@test "without a terminal it says what to use" {
    metronome once word
    run -2 wakelog top
    [[ $output == *'needs a terminal'* ]]
}
