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

    printf '#include "wakelog.hpp"\nint main() { WAKE_INFO_FMT("copy {}", 0.5); }\n' >app.cc
    "${CXX:-c++}" -std=c++17 -Icopy -o app app.cc wakelog.o
    ./app
    [ "$(wakelog show --bare)" = "copy 0.5" ]
}
