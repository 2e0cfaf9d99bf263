# shellcheck shell=bash
# For the suites that use tests/programs/runs.c.

setup() {
    setup_sandbox
    ulimit -Sc 0
    cp "$(program runs)" app
}

teardown() {
    touch "$BATS_TEST_TMPDIR/stop"
    teardown_sandbox
}

# app STEP...: runs it, however it ends, and returns once its children have ended too.
app() { { ./app "$@" 3>&- || true; } 2>/dev/null | cat; }

# rows FILTER: what jq makes of each row of ps.
rows() { wakelog ps --json | jq -r "$1" | xargs; }
