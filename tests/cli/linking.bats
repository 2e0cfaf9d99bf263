#!/usr/bin/env bats
# Plugins, and several copies of the library in one process. toolchain.bats covers the linkers.
load helpers

GUEST=$ROOT/tests/programs/plugin_guest.c
HOST=$ROOT/tests/programs/plugin_host.c

# build_alone OUTPUT ARGUMENT...: as compile, without the shared library.
build_alone() {
    local extra
    read -ra extra <<<"${WAKELOG_TEST_CFLAGS:-}"
    "${CC:-cc}" -O2 -pthread "${extra[@]}" -I"$ROOT/include" -o "$@"
}

shared_plugins() {
    compile red.so -shared -fPIC -DWAKE_MODULE='"red"' "$GUEST"
    compile tan.so -shared -fPIC -DWAKE_MODULE='"tan"' "$GUEST"
}

# static_plugins LINK_FLAG...: each holds a copy of the library.
static_plugins() {
    local name
    for name in red tan; do
        build_alone "$name.so" -shared -fPIC -DWAKE_MODULE="\"$name\"" "$GUEST" \
            "$BUILD/libwakelog.a" "$@"
    done
}

# check_host keep|unload ROUNDS [LAST]: one trace must hold it all, and one rule reach each load.
check_host() {
    rm -rf "$WAKELOG_DIR"
    WAKELOG='module tan +r' unprivileged ./host "$1" "$2" ./red.so ./tan.so
    [ "$(find "$WAKELOG_DIR" -name '*.wake' | wc -l)" = 1 ]
    rm -rf "$WAKELOG_DIR"
    WAKELOG='module tan +r' run -0 ./host "$1" "$2" ./red.so ./tan.so
    [ -z "$output" ]
    wakelog show --bare | diff - <(
        seq "$2" | sed 's/.*/red runs &\nred runs -&\ntan runs &\ntan traces &\ntan runs -&\ntan traces -&/'
        [ -z "${3:-}" ] || echo "$3"
    )
    [ "$(wakelog list --json --match 'file plugin_guest.c' | wc -l)" = 4 ]
    [ "$(wakelog ps --json | jq -r .state)" = exited ]
}

@test "two plugins take turns at one address 1,000 times, and old records keep their text" {
    shared_plugins
    compile host -DTRACED "$HOST"
    check_host unload 1000 'host ends'
    rm red.so tan.so host
    [ "$(wakelog show --bare | head -1)" = 'red runs 1' ]
}

@test "plugins bring the shared library into a host that has no wakelog" {
    shared_plugins
    build_alone host "$HOST"
    check_host unload 20
}

@test "copies of the static library in a program and its plugins share one trace" {
    build_alone host -DTRACED "$HOST" "$BUILD/libwakelog.a"
    static_plugins
    check_host keep 2 'host ends'
    static_plugins -Wl,--exclude-libs,ALL
    check_host unload 20 'host ends'
}

@test "so do static copies beside the shared library" {
    compile host -DTRACED "$HOST"
    static_plugins -Wl,--exclude-libs,ALL
    check_host unload 20 'host ends'
}

@test "so do static copies in a host that has no wakelog, also as they come and go" {
    build_alone host "$HOST"
    static_plugins
    check_host keep 2
    check_host unload 1000
}
