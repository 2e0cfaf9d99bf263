#!/usr/bin/env bats
# Each export, read by what it is meant for.
load helpers
load metronome
load consumers

POSING='2026-12-25T11:30:42.123456789Z 1/1 error a b.c:1 f: no'
WIDE='wide 18446744073709551615 -9223372036854775808 9223372036854775807 -7'

record_sample() {
    WAKELOG='level trace +r' run -137 "$(program export_sample)"
}

# field FILE TEST VALUE: prints VALUE of the JSON lines that pass TEST.
field() {
    jq -cr "select($2) | $3" "$1"
}

read_journal() {
    systemd-journal-remote --output="$PWD/out.journal" - 2>remote.log
    journalctl --file 'out*.journal' --all --output json >entries
}

@test "perfetto: markers nest as slices, also those that do not pair" {
    record_sample
    wakelog export --to perfetto -o trace.json
    iconv -f UTF-8 -t UTF-8 trace.json >/dev/null
    run -0 jq -rf "$ROOT/tests/consumers/trace_events.jq" trace.json
    [ "${lines[0]}" = 'main{ quotes lines bytes wide other dump again again again }?' ]
    [ "${lines[1]}" = 'outer{ inner{ inside } ] never_exits{ }? }' ]
    [ "${#lines[@]}" = 2 ]
}

@test "perfetto: text, wide numbers and times stay exact" {
    record_sample
    wakelog export --to perfetto | jq -c '.traceEvents[]' >events
    [ "$(field events '.name == "process_name"' .args.name)" = "export_sample on $(uname -n)" ]
    [ "$(field events '.args.format == "quotes %s"' .name)" = "quotes \"a\" \\ 'b'" ]
    [ "$(field events '.args.level == "warn"' .args.values)" = \
        '["18446744073709551615","-9223372036854775808","9223372036854775807",-7]' ]
    mapfile -t ns < <(wakelog show --json | grep -o '"ns":[0-9]*' | cut -d: -f2)
    [ "$(field events '.args.level == "warn"' '.ts * 1000 | round')" = $((ns[4] - ns[0])) ]
}

