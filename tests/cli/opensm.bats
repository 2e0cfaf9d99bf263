#!/usr/bin/env bats
load helpers

PATH=$PATH:/usr/sbin

@test "opensm's messages read back whole, one is switched to print, and it is killed while routing" {
    need opensm ibsim
    [ -z "${WAKELOG_TEST_CFLAGS:-}" ] || skip "a sanitized library cannot be preloaded into opensm"
    WAKELOG_BUILD=$BUILD run -0 "$ROOT/examples/opensm/run" --keep kept 8
    [[ $output == *"brought up 80 nodes"*"1 site matched"*"Routing LID "* ]]
    [[ ${lines[-1]} =~ ^All\ ([0-9]+)\ records.*as\ vsnprintf\ wrote\ them ]]
    ((BASH_REMATCH[1] > 100000))

    export WAKELOG_DIR=$PWD/kept/traces
    [ "$(wakelog ps --json | jq -r .state)" = died ]
    wakelog show -n 20 --bare | grep -q 'ucast_mgr_process_port: '
}

@test "the fat tree has as many nodes as it says, and refuses a bad size" {
    [ "$("$ROOT/examples/opensm/fat-tree" 18 | grep -cE '^(Hca|Switch) ')" = 360 ]
    run -2 "$ROOT/examples/opensm/fat-tree" 1x
}
