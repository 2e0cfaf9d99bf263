#!/usr/bin/env bats
# Saved copies of /dev/kmsg. Nothing here touches this machine's kernel.
load helpers

# 1798198242 is 2026-12-25T11:30:42Z.
marker() {
    echo "15,$1,$2,-;wakelog: wall clock $3 ns"
}

shown() {
    wakelog show --json ./log 2>/dev/null | jq -r "$1" | paste -sd'|'
}

@test "a message has its level, its module and its text unescaped" {
    cat >log <<'LOG'
2,0,10,-;Out of luck
4,1,20,c;tun: two\x0alines, back\x5cslash, caf\xc3\xa9; 100%
5,2,30,-,caller=T77;e1000 0000:00:03.0: link up
 SUBSYSTEM=pci
 DEVICE=+pci:0000:00:03.0
7,3,40,-;[85] ib_core:add_gid:17: done
14,4,50,-;from a program
LOG
    [ "$(shown .level)" = 'error|warn|info|debug|info' ]
    [ "$(shown .module)" = 'kernel|tun|e1000|ib_core|user' ]
    [ "$(shown .tid)" = '0|0|77|0|0' ]
    run -0 --separate-stderr wakelog show --bare --match 'module tun' ./log
    [ "$output" = $'tun: two\nlines, back\\slash, café; 100%' ]
}

@test "a record of the kernel header has its site, thread and clock" {
    cat >log <<'LOG'
7,0,1000000,-;[9] demo: check: [
 SUBSYSTEM=wakelog:T1E:4
 DEVICE=18f47bcc5f9b9400 9 17 packet.c check
7,1,1000100,-;demo: sum 3
 SUBSYSTEM=wakelog:T5L:0
 DEVICE=18f47bcc5f9d1aa0 9 21 packet.c check
6,2,1000200,-;plain
LOG
    [ "$(shown '"\(.kind) \(.level) \(.detail) \(.module) \(.file):\(.line) \(.tid) \(.msg)"')" = \
        'enter trace 1 demo packet.c:17 9 [|log trace 5 demo packet.c:21 9 sum 3|log info 1 kernel kmsg:0 0 plain' ]
    run -0 wakelog show --json -n 1 ./log
    [[ $output == *"$((0x18f47bcc5f9b9400 + 200000))"* ]]
}

@test "markers give the clock, with drift spread between them, and are not shown" {
    {
        echo '6,0,1000000,-;before'
        marker 1 2000000 1798198242000000000
        echo '6,2,7000000,-;between'
        marker 3 12000000 1798198252002000000
        echo '6,4,13000000,-;after'
    } >log
    [ "$(shown '.time[17:23] + " " + .msg')" = '41.000 before|47.001 between|53.002 after' ]
    run -0 --separate-stderr wakelog show ./log
    [ -z "$stderr" ]
}

@test "a step of the clock is not spread" {
    {
        marker 0 1000000 1798198242000000000
        printf '6,1,2000000,-;before\n6,2,10000000,-;after\n'
        marker 3 11000000 1798201852000000000
    } >log
    [ "$(shown '.time[11:19]')" = '11:30:43|12:30:51' ]
}

@test "a copy without a marker says how little its times mean" {
    echo '6,0,1500000,-;hello' >log
    run -0 wakelog show ./log
    [[ $output == *'count from the boot'*'1970-01-01T00:00:01.5'* ]]
    echo '6,1,2000000,-;rtc_cmos 00:01: setting system clock to 2026-12-25T11:30:42 UTC (1798198242)' >>log
    run -0 wakelog show ./log
    [[ $output == *'may be seconds off'*'2026-12-25T11:30:42.0'*hello* ]]
}

@test "a gap in the sequence is counted as loss" {
    printf '6,40,1,-;a\n6,41,2,-;b\n6,49,3,-;c\n' >log
    [ "$(shown '.msg // .count')" = 'a|b|7|c' ]
}

@test "damage is named by line, and the rest is shown" {
    {
        printf '6,0,1,-;a\r\nnonsense\n6,1,2,-;zero\0byte\n6,2,3,-;'
        head -c 100000 /dev/zero | tr '\0' x
        printf '\n\n6,3,4,-;b\n6,0,1,-;c'
    } >log
    run -3 --separate-stderr wakelog show --bare ./log
    [ "$output" = $'a\nb\nc' ]
    [[ $stderr == *'line 2 '*'line 3 '*'line 4 '*'line 7 goes back'* ]]
}

@test "a log has no switches" {
    echo '6,0,1,-;a' >log
    run -2 wakelog set ./log +p
    [[ $output == *'a saved kernel log'* ]]
}
