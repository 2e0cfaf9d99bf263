#!/usr/bin/env bats
# Long, deep and odd records, loaded into the real tools and counted there.
load helpers
load consumers

# record_hard [WIDTH]: sets EVENTS to the number of records and notices.
record_hard() {
    WAKELOG='level trace +r' "$(program hard_records)" "$@"
    wakelog show --json >events
    EVENTS=$(wc -l <events)
    ((EVENTS > 1800))
}

import_into_journal() {
    record_hard 2000000
    wakelog export --to journal >exported
    systemd-journal-remote --output="$PWD/out.journal" - <exported
    [ "$(journalctl --file 'out*.journal' --output json --output-fields PRIORITY | wc -l)" = "$EVENTS" ]
    journalctl --file 'out*.journal' --all --output cat WAKELOG_KIND=log WAKELOG_KIND=enter \
        WAKELOG_KIND=exit | cmp - <(wakelog show --bare)
    [ "$(journalctl --file 'out*.journal' --output json WAKELOG_TAG_ODD_KEY_1=7 | wc -l)" = 5 ]
}

@test "systemd's importer takes every entry, with its bytes" {
    need systemd-journal-remote journalctl
    import_into_journal
}

# It drops an entry that has no _BOOT_ID, and says nothing.
@test "so does that of systemd 257" {
    use_debian_13 systemd-journal-remote journalctl
    [[ $(systemd-journal-remote --version) == 'systemd 257 '* ]]
    import_into_journal
}

@test "Perfetto's trace processor takes every event, with its values" {
    need_perfetto
    record_hard 2000000
    wakelog export --to perfetto -o trace.json
    value() { echo "EXTRACT_ARG(arg_set_id, 'args.values[$1]')"; }
    run -0 --separate-stderr perfetto trace.json \
        "SELECT count(*) + sum(name = 'descend') FROM slice" \
        "SELECT sum(value) FROM stats WHERE severity IN ('error', 'data_loss')" \
        "SELECT count(*) FROM slice WHERE dur < 0 OR EXTRACT_ARG(arg_set_id, 'args.exit') NOTNULL" \
        "SELECT count(*) FROM slice WHERE name = 'depth ' || $(value 0) AND depth = min($(value 0), 250)" \
        "SELECT $(value 0) || ' ' || $(value 1) FROM slice WHERE name GLOB 'null *'" \
        "SELECT printf('%.14e %g %g %s', $(value 0), $(value 1), $(value 2), $(value 3)) FROM slice
            WHERE name GLOB 'doubles *'" \
        "SELECT name FROM slice WHERE name GLOB 'long *'"
    echo "${lines[@]:0:6}"
    [ "${lines[0]}" = "$EVENTS" ]
    [ "${lines[1]} ${lines[2]} ${lines[3]}" = '0 0 600' ]
    [ "${lines[4]}" = '(null) 5' ]
    [ "${lines[5]}" = '1.23456789012346e-04 -0.1 1.79769e+308 NaN' ]
    [ "${lines[6]}" = "$(wakelog show --bare --match 'format ^long')" ]
    # Some later versions misread a fraction of 20 digits.
    grep -qF '[1.2345678901234567e-04,' trace.json
}

@test "the OTLP decoder takes every record, in lines that a collector does not split" {
    need_otlp
    record_hard 2000000
    wakelog export --to otlp >requests
    [ "$(wc -l <requests)" -gt 2 ]
    [ "$(LC_ALL=C awk 'length >= 1048576' requests | wc -l)" = 0 ]
    decode_otlp <requests >records
    [ "$(wc -l <records)" = "$EVENTS" ]
    cmp <(jq .body records | grep -v '^"wide') <(jq .msg events | grep -v '^"wide')
    [ "$(jq -r 'select(.body | startswith("wide")) | .body[-8:] + ."wakelog.args"' records)" = \
        '...[cut][2000000, 1]' ]
}

@test "lnav takes every record, at its time in any zone" {
    need lnav
    record_hard
    wakelog show >hard.log
    echo '1700000000.000000 node3 kernel: demo: up' >no_levels
    TZ=JST-9 wakelog show --local ./no_levels "$WAKELOG_DIR"/*.wake >local.log
    local lnav second
    second=$(($(jq -r '.time | sub("\\..*"; "Z") | fromdate' events | head -1)))
    for lnav in lnav "$ROOT"/build-ci/lnav/bin/lnav; do
        command -v "$lnav" >/dev/null || continue
        HOME=$(mktemp -d "$PWD/home.XXXXXX")
        export HOME XDG_CONFIG_HOME=$HOME TZ=JST-9
        "$lnav" -i "$ROOT/share/lnav/wakelog.json"
        "$lnav" -n -c ';SELECT log_time, log_level FROM wakelog' -c ":write-jsonlines-to $HOME/rows" \
            hard.log >/dev/null
        [ "$(wc -l <"$HOME/rows")" = "$EVENTS" ]
        [ "$(grep -c '"error"' "$HOME/rows")" = 0 ]
        "$lnav" -n -c ';SELECT log_time FROM wakelog' -c ":write-jsonlines-to $HOME/local" local.log >/dev/null
        [ "$(wc -l <"$HOME/local")" = $((EVENTS + 1)) ]
        [ "$(jq -r '.log_time[:19]' "$HOME/local" | sed -n 2p)" = "$(date -d "@$second" '+%F %T')" ]
        # Before version 0.12 it shows a log's times as they are written, and since then as local.
        [[ $("$lnav" -V) != 'lnav 0.11'* ]] || TZ=UTC
        [ "$(jq -r '.log_time[:19]' "$HOME/rows" | head -1)" = "$(date -d "@$second" '+%F %T')" ]
    done
}

# Sets RUN to the pid. It fails if a busy machine held rsyslog up, so that lines were dropped.
print_hard() {
    rm -f printed
    start env WAKELOG=+p WAKELOG_OUTPUT=syslog:socket@trace,printed "$(program hard_records)" 200000 2>warned
    RUN=$PID
    wait "$RUN" && [ ! -s warned ]
}

print_to_rsyslog() {
    cat >rsyslog.conf <<END
global(workDirectory="$PWD" processInternalMessages="on" parser.escapeControlCharactersOnReceive="off")
module(load="imuxsock" SysSock.Use="off")
input(type="imuxsock" Socket="$PWD/socket")
template(name="plain" type="string" string="%procid%%msg%\\n")
if \$inputname == "imuxsock" then action(type="omfile" file="$PWD/received" template="plain")
END
    start rsyslogd -n -f rsyslog.conf -i "$PWD/rsyslog.pid"
    eventually test -S socket
    eventually print_hard
    eventually grep -q "^$RUN .*: last$" received
    sed -n "s/^$RUN //; T; p" received >parts
    iconv -f UTF-8 -t UTF-8 parts >/dev/null
    [ "$(grep -c '^2' parts)" = "$(wakelog show --json "$RUN" | grep -c '"level"')" ]
    sed -z 's/\n\[continued]//g' parts | cmp - <(grep -v '^    \|^$' printed)
    [ "$(grep -c '^    <0>' received)" -ge 1 ]
}

@test "rsyslog takes every printed line, and loses no end of a long one" {
    need rsyslogd
    print_to_rsyslog
}

@test "so does the rsyslog of Debian 13" {
    use_debian_13 rsyslogd
    print_to_rsyslog
}
