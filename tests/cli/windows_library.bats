#!/usr/bin/env bats
# shellcheck disable=SC2016,SC2030,SC2031
# The library on Windows, under Wine, from MinGW and from clang-cl. This machine's command reads and
# switches the traces. tests/platform/suite.bash has the checks that every platform runs.
load helpers
load ../platform/suite
load ../platform/wine

MINGW=x86_64-w64-mingw32
CLANG_CL=x86_64-pc-windows-msvc

# The bats of Debian 12 cannot skip from here.
setup_file() { sanitized || ! hash wine 2>/dev/null || start_wine; }

setup() {
    setup_sandbox
    need $MINGW-g++ wine
}

use() {
    ! sanitized || skip "no sanitizer reaches these programs"
    [ "$1" = $MINGW ] || hash lld-link clang-cl-14 2>/dev/null || hash lld-link clang-cl-19 || skip "needs clang-cl"
    CC='' CXX='' build_for "$1" -G Ninja -DCMAKE_TOOLCHAIN_FILE="$ROOT/cmake/toolchains/$1.cmake" \
        -DCMAKE_BUILD_TYPE=None
}

# Wine would leave a program running when its shell is killed, but each ends with its input.
on_platform() { wine "$PROGRAMS/$1.exe" "${@:2}"; }
start_on_platform() { start sh -c 'exec wine "$0" <input >answers 4>&-' "$PROGRAMS/$1.exe"; }
kill_program() { on_platform observer terminate "$(basename "$(only_trace)" | cut -d- -f2)"; }

# To Linux a trace of Windows without its lock is like a copy, of which only a marked end is known.
has_died() { [ "$(state_of "$1")" = unknown ]; }

# start_puppet NAME; then `tell LINE...`.
start_puppet() {
    rm -f input
    mkfifo input
    exec 4<>input
    STEP=0
    start_on_platform "$1"
}

tell() {
    local line
    for line; do
        take_step $((++STEP)) "$line"
    done
}

end_puppet() {
    echo "$1" >&4
    wait "$PID" || true
    exec 4>&-
}

logged() { wakelog show --json "$(only_trace)" | jq -r 'select(.kind == "log").msg' | paste -sd,; }
sites_in() { wakelog list --json "$(only_trace)" | jq -r "select(.module == \"$1\") | $2" | sort | paste -sd,; }

# check_plugin HOST PLUGIN
check_plugin() {
    fresh_traces "$1-$2"
    WAKELOG='format host -p' start_puppet "$1"
    tell "load $2.dll"
    [ "$(sites_in plugin 'select(.level == "trace") | .format[:6] + " " + (.full_func // .func)' |
        sed 's/lambda [^,]*/lambda/')" = "braces plugin_call,conste net::twice,inline net::in_line,lambda,templa net::Port::open" ]
    [ "$(sites_in plugin 'select(.format == "lambda %d").level')" = debug,error,info,trace,warn ]
    tell call
    wakelog set "$(only_trace)" 'module plugin +r'
    tell call unload "load $2.dll"
    wakelog set "$(only_trace)" 'module plugin level trace -r; func Port::open +r'
    tell call
    end_puppet exit
    diff <(logged | tr , '\n') - <<'END'
plugin starts
host called
plugin called
template 3
template -3
inline 3
constexpr 3
lambda 3
braces -3 view 0.50 up 1099511627776
plugin ends
plugin starts
template 6
template -6
plugin ends
END
    [ "$(state_of "$(only_trace)")" = exited ]
}

check_late_start() {
    fresh_traces late
    start_puppet passive_puppet
    tell call 'rules format bridged +r'
    [ ! -e "$WAKELOG_DIR" ]
    tell start call
    wakelog set "$(only_trace)" 'format bridged -r; format "host %d" +r'
    tell call
    end_puppet exit
    [ "$(logged)" = "bridged 4,host 5" ]
}

