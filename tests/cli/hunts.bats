#!/usr/bin/env bats
# The example with three hunts in a loaded server.
load helpers

# part NUMBER: what the example printed for that hunt.
part() { sed -n "/^$1\. /,/^$(($1 + 1))\. /p" played; }

@test "one connection is traced, the run-up to an error is kept, and a crash reads anywhere" {
    ! sanitized || skip "the example is built without a sanitizer"
    WAKELOG_BUILD=$BUILD "$ROOT/examples/hunts/run" >played 3>&-
    cat played
    [ "$(part 1 | grep -c ' trace .*{conn=813} key')" = 2 ]
    [[ $(part 2) == *"records skipped"*" debug "*COMMAND_*" error "*"is stale"* ]]
    [[ $(part 3) == *SIGSEGV*"evict at "*server.c:*"work at "*"{conn=1001} evicting slot"* ]]
}
