#!/usr/bin/env bats
# wakelog.exe under Wine: against a Windows program, and beside this machine's command.
# shellcheck disable=SC2016,SC1003 # inner shells expand $0, and a path may end in a backslash
load helpers
load ../platform/wine

MINGW=x86_64-w64-mingw32
SAMPLES=$ROOT/tests/samples

# configure FOLDER OPTION...
configure() {
    CC='' cmake -S "$ROOT" -B "$1" -G Ninja -DCMAKE_BUILD_TYPE=None -DWAKELOG_WERROR=ON \
        -DCMAKE_TOOLCHAIN_FILE="$ROOT/cmake/toolchains/$MINGW.cmake" "${@:2}"
}

# The bats of Debian 12 cannot skip from here.
setup_file() {
    export CROSS=$BUILD/windows APP=$BATS_FILE_TMPDIR/écho.exe
    hash $MINGW-gcc wine 2>/dev/null && ! sanitized || return 0
    configure "$CROSS" -UWAKELOG_COMMAND >&2
    grep -q '^WAKELOG_COMMAND:BOOL=ON' "$CROSS/CMakeCache.txt" || return 0
    cmake --build "$CROSS" --parallel 2 >&2
    $MINGW-gcc -O1 -I"$ROOT/include" -o "$APP" "$ROOT/tests/programs/echoes.c" "$CROSS/libwakelog.a"
    start_wine
}

setup() {
    setup_sandbox
    ! sanitized || skip "no sanitizer reaches wakelog.exe"
    [ -e "$APP" ] || skip "needs MinGW, Wine and libraries: scripts/install-deps cross $MINGW"
    export WAKELOG_DIR="$PWD/следы 跡"
}

exe() { wine "$CROSS/wakelog.exe" "$@"; }
windows_path() { echo "Z:${1//\//\\}"; }

# agree ARGUMENT...: both commands give the same output, errors and status.
agree() {
    wakelog "$@" >native 2>&1 || echo "status $?" >>native
    exe "$@" >foreign 2>&1 || echo "status $?" >>foreign
    diff -a native foreign
    [ -s native ]
}

# start_app: it ends with its input, also if the test fails. Sets WINDOWS_PID.
start_app() {
    mkfifo input
    exec 4<>input
    LINES_SAID=0
    start sh -c 'exec wine "$0" <input >answers 4>&-' "$APP"
    say first
    WINDOWS_PID=$(field .pid)
}

say() {
    echo "$1" >&4
    eventually grep "^done $((++LINES_SAID))" answers
}

end_app() {
    exec 4>&-
    wait "$PID"
}

# Wine keeps a file's access list as its mode, and gives the user's rights to the user's group too.
is_private() { [[ $(stat -c %a "$1") == ??0 ]]; }

field() { exe ps --json | jq -r "$1"; }
lines_in() { "$1" show --bare "${@:2}" | grep -a '^line\|^größe' | paste -sd,; }

@test "a running program is listed, explained and switched, by name and by pid" {
    start_app
    [ "$(field '[.name, .state, .pids == [.pid]] | join(" ")')" = "écho running true" ]
    [[ $(exe list écho) == *'echo =_ "größe %d"'* ]]
    run -0 exe why écho.exe 'format größe'
    [[ ${lines[-1]} == '    wakelog set "écho.exe" "'*' +'?'"' ]]

    [ "$(exe set écho 'file * format größe +r')" = "1 site matched, 1 changed" ]
    say zwölf
    WAKELOG_DIR=elsewhere exe set "$WINDOWS_PID" --reset
    say third
    [ "$(lines_in exe "$WINDOWS_PID")" = "line 1: first,line 2: zwölf,größe 6,line 3: third" ]
    run -1 exe set écho 'func ehco +p'
    [[ $output == *"nothing was changed"*echo* ]]
    run -1 exe show $((WINDOWS_PID + 1))
    [[ $output == *"no process"* ]]

    end_app
    [ "$(field .state)" = exited ]
    agree show écho
}

@test "show -f follows a program whose trace grows, until TerminateProcess ends it" {
    WAKELOG_SIZE=64K start_app
    start sh -c 'exec wine "$0" show -f écho >followed 4>&-' "$CROSS/wakelog.exe"
    eventually grep 'line 1: first' followed
    exe set écho --size 1M
    seq 2 3000 >&4
    LINES_SAID=3000
    say last
    eventually grep 'line 3001: last' followed

    wine taskkill /f /pid "$WINDOWS_PID"
    wait "$PID"
    [[ $(tail -1 followed) == "-- "*died* ]]
    [ "$(field .state)" = died ]
    [ "$(exe show --bare | grep -c '^line')" = 3001 ]
    run -1 exe set écho +p
    [[ $output == *"no longer running"* ]]
}

@test "Linux reads what it saves, and its bytes pass whole through files and pipes" {
    WAKELOG='+r' start_app
    say 'naïve 日本'
    mkdir 'föl der'
    exe save écho -o "$(windows_path "$PWD")\\föl der\\läuft.wakez"
    [ "$(ls -A 'föl der')" = läuft.wakez ]
    is_private 'föl der/läuft.wakez'
    [ "$(lines_in wakelog 'föl der/')" = "line 1: first,größe 5,line 2: naïve 日本,größe 13" ]
    run -0 exe save "$WINDOWS_PID" -o live.wakez
    [[ $output == *"no stacks"*"needs Linux"* ]]
    end_app

    exe save -o - | cat >piped.wakez
    diff <(wakelog show --bare ./piped.wakez) <(wakelog show --bare écho)
    diff <(exe show - <piped.wakez) <(gzip <piped.wakez | exe show -)
    agree show --bare 'föl der'
    grep -q $'^b\x1a\r$' foreign
    run -2 exe save -o piped.wakez
    exe save --force --grep first -o piped.wakez
    [ "$(lines_in wakelog ./piped.wakez)" = "line 1: first" ]
}

