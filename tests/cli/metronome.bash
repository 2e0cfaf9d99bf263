# shellcheck shell=bash
# For suites that run tests/programs/metronome.c.

# said TARGET TEXT: whether one of its records has that text.
said() {
    wakelog show --bare "$1" | grep -F -- "$2" >/dev/null
}

# metronome ARGUMENT...: runs it to its end.
metronome() {
    "$(program metronome)" "$@"
}

# start_metronome WORD: returns once it ticks, and sets PID.
start_metronome() {
    start "$(program metronome)" run "$1"
    eventually said "$PID" 'fast tick'
}

# greetings TARGET...: the words that those programs started with, on one line.
greetings() {
    wakelog show --bare "$@" | sed -n 's/^hello //p' | paste -sd ' '
}

# on_host NAME COMMAND...: runs it on a host of that name, where it gets the same pid each time.
on_host() {
    # shellcheck disable=SC2016
    unshare --map-root-user --uts --pid --fork sh -c 'hostname "$0"; "$@"; exit' "$@"
}

need_namespaces() {
    unshare --map-root-user --uts --pid --mount --fork true || skip "namespaces are not allowed here"
}
