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

@test "from spdlog, the lines and the option stay" {
    CC=${CXX:-c++} compile service -std=c++17 "$ROOT/examples/porting/from_spdlog.cc"
    stamp='^\[[0-9]{4}-[0-9]{2}-[0-9]{2} [0-9:]{8}\.[0-9]{3}\] '
    [ "$(./service | sed -E "s/$stamp//" | paste -sd '|')" = \
        '[info] get /index took 2.5 ms|[warning] cache is  90% full' ]
    [ "$(wakelog show --bare | head -1)" = 'looking up "/index"' ]
    [ "$(SPDLOG_LEVEL=off,from_spdlog=debug ./service | wc -l)" = 3 ]
    [ "$(SPDLOG_LEVEL=warning ./service | wc -l)" = 1 ]
}

@test "a logger's own conversions make sites that keep their format" {
    build_example conversions
    run -0 ./conversions
    [[ $output =~ ^[0-9/]{10}\ [0-9:]{8}\ \[error\]\ [0-9]+#[0-9]+:\ /index\ gave\ 404$ ]]
    WAKELOG='format "up %V" +p' run -0 ./conversions
    [[ ${lines[0]} == *' [debug] '*': looking up /index' ]]
}

@test "-v prints what fprintf did, and the trace keeps the rest" {
    build_example verbose
    [ "$(./verbose -vv 2>&1 | paste -sd '|')" = 'copying 2 files|a has 5 bytes|cannot read b' ]
    [ "$(./verbose -v 2>&1 | paste -sd '|')" = 'copying 2 files|cannot read b' ]
    [ "$(./verbose 2>&1)" = 'cannot read b' ]
    [ "$(wakelog show --bare | wc -l)" = 3 ]
}

@test "the guide's C is quoted from those examples" {
    awk '/^```/ { inside = /^```c(pp)?$/; next } inside && NF' "$ROOT/docs/porting.md" >quoted
    [ -s quoted ]
    run -1 grep -vxFf <(cat "$ROOT"/examples/porting/* | sed 'p; s/^    //') quoted
}