@test "each export is the native one, also into a file that was there" {
    echo hello | WAKELOG=+r wine "$APP"
    for format in perfetto journal otlp; do
        agree export --to $format
    done
    for follow in '' -f; do
        seq 100000 >öut
        chmod 644 öut
        exe export --to otlp $follow -o öut
        cmp native öut
        is_private öut
    done
    run -2 exe export --to otlp -o "$(echo "$WAKELOG_DIR"/*.wake)"
    [[ $output == *"will not overwrite"* ]]
}

@test "every sample reads to the same text" {
    for sample in "$SAMPLES"/*/; do
        agree show "$sample/trace.wake.gz"
        agree show --json "$sample/archive.wakez"
    done
    agree list "$SAMPLES/format-2-rich/archive.wakez"
    agree export --to perfetto "$SAMPLES/format-2-rich"
}

@test "filters, times and cursors mean the same" {
    archive=$SAMPLES/format-2-rich/archive.wakez
    middle=$(wakelog show --json "$archive" | jq -rs 'map(.time) | .[length / 2 | floor]')
    agree show --since "$middle" -n 40 --tree "$archive"
    agree show --since 1969-12-31Z --until '9999-01-01 CET' --match 'level error-warn' -B1 "$archive"
    agree show --since 2026-02-30 "$archive"
    agree show --grpe x
    TZ=CET-1CEST,M3.5.0,M10.5.0/3 agree show --local -n 3 "$archive"

    exe show --until "$middle" --cursor 位置 "$archive" >/dev/null
    cp 位置 copy
    diff <(exe show --cursor 位置 "$archive") <(wakelog show --cursor copy "$archive")
    cmp 位置 copy
}

@test "a pattern is as for grep -E" {
    printf '%s\n' 'a\b' 'one two' 'bone' 'd7' 'x]' 'v1.2' aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa! | wine "$APP"
    for pattern in '[\]b|\<one\>|[]y]$' '\d[[:digit:]]|[.]2' '^b.*$|s a[^x]b' '(a+)+$|(a+)+!!|a!$'; do
        agree show --bare --grep "$pattern"
    done
    run -2 exe show --grep 'a[b'
}

@test "stacks that an archive stores are kept, and a raw crash says that it needs Linux" {
    wakelog save "$SAMPLES/format-2-rich/archive.wakez" -o linux.wakez 2>/dev/null
    exe save ./linux.wakez -o again.wakez
    [ "$(wakelog postmortem --json ./again.wakez | jq -c '[.threads[].frames]')" = \
        "$(wakelog postmortem --json ./linux.wakez | jq -c '[.threads[].frames]')" ]
    wakelog postmortem ./again.wakez | grep -q '#0 '
    run -0 exe save "$SAMPLES/format-2-rich/trace.wake.gz" -o raw.wakez
    [[ $output == *"stack of its crash is left out"*"needs Linux"* ]]
}

@test "the files of a rotation are one recording, by a path with backslashes" {
    mkdir run
    shuf -i 1-30000 | wakelog record --rotate 32K -o run/r.wakez -- "$(program echoes)" >/dev/null
    [ -e run/r.wakez.2 ]
    diff <(exe show '.\run\') <(wakelog show ./run)
    diff <(exe show -f '.\run\r.wakez.1') <(wakelog show -f ./run/r.wakez.1)
    run -0 --separate-stderr bash -o pipefail -c 'wine "$0" show ./run | head -1' "$CROSS/wakelog.exe"
    [ -z "$stderr" ]
}

@test "a program's file lists the sites of its trace, on both systems" {
    wine "$APP" </dev/null
    cp "$APP" copy.exe
    agree list ./copy.exe
    wakelog list écho | diff - native
    run -0 exe why copy.exe 'format größe'
    [[ ${lines[-1]} == "    \$env:WAKELOG='"*"'; & ./copy.exe" ]]
}

@test "why explains a process that has no trace" {
    WAKELOG_SIZE=0 start_app
    run -1 exe why écho 'func echo'
    [[ $output == *"No trace: "*écho.exe*"\$env:WAKELOG_SIZE='8M'; "* ]]
}

@test "other commands and targets say that they need Linux, but a saved kernel log reads" {
    printf '\177ELF\2\1\1\0\0\0\0\0\0\0\0\0\4\0' >core
    for words in record postmortem 'show kernel' 'show ./core' "list $BUILD/wakelog"; do
        # shellcheck disable=SC2086 # several words
        run -2 exe $words
        [[ $output == *"needs Linux"* ]]
    done
    [ "$(exe --help | grep -oE '^  [a-z]+  ' | xargs)" = "export list ps save set show why" ]
    printf '6,1,2,-;hello\n' >kernel.log
    agree show --bare ./kernel.log
}

@test "it runs where it is installed, and without its libraries the build says how to get them" {
    cmake --install "$CROSS" --prefix installed >/dev/null
    wine installed/bin/wakelog.exe show "$SAMPLES/format-2/trace.wake.gz" -n 1 | grep -q .
    XDG_CACHE_HOME=$PWD run -0 configure alone
    [[ $output == *"library alone"*"scripts/install-deps cross $MINGW"* ]]
}
