# shellcheck shell=bash
# Shared by every suite. WAKELOG_BUILD names the build folder.
bats_require_minimum_version 1.5.0

ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
BUILD=${WAKELOG_BUILD:-$ROOT/build}
PATH=$BUILD:$PATH

# Gives the test a folder to work in, and a trace folder of its own.
setup_sandbox() {
    unset WAKELOG MTL_LOG WAKELOG_SIZE WAKELOG_DIR_SIZE WAKELOG_OUTPUT WAKELOG_FORMAT WAKELOG_CRASH WAKELOG_RECORDER WAKELOG_SANDBOX
    export WAKELOG_DIR=$BATS_TEST_TMPDIR/traces
    export XDG_STATE_HOME=$BATS_TEST_TMPDIR/state
    STARTED=()
    cd "$BATS_TEST_TMPDIR" || return
}

teardown_sandbox() {
    local pid
    for pid in "${STARTED[@]}"; do
        kill -KILL "$pid" 2>/dev/null || true
        wait "$pid" 2>/dev/null || true
    done
}

setup() { setup_sandbox; }
teardown() { teardown_sandbox; }

# compile OUTPUT ARGUMENT...: builds against the shared library, with the build's sanitizer flags.
compile() {
    local output=$1 extra
    shift
    read -ra extra <<<"${WAKELOG_TEST_CFLAGS:-}"
    "${CC:-cc}" -O2 -g -Wall -Wextra -Werror -D_GNU_SOURCE -pthread "${extra[@]}" \
        -I"$ROOT/include" -o "$output" "$@" -L"$BUILD" -Wl,-rpath,"$BUILD" -lwakelog
}

# program NAME: prints the path of tests/programs/NAME.c, compiled once for the suite.
program() {
    local path=$BATS_FILE_TMPDIR/$1
    [ -x "$path" ] || compile "$path" "$ROOT/tests/programs/$1.c" >&2 || return
    echo "$path"
}

# start COMMAND...: runs it in the background until the test ends, and sets PID.
start() {
    "$@" 3>&- &
    PID=$!
    STARTED+=("$PID")
}

# unprivileged COMMAND...: runs it as an ordinary user would, though with this user's files.
# `start` needs the words themselves, to learn the command's pid.
UNPRIVILEGED=()
grep -q '^CapPrm:.0*$' /proc/self/status ||
    UNPRIVILEGED=(setpriv --securebits +noroot --inh-caps -all --bounding-set -all)
unprivileged() { "${UNPRIVILEGED[@]}" "$@"; }

# eventually COMMAND...: waits up to 30 seconds for it to succeed.
eventually() {
    local deadline=$((SECONDS + 30))
    until "$@" >/dev/null 2>&1; do
        if ((SECONDS > deadline)); then
            echo "never succeeded: $*" >&2
            return 1
        fi
        sleep 0.02
    done
}

# need TOOL...: skips the test unless they are all installed.
need() {
    local tool
    for tool; do
        command -v "$tool" >/dev/null || skip "$tool is not installed"
    done
}

# sanitized [NAME]: whether the build has a sanitizer, or that one.
sanitized() { [[ ${WAKELOG_TEST_CFLAGS:-} == *-fsanitize=*${1:-}* ]]; }

# state_of TRACE: running, exited or died.
state_of() { wakelog ps --json | jq -r --arg path "$1" 'select(.path == $path).state'; }

# calls_in TARGET: the records shown, lost and limited, added up.
calls_in() {
    wakelog show --json "$1" |
        jq -n 'reduce inputs as $e (0; . + ($e.count // if $e.level then 1 else 0 end))'
}
