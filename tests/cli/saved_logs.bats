#!/usr/bin/env bats
# Kernel logs and listings as people save them.
# shellcheck disable=SC2154
load helpers

setup() {
    setup_sandbox
    export TZ=JST-9
    printf '<6>[    1.204511] demo: starting\n<3>[   13.000200] demo: port 3 is down\n' >raw
    printf '%s\n' 'port.c:12 [net]port_up =r "up"' 'port.c:20 [net]port_down =_ "down"' >listing
}

shown() { wakelog show --json ./log 2>/dev/null | jq -r "$1" | paste -sd'|'; }

@test "each form of dmesg is read, and only those that tell levels give them" {
    local options
    for options in '' -d -T -Td -e '--time-format iso' -r -x -xT -xt -xe; do
        # shellcheck disable=SC2086
        LC_ALL=C dmesg -F raw $options >log
        run -0 wakelog show ./log
        [ "$(shown '.module + " " + .msg')" = 'demo demo: starting|demo demo: port 3 is down' ]
        [[ $options == -[rx]* ]] && levels='info|error' || levels='unknown|unknown'
        [ "$(shown .level)" = "$levels" ]
    done
    dmesg -F raw >log
    [ "$(shown '.time[11:26]')" = '00:00:01.204511|00:00:13.000200' ]
}

@test "the forms of journalctl and of syslog give the time that they print" {
    local start
    for start in 'Dec 25 10:00:01 node3' 'Dec 25 10:00:01' 'Dec 25 10:00:01.000000 node3' \
        '2021-12-25T10:00:01+0900 node3' '2021-12-25T02:00:01.000000+01:00 node3' \
        'Sat 2021-12-25 01:00:01 UTC node3' '1640394001.000000 node3'; do
        printf -- '-- Boot 1f --\n%s kernel: demo: two\n        lines\n%s systemd[1]: up\n' \
            "$start" "$start" >log
        touch -d 2022-02-01 log
        run -0 --separate-stderr wakelog show --bare ./log
        [ "$output" = $'demo: two\nlines\nsystemd[1]: up' ]
        [ "$(shown '.time[:19] + " " + .module')" = '2021-12-25T01:00:01 demo|2021-12-25T01:00:01 user' ]
    done
    printf '[    1.204511] node3 kernel: demo: up\n' >log
    [ "$(shown .msg)" = 'demo: up' ]
    printf 'Dec 25 10:00:01 node3 kernel: [    1.204511][   T77] demo: up\n' >log
    [ "$(shown '"\(.tid) \(.msg)"')" = '77 demo: up' ]
}

@test "a vendor's brackets do not hide the module" {
    printf '%s\n' '6,1,1,-;[c2] demo: a' '6,2,2,-;[pid:7,cpu1,worker]demo: b' '6,3,3,-;[drm] failed: c' >log
    [ "$(shown .module)" = 'demo|demo|kernel' ]
}

@test "the record after one that the kernel cut is found" {
    long() { { printf '6,%d,1,-;' "$1"; printf '\\xe4x%.0s' {1..450}; } | head -c 2048; }
    { long 1; long 2; printf '3,3,3,-;after\n'; } >log
    run -0 wakelog show ./log
    [ "$(shown '.level + " " + .msg[-5:]' | cut -d'|' -f3-)" = 'error after' ]
}

@test "what terminals and editors add changes nothing" {
    printf '7,0,1,-;demo: a\n SUBSYSTEM=wakelog:T5L:0\n DEVICE=18f47bcc5f9d1aa0 9 21 a.c check\n' >kmsg
    local file command edit
    for file in raw kmsg listing; do
        [ $file = listing ] && command=list || command=show
        wakelog "$command" ./$file >expected
        # shellcheck disable=SC2016
        for edit in 's/$/  /' 's/$/\r/' 's/^/    /' '1s/^/\xef\xbb\xbf/' '1i root@node3:~# cat it' \
            '1i $ cat it' '$a [me@node3 ~]$ ' '$G'; do
            sed "$edit" $file >edited
            wakelog "$command" ./edited >got
            cmp got expected
        done
    done
}

@test "text that cannot be read is refused with the cause" {
    local file
    for file in raw listing; do
        iconv -t UTF-16 $file >a
        iconv -t UTF-16LE $file >b
        grep --color=always -e port -e demo $file >c
        tr '\n' '\r' <$file >d
        for pair in a:UTF-16 b:UTF-16 c:colour 'd:carriage return'; do
            run -2 wakelog list "./${pair%:*}"
            [[ $output == *"${pair#*:}"* ]]
        done
    done
    { seq 300 | sed 's/.*/[ &.000000] fine/'; printf '[ 301.000000] \033[31mred\n'; } >log
    run -3 --separate-stderr wakelog show --bare ./log
    [[ ${#lines[@]} == 300 && $stderr == *'line 301 has colour codes'* ]]
    sed '2s/ /\xc2\xa0/' raw >log
    run -3 wakelog show ./log
    [[ $output == *'line 2 is no line of'* ]]
}

@test "a program's listing gives its sites no level" {
    [ "$(wakelog list --json ./listing | jq -r .level | paste -sd' ')" = 'unknown unknown' ]
}
