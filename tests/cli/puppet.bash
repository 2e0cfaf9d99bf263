# shellcheck shell=bash
# Drives tests/programs/puppet.c, for the suites on rules.

# start_puppet [PROGRAM]: sets PID. What it prints goes to the file $PRINTED, by default "printed".
start_puppet() {
    local path=${1:-$(program puppet)} pipes
    pipes=$(mktemp -d "$BATS_TEST_TMPDIR/pipes.XXXXXX")
    mkfifo "$pipes/in" "$pipes/out"
    exec {TO_PUPPET}<>"$pipes/in" {FROM_PUPPET}<>"$pipes/out"
    "$path" <"$pipes/in" >"$pipes/out" 2>>"${PRINTED:-printed}" 3>&- &
    PID=$!
    STARTED+=("$PID")
    tell nothing
}

# tell COMMAND: waits until the newest puppet has done it, and sets REPLY to its answer.
tell() {
    echo "$1" >&"$TO_PUPPET"
    read -r -t 30 -u "$FROM_PUPPET"
}

# messages: the messages of the printed lines on standard input, parted by commas.
messages() {
    sed -E 's/^[0-9T:.Z-]+ [0-9/]+ [a-z]+ [^ ]+ [^ ]+ [^ ]+: //' | paste -sd,
}

# prints COMMAND MESSAGES: the puppet prints just these while it does that.
prints() {
    : >printed
    tell "$1"
    same "$(messages <printed)" "$2"
}

same() {
    [ "$1" = "$2" ] && return
    printf 'got:      %s\nexpected: %s\n' "$1" "$2" >&2
    return 1
}

plugin() {
    local path=$BATS_FILE_TMPDIR/libextension.so
    [ -e "$path" ] || compile "$path" -shared -fPIC "$ROOT/tests/programs/puppet_plugin.c" >&2
    echo "$path"
}

# variant NAME FLAG...: prints the path of a puppet that is built with these flags.
variant() {
    local path=$BATS_FILE_TMPDIR/$1
    [ -x "$path" ] || compile "$path" "${@:2}" "$ROOT/tests/programs/puppet.c" >&2
    echo "$path"
}

line_of() {
    grep -n -F -m1 "$1" "$ROOT/tests/programs/puppet.c" | cut -d: -f1
}
