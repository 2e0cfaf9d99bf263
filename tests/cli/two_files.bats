#!/usr/bin/env bats
# The generated copy joins four folders, so a name that two of them use breaks it.
load helpers

@test "the two-file copy compiles with no flags, and its program leaves a trace" {
    "$ROOT/scripts/amalgamate" copy
    "${CC:-cc}" -std=c11 -Wall -Wextra -Werror -c copy/wakelog.c
    printf '#include "wakelog.h"\nint main(void) { WAKE_INFO("copy %%d", 2); }\n' >app.c
    "${CC:-cc}" -std=c11 -Icopy -o app app.c wakelog.o
    ./app
    run -0 wakelog show --bare
    [ "$output" = "copy 2" ]
}