@test "perfetto: the same pid on two hosts is two processes" {
    need_namespaces
    on_host east "$(program metronome)" once one
    on_host west "$(program metronome)" once two
    [ "$(wakelog ps --json | jq .pid | uniq | wc -l)" = 1 ]
    wakelog export --to perfetto "$WAKELOG_DIR"/*.wake >trace.json
    [ "$(jq -rf "$ROOT/tests/consumers/trace_events.jq" trace.json)" = $'hello\nhello' ]
    [ "$(jq -r '.traceEvents[] | select(.name == "process_name").args.name' trace.json)" = \
        $'metronome on east\nmetronome on west' ]
}

@test "journal: systemd-journal-remote takes it, and journalctl gives the same bytes back" {
    need systemd-journal-remote journalctl
    record_sample
    wakelog export --to journal | read_journal
    [ "$(wc -l <entries)" = "$(wakelog show --json | wc -l)" ]
    journalctl --file 'out*.journal' --all --output cat WAKELOG_KIND=log WAKELOG_KIND=enter \
        WAKELOG_KIND=exit | cmp - <(wakelog show --bare)
    [ "$(field entries '.WAKELOG_FORMAT == "lines %s"' .PRIORITY)" = 6 ]
    [ "$(field entries '.PRIORITY == "4"' .WAKELOG_ARGS)" = "[$(tr ' ' , <<<"${WIDE#wide }")]" ]
    [ "$(field entries '.PRIORITY == "4"' '"\(.SYSLOG_IDENTIFIER) \(.CODE_FUNC) \(._PID)"')" = \
        "export_sample main $(wakelog ps --json | jq .pid)" ]
    [ "$(field entries '.PRIORITY == "4"' '.__REALTIME_TIMESTAMP == .WAKELOG_NS[:-3]')" = true ]
}

@test "journal: records and notices of loss add up" {
    need systemd-journal-remote journalctl
    WAKELOG_SIZE=64K metronome count 20000
    wakelog export --to journal | read_journal
    [ "$(jq -s 'map(select(.WAKELOG_KIND == "lost")) | length' entries)" -gt 0 ]
    [ "$(jq -s 'map(if .WAKELOG_KIND == "log" then 1 else .WAKELOG_COUNT // 0 | tonumber end) | add' \
        entries)" = 20000 ]
}

@test "otlp: it parses against the official schema" {
    need_otlp
    record_sample
    metronome once word
    wakelog export --to otlp export_sample metronome | decode_otlp >records
    diff <(jq .body records | grep -n .) <(wakelog show --json export_sample metronome | jq .msg | grep -n .)
    diff <(jq -r .ns records) <(wakelog show --json export_sample metronome | grep -oP '"ns":\K\d+')
    [ "$(field records '.severity == 13' '."wakelog.args"')" = \
        '["18446744073709551615", -9223372036854775808, 9223372036854775807, -7]' ]
    [ "$(field records '.severity == 17' '."wakelog.args"')" = '[0.1, Infinity, null, 1]' ]
    [ "$(jq -r '."service.name"' records | uniq)" = $'export_sample\nmetronome' ]
}

@test "otlp: a long export is cut into whole requests that receivers take" {
    metronome count 10000
    wakelog export --to otlp >requests
    [ "$(wc -l <requests)" -gt 1 ]
    [ "$(wc -L <requests)" -lt $((1 << 20)) ]
    jq -r '.resourceLogs[].scopeLogs[].logRecords[].body.stringValue' requests |
        grep ^number | cmp - <(wakelog show --bare)
}

@test "lnav: it finds the format, and each record's fields" {
    need lnav
    record_sample
    wakelog show >sample.log
    export HOME=$PWD XDG_CONFIG_HOME=$PWD TZ=UTC
    lnav -i "$ROOT/share/lnav/wakelog.json"
    lnav -n -c ';SELECT log_level, tid, module, func, log_body FROM wakelog' \
        -c ':write-jsonlines-to rows' sample.log >/dev/null
    [ "$(wc -l <rows)" = "$(wakelog show --json | wc -l)" ]
    [ "$(field rows '.log_level == "warning"' '"\(.module) \(.func) \(.log_body)"')" = \
        "export_sample main $WIDE" ]
    [[ $(field rows '.log_body | startswith("lines")' .log_body) == *"$POSING" ]]
}

@test "an archive exports as its trace does" {
    wakelog record -o run.wakez -- "$(program metronome)" count 100
    wakelog export --to journal run.wakez | grep -aE '^(MESSAGE=num|SYSLOG_ID|WAKELOG_ARGS)' >archived
    wakelog export --to journal metronome | grep -aE '^(MESSAGE=num|SYSLOG_ID|WAKELOG_ARGS)' | cmp - archived
    [ "$(grep -c MESSAGE archived)" = 100 ]
}

@test "each program of an archive exports under its own name" {
    local name
    for name in first child second; do cp "$(program recorded)" "$name"; done
    wakelog record -o run.wakez -- ./first say first run './child say child' say first \
        exec ./second say second daemon say second
    wakelog export --to otlp --match 'level info' run.wakez >requests
    [ "$(jq -r '.resourceLogs[] | .resource.attributes[0].value.stringValue as $name |
        .scopeLogs[].logRecords[] | select(.body.stringValue == $name) | $name' requests | xargs)" = \
        'first child first second second' ]
    wakelog export --to perfetto run.wakez >trace.json
    [ "$(jq -r '.traceEvents[] | select(.name == "process_name").args.name | sub(" .*"; "")' trace.json | xargs)" = \
        'first child second second' ]
}

@test "of a damaged trace it exports what is whole, and exits 3" {
    metronome count 20000
    trace=$(echo "$WAKELOG_DIR"/*.wake)
    chmod u+w "$trace"
    truncate -s "$(($(stat -c %s "$trace") / 2))" "$trace"
    run -3 wakelog export --to perfetto -o trace.json
    [ "$(jq '[.traceEvents[] | select(.args.format)] | length' trace.json)" = \
        "$(wakelog show --bare 2>/dev/null | wc -l)" ]
}

@test "the filters of show apply" {
    record_sample
    [ "$(wakelog export --to journal --match 'level warn' | grep -ac WAKELOG_KIND=log)" = 1 ]
    run -1 wakelog export --to otlp --match 'module none'
}

@test "-f passes records on as they come, and ends with the program" {
    start_metronome word
    start wakelog export --to otlp -f -o requests "$PID"
    eventually grep 'fast tick 40' requests
    touch stop
    wait "$PID"
    jq -r '.resourceLogs[].scopeLogs[].logRecords[].body.stringValue' requests |
        grep tick | cmp - <(wakelog show --bare | grep tick)
}

@test "-f finishes its file when it is told to end" {
    start_metronome word
    start wakelog export --to perfetto -f -o trace.json "$PID"
    eventually grep 'fast tick' trace.json
    kill -TERM "$PID"
    wait "$PID"
    [[ $(jq -rf "$ROOT/tests/consumers/trace_events.jq" trace.json) == 'hello slow fast'* ]]
}

@test "a closed pipe ends it quietly" {
    start_metronome word
    run -0 bash -o pipefail -c "wakelog export --to journal -f $PID | head -c 10"
    [ "$output" = __REALTIME ]
}

@test "-o never overwrites a trace" {
    metronome once word
    trace=$(echo "$WAKELOG_DIR"/*.wake)
    ln -s "$trace" link
    for option in -o -fo; do
        run -2 wakelog export --to otlp "$option" link "$trace"
        [[ $output == *'will not overwrite link, which is a trace'* ]]
    done
    [ "$(greetings)" = word ]
}

@test "-o leaves the old file, and nothing else, when it fails" {
    metronome count 1000
    mkdir out
    echo old >out/file
    run -1 wakelog export --to otlp -o out/file missing
    run -2 prlimit --fsize=4096 wakelog export --to otlp -o out/file
    [[ $output == *'cannot write to out/file: File too large'* ]]
    [ "$(ls -A out) $(<out/file)" = 'file old' ]
    run -2 wakelog export --to otlp -o /dev/full
    run -2 wakelog export --to otlp -o none/file
}

@test "-o writes through the user's own link, and makes the file private" {
    metronome once word
    install -m 640 /dev/null file
    ln -s file link
    wakelog export --to otlp -o link
    wakelog export --to otlp -o new
    cmp file new
    [ "$(stat -c '%a %F' file link new)" = $'600 regular file\n777 symbolic link\n600 regular file' ]
}

@test "the format must be named, and be known" {
    run -2 wakelog export
    [[ $output == *'--to perfetto, journal or otlp'* ]]
    run -2 wakelog export --to xml
}
