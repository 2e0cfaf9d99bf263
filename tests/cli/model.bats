#!/usr/bin/env bats
# The model of the chunk protocol holds, and fails without any one of its steps.
load helpers

# errors [DEFINITION]: how many errors spin finds in all interleavings.
errors() {
    spin "$@" -a "$ROOT/tests/model/chunks.pml" >&2 &&
        cc -w -DSAFETY -o pan pan.c &&
        ./pan -E -m100000 -w20 >result &&
        ! grep -q 'max search depth too small' result &&
        sed -n 's/.*errors: //p' result
}

setup() {
    need spin
    ! sanitized || skip "the model does not depend on the build"
    setup_sandbox
}

@test "the protocol holds" {
    [ "$(errors)" = 0 ]
}

@test "it fails when a step is removed" {
    for step in KEEP SWAP READY RESET OVERLAP PUBLISH_LAST RECHECK ALL_UNITS; do
        echo "without $step"
        [ "$(errors -DNO_$step)" = 1 ]
        grep -q 'assertion violated' result
    done
}
