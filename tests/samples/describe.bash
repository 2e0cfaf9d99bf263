# shellcheck shell=bash
# What a sample must go on saying. The wording and the time of a notice are free to change.

records_of() { wakelog show "$1" | grep -v '^-- '; }

notices_of() {
    wakelog show --json "$1" |
        jq -c 'select(.kind | IN("log", "enter", "exit") | not) | [.kind, .count]' | sort
}
