#!/usr/bin/env bats
# The examples of docs/porting.md.
load helpers

build_example() {
    compile "$1" -Wpedantic -Wshadow "$ROOT/examples/porting/$1.c"
}

@test "behind a macro, each call is a site with its own file and line" {
    build_example server
    run -0 ./server
    [[ ${#lines[@]} = 1 && $output == *' error server server.c:21 connect_peer: try 3: Connection refused' ]]
    wakelog show --bare | diff - <(printf 'connecting to store1\ntry %d: Connection refused\n' 2 3)
    [ "$(wakelog list ./server --match 'line 17' --json | jq -r .level)" = debug ]
    [ "$(wakelog list ./server --match 'line 21' --json | wc -l)" = 5 ]

    WAKELOG=+r ./server
    [ "$(wakelog show --bare | head -5 | paste -sd '|')" = \
        '[|connecting to store1|a costly dump of store1|try 2: Connection refused|]' ]
}

@test "behind a callback, each format is a site that rules can reach" {
    build_example callback
    run -0 ./callback
    [[ ${#lines[@]} = 1 && $output == *' error codec '*': frame 2 is damaged' ]]
    [ "$(wakelog show --bare | head -2 | paste -sd '|')" = 'frame 1 has 512 bytes|frame 2 has 1024 bytes' ]

    WAKELOG='module codec format "has" +p' run -0 ./callback
    [ "${#lines[@]}" = 3 ]
}

@test "a sink feeds the old log, under the program's own option" {
    build_example sink
    run -0 --separate-stderr ./sink info
    [[ ${lines[0]} == '<3> '*': listening' && ${lines[1]} == '<2> '*': queue is 90% full' ]]
    run -2 ./sink 'level loud +p'
}

@test "the guide's C is quoted from those examples" {
    awk '/^```/ { inside = $0 == "```c"; next } inside && NF' "$ROOT/docs/porting.md" >quoted
    [ -s quoted ]
    run -1 grep -vxFf <(cat "$ROOT"/examples/porting/*.[ch] | sed 'p; s/^    //') quoted
}
