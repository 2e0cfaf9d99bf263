# shellcheck shell=bash
# A program that makes numbered records when it is told to.

# start_counter [WRAPPER...]: sets PID.
start_counter() {
    rm -f orders answers
    mkfifo orders answers
    "$@" "$(program reading)" count <orders >answers 3>&- &
    PID=$!
    STARTED+=("$PID")
    exec 8>orders 9<answers
    make_records 0
}

make_records() {
    echo "$1" >&8
    read -r _ <&9
}

stop_counter() {
    exec 8>&- 9<&-
    wait "$PID"
}

# in_background FILE COMMAND...: appends its output to FILE, and sets READER.
in_background() {
    "${@:2}" >>"$1" 3>&- 8>&- 9<&- &
    READER=$!
    STARTED+=("$READER")
}

records() { seq -f 'record %.0f' "$@"; }
