# shellcheck shell=bash
# For the suites that run tests/programs/crasher.c, after `load helpers`.

# A sanitizer takes fatal signals for itself and spoils cores, so it then checks the command alone.
build_crasher() {
    export CRASHER=$BATS_FILE_TMPDIR/crasher
    if [ -z "${WAKELOG_TEST_CFLAGS:-}" ]; then
        compile "$CRASHER" "$ROOT/tests/programs/crasher.c"
    else
        build_crasher_from_sources "${CC:-cc}" "$CRASHER"
    fi
}

# build_crasher_from_sources COMPILER OUTPUT FLAG...
build_crasher_from_sources() {
    "$1" -o "$2" "${@:3}" -g -D_GNU_SOURCE -DWAKELOG_VERSION='"test"' -pthread \
        -I"$ROOT/include" -I"$ROOT" \
        "$ROOT/tests/programs/crasher.c" "$ROOT"/lib/*/*.c "$ROOT"/lib/{runtime/*,os/linux,os/unix}/*.c
}

need_cores() {
    [[ $(</proc/sys/kernel/core_pattern) != [\|/@]* ]] || skip "this machine sends cores elsewhere"
    [ "$(ulimit -Hc)" = unlimited ] || skip "cores are limited"
}

# dump COMMAND...: runs it until it dumps core, and leaves that in ./core.
dump() {
    need_cores
    local folder
    folder=$(mktemp -d "$PWD/dump.XXXXXX")
    (cd "$folder" && ulimit -c unlimited && { "$@" || true; }) 2>/dev/null
    mv "$folder"/* core
}

# line_of WORDS: the number of the line of crasher.c that has this comment.
line_of() {
    grep -nF "/* $1 */" "$ROOT/tests/programs/crasher.c" | cut -d: -f1
}

# end_signal [TARGET]: the signal of its `end` event, or "null".
end_signal() {
    wakelog show --json "$@" | jq -s 'map(select(.kind == "end"))[-1].signal'
}

# same_with_catching STATUS STEP...: the word `catch` changes neither status nor output.
same_with_catching() {
    local expected=$1 step without=()
    shift
    for step; do [ "$step" = catch ] || without+=("$step"); done
    WAKELOG_SIZE=0 run "-$expected" "$CRASHER" "${without[@]}"
    local plain=${output?}
    run "-$expected" "$CRASHER" "$@"
    [ "$output" = "$plain" ]
}

# build_standalone_crasher OUTPUT: for another user, who may not reach the build's shared library.
build_standalone_crasher() {
    local extra
    read -ra extra <<<"${WAKELOG_TEST_CFLAGS:-}"
    ! sanitized || skip "a sanitizer takes fatal signals for itself"
    "${CC:-cc}" -g -D_GNU_SOURCE -pthread "${extra[@]}" -I"$ROOT/include" -o "$1" \
        "$ROOT/tests/programs/crasher.c" "$BUILD/libwakelog.a"
}
