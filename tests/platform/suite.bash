# shellcheck shell=bash
# The checks that every platform runs. The programs are the platform's, and the command is this
# machine's. A platform may replace `on_platform`, `start_on_platform`, `kill_program` and `has_died`.

# build_for NAME CMAKE_OPTION...: sets PROGRAMS and EMULATOR. It builds once for the whole file.
build_for() {
    local two_files=$BATS_FILE_TMPDIR/two-files
    PROGRAMS=$BATS_FILE_TMPDIR/$1
    [ -d "$two_files" ] || "$ROOT/scripts/amalgamate" "$two_files"
    [ -d "$PROGRAMS" ] ||
        cmake -S "$ROOT/tests/platform" -B "$PROGRAMS" -DTWO_FILES="$two_files" "${@:2}" >/dev/null
    cmake --build "$PROGRAMS" --parallel 2 >&2
    mapfile -t EMULATOR <"$PROGRAMS/emulator"
}

# cross_build_for TRIPLET EMULATOR [LIBRARY_FLAGS]
cross_build_for() {
    hash "$1-gcc" "$2" 2>/dev/null || skip "needs $1-gcc and $2"
    CC='' build_for "$1" -DCMAKE_TOOLCHAIN_FILE="$ROOT/cmake/toolchains/$1.cmake" \
        -DCMAKE_C_FLAGS="${3:-}"
}

# Each takes a program's name and its arguments. The second leaves its pid in PID.
on_platform() { "${EMULATOR[@]}" "$PROGRAMS/$1" "${@:2}"; }
start_on_platform() { start sh -c 'exec "$@" <input >answers' sh "${EMULATOR[@]}" "$PROGRAMS/$1"; }
kill_program() { kill -KILL "$PID"; }

same_lines() { diff <(tr -d '\r' <"$1") <(tr -d '\r' <"$2"); }
fresh_traces() { export WAKELOG_DIR=$BATS_TEST_TMPDIR/traces-$1; }
only_trace() { echo "$WAKELOG_DIR"/*.wake; }
messages_in() { wakelog show --bare "$1" | grep -v '^-- '; }

# native_macros: runs this machine's build of the macro suite.
native_macros() {
    local path
    path=$BATS_FILE_TMPDIR/native-macros-$(basename "${CC:-cc}")
    [ -x "$path" ] || compile "$path" "$ROOT"/tests/header/{macros,second}.c >&2
    "$path"
}

check_recorded_macros() {
    local fields='select(.level) | [.kind, .level, .module, .func, .line, .msg, .args]'
    fresh_traces native
    native_macros 2>/dev/null
    wakelog show --json "$(only_trace)" | jq -c "$fields" >expected
    fresh_traces macros
    on_platform macros 2>/dev/null
    wakelog show --json "$(only_trace)" | jq -c "$fields" | diff expected -
    (($(wc -l <expected) > 50))
}

check_printed_macros() {
    local -x WAKELOG=+p WAKELOG_FORMAT='{level} {module} {func}:{line} {msg}' WAKELOG_SIZE=0
    native_macros 2>expected
    on_platform macros 2>printed
    same_lines expected printed
    (($(wc -l <expected) > 50))
}

check_printed_formats() {
    WAKELOG=+p WAKELOG_FORMAT='{msg}' WAKELOG_SIZE=0 on_platform formats 1000 >expected 2>printed
    same_lines expected printed
    (($(wc -l <expected) > 2000))
}

check_recorded_formats() {
    fresh_traces formats
    on_platform formats 3000 >expected
    wakelog save -o formats.wakez "$(only_trace)"
    same_lines expected <(messages_in "$(only_trace)")
    same_lines expected <(messages_in ./formats.wakez)
    (($(wc -l <expected) > 6000))
}

# take_step NUMBER [RULES]
take_step() {
    echo "${2:-}" >&4
    eventually grep -q "^done $1" answers
}

has_died() { [ "$(state_of "$1")" = died ]; }

check_switching_and_kill() {
    local trace
    fresh_traces steps
    mkfifo input
    exec 4<>input
    start_on_platform steps
    take_step 1
    trace=$(only_trace)
    wakelog set "$trace" 'format detail +r'
    take_step 2
    wakelog set "$trace" 'format detail -r; format step -r; format step if step==5 +r'
    take_step 3
    take_step 4
    take_step 5 'format detail +r'
    kill_program
    exec 4>&-
    eventually has_died "$trace"
    wakelog show --json "$trace" | jq -r 'select(.kind == "log").msg' | paste -sd, |
        diff - <(echo "step 1,odd step 1,step 2,detail 1,step 5,detail 2,odd step 5")
}

check_control_and_outputs() {
    printf '%s\n' '' 'format detail +p' 'format detail -p; level info if step>3 +p' '' >lines
    echo 'format odd +p' >rules
    WAKELOG=@rules WAKELOG_OUTPUT=steps.log WAKELOG_FORMAT='{msg}' WAKELOG_SIZE=0 \
        on_platform steps <lines >/dev/null
    [ "$(tr -d '\r' <steps.log | paste -sd,)" = "odd step 1,detail 1,odd step 3,step 4" ]
}

check_printing() {
    check_printed_macros
    check_printed_formats
    check_control_and_outputs
}

check_tracing() {
    check_recorded_macros
    check_recorded_formats
    check_switching_and_kill
}