check_windows_formats() {
    local pointer=$1
    fresh_traces microsoft
    WAKELOG='level info +p' WAKELOG_FORMAT='{msg}' WAKELOG_OUTPUT=printed on_platform facts formats
    cat >expected <<END
1122334455667788 -1099511627776|7       |-0000005 8589934592 -2
-1 ffffffff 4000000000
naïve 😀 w h hS|   cu|€bcd
$pointer 2.500 1
No such file or directory
Connection refused
END
    tail -6 printed | diff expected -
    fresh_traces recorded
    on_platform facts formats
    messages_in "$(only_trace)" | tail -6 | diff expected -
}

check_compiler() {
    use "$1"
    check_printing
    check_tracing
    check_windows_formats "$2"
    check_plugin puppet plugin
    check_plugin puppet plugin_with_copy
    check_late_start
    WAKELOG_OUTPUT=NUL on_platform facts errors
    $MINGW-objdump -p "$PROGRAMS"/{*wakelog.dll,steps.exe} | sed -n 's/.*DLL Name: //p' >imported
    run -1 grep -Eiv '^(kernel32|advapi32|msvcrt|api-ms-win-crt-.*)\.dll' imported
}

@test "MinGW" { check_compiler $MINGW 0000000000abcdef; }
# clang gives a statement of several lines the last one, so the native program must be its too.
@test "clang-cl" { CC=clang check_compiler $CLANG_CL 0000000000ABCDEF; }

@test "only an exit through the program's own exit handlers counts as clean" {
    use $MINGW
    for end in exit abort; do
        fresh_traces $end
        start_puppet puppet
        tell call
        end_puppet $end
        state_of "$(only_trace)" >>states
    done
    [ "$(paste -sd, states)" = exited,unknown ]
}

@test "an exit that ends printing threads does not hang a DLL that logs as it goes" {
    use $MINGW
    WAKELOG='format plugin +p' WAKELOG_FORMAT='{msg}' WAKELOG_OUTPUT=app.log on_platform facts exit
    [ "$(tail -1 app.log)" = "plugin ends" ]
}

@test "a DLL with its own copy of the library comes and goes among threads that log" {
    use $MINGW
    WAKELOG='format busy -r' WAKELOG_OUTPUT=NUL on_platform facts load
    [ "$(messages_in "$(only_trace)" | grep -c '^plugin ends')" = 30 ]
    [ "$(state_of "$(only_trace)")" = exited ]
}

@test "threads that end leave their records, and pass no tags on" {
    use $MINGW
    on_platform facts threads
    wakelog show --json "$(only_trace)" |
        jq -se 'map(select(.func == "log_once")) | length == 600 and all((.args[0] % 2 == 1) == (.tags.odd == 1))'
}

@test "the debugger output reaches a listener and a debugger, whole" {
    use $MINGW
    export WAKELOG_OUTPUT=debugger WAKELOG_FORMAT='{level} {msg}'
    printf 'warn link 3 is down\nerror %s.\n' "$(printf '%6000s' '' | tr ' ' x)" >expected
    for way in listen debug; do
        on_platform observer $way "facts.exe print" >heard
        same_lines expected heard
    done
    [ ! -e debugger ]
}

@test "outputs: a rotated file, a list, a stalled pipe, and the daemons that Windows lacks" {
    use $MINGW
    export WAKELOG_FORMAT='{msg}'
    WAKELOG_OUTPUT=app.log on_platform facts rotate
    [ "$(cat app.log.1) $(cat app.log)" = "before after" ]
    WAKELOG_OUTPUT="stdout@error,Z:${PWD//\//\\}\\журнал.log@warn" on_platform facts print >out
    [ "$(wc -l <out) $(wc -l <журнал.log)" = "1 2" ]
    long=$(printf '%0200d/%0100d' 1 2)
    mkdir -p "$long"
    WAKELOG_OUTPUT=$long/app.log on_platform facts print
    grep -q 'link 3' "$long/app.log"
    run -0 on_platform facts pipe
    [[ $output == *"its reader has stalled"* ]]
    WAKELOG_OUTPUT=syslog run -0 on_platform facts refuse
    [[ $output == *"'syslog': Operation not supported"* ]]
}

@test "a stream that the program opened to append keeps its old text" {
    use $MINGW
    echo 'from an earlier run' >app.log
    WAKELOG_FORMAT='{msg}' on_platform facts reopen
    [ "$(paste -sd, app.log)" = "from an earlier run,first,second third" ]
}

@test "settings mean what they say in cmd.exe, which keeps their quotes and last spaces" {
    use $MINGW
    cp "$PROGRAMS/facts.exe" .
    printf '%s\r\n' @echo\ off 'set WAKELOG_DIR="my traces" && set WAKELOG="level warn -p" ' \
        'set WAKELOG_OUTPUT="my app.log" && set WAKELOG_FORMAT="{level}","{func}"' \
        'set WAKELOG_SIZE=0 && facts print' 'set WAKELOG_SIZE=1M && facts path' >run.bat
    run -0 wine cmd /c run.bat
    [ "${output%$'\r'}" = "Z:$(echo "$PWD/my traces"/*.wake)" ]
    [ "$(cat 'my app.log')" = '"error","print_lines"' ]
}

@test "{local} has the system's zone" {
    use $MINGW
    # Wine takes the zone from TZ, which the program must not see.
    TZ=Asia/Kolkata WAKELOG_FORMAT='{local}' run -0 wine cmd /c "set TZ=&& Z:${PROGRAMS//\//\\}\\facts.exe print"
    [[ ${lines[0]} == *+05:30* ]]
}

@test "a trace is private, in a folder of any name" {
    use $MINGW
    umask 0
    export WAKELOG_DIR=$PWD/spår-日本語-😀/deeper
    [ "$(on_platform facts path | tr -d '\r')" = "Z:$(only_trace)" ]
    [ -z "$(find spår-* -perm /o+rwx)" ]

    unset WAKELOG_DIR
    path=$(on_platform facts path | tr -d '\r')
    [[ $path == C:/users/*/AppData/Local/wakelog/facts-*.wake ]]
    on_platform observer access "$path" | tr -d '\r' >named
    rm "$WINEPREFIX/drive_c/${path#C:/}"
    grep -q owner named
    run -1 grep other named

    touch file
    WAKELOG_DIR=./file run -1 on_platform facts path
    [[ $output == *"cannot make a trace in 'Z:$PWD/file': Not a directory"* ]]
}

@test "Linux lists the runs of Windows on its own host in order, and takes the last" {
    use $MINGW
    for _ in {1..5}; do on_platform facts path; done | tr -d '\r' | cut -c3- >made
    wakelog ps --json | jq -r .path | diff made -
    on_platform facts print 2>/dev/null
    [[ $(wakelog show facts) == *'link 3 is down'* ]]
}

@test "a source path with backslashes gives the usual file and module" {
    use $MINGW
    WAKELOG='file net/port.c +r' on_platform facts elsewhere
    [ "$(wakelog show --json "$(only_trace)" | jq -r 'select(.level) | .module + " " + .file')" = \
        "port C:/src/net/port.c" ]
}

@test "pruning deletes ended traces, and spares one that runs and one that was killed" {
    use $MINGW
    export WAKELOG_DIR_SIZE=200K
    start_puppet puppet
    tell call
    kill_program
    exec 4>&-
    start_puppet steps
    tell ''
    for _ in {1..8}; do on_platform facts path >/dev/null; done
    ls "$WAKELOG_DIR"/{puppet,steps}-*.wake
    (($(find "$WAKELOG_DIR" -name 'facts-*' | wc -l) < 6))
}

# It needs no Wine, so a sanitizer reaches this machine's reader of such files.
@test "a DLL's file lists its sites, unless it is cut short" {
    # It never runs, so it is linked without the library.
    $MINGW-gcc -shared -I"$ROOT/include" -o plugin.dll "$ROOT/tests/programs/echoes.c" -Wl,--noinhibit-exec 2>/dev/null
    [[ $(wakelog list ./plugin.dll) == *'echo =_ "größe %d"'* ]]
    head -c 4096 plugin.dll >cut.dll
    run -3 wakelog list ./cut.dll
    [[ $output == *"beyond its end"* ]]
}
