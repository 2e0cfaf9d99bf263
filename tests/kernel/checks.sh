# shellcheck shell=sh
# Runs in the guest of tests/cli/kernel_guest.bats. Each check leaves its transcript and a verdict.
# Never run it elsewhere: it switches, floods and unmounts whatever kernel it finds.
if [ ! -f /demo.ko ] || [ ! -f /init ]; then
    echo "this is not the test's guest" >&2
    exit 1
fi
CONTROL=/proc/dynamic_debug/control
# shellcheck source=helpers.sh
. /helpers.sh

line_of() {
    grep -e "$1" $CONTROL | sed 's/^[^:]*:\([0-9]*\) .*/\1/'
}

clear_flags() {
    echo '=_; class DD_IO =_; class DD_NET =_' >$CONTROL
}

# Makes `log` hold what the kernel said while the command ran.
said_during() {
    dmesg -c >/dev/null
    "$@"
    dmesg -r >log
}

fire() {
    echo "$1" >/sys/module/macros/parameters/fire
}

# The flags that are set are those in the file `foretold`. Formats are left out: the kernel lists an
# escape character bare, and wakelog does not.
ended_as_foretold() {
    grep -v -F ' =_ "' $CONTROL >ended
    awk -F'"' 'FILENAME == "foretold" { left[$1]++; next } FNR > 1 { left[$1]-- }
        END { for (site in left) if (left[site]) { print site; exit 1 } }' foretold ended
}

# Asks the kernel itself, without wakelog. /answers gets its control file with no flag set, and for
# each query NAME either NAME.refused, or NAME.changed with the rows that then have a flag.
check_answers() {
    mkdir /answers
    clear_flags
    cat $CONTROL >/answers/control
    set +x
    for query in /queries/*; do
        answer=/answers/${query##*/}
        # The kernel takes each write as a query, so there must be just one.
        if dd if="$query" of=$CONTROL bs=8192 2>/dev/null; then
            grep -n -v -F ' =_ "' $CONTROL | sed '1d; s/:[^ ]* [^ ]* =/ /; s/ ".*//' >"$answer.changed"
            [ -s "$answer.changed" ] || continue
        else
            : >"$answer.refused"
        fi
        clear_flags
    done
}

check_log() {
    cat /dev/kmsg >/answers/kmsg &
    reader=$!
    trap 'kill $reader' EXIT
    echo 'the log ends here' >/dev/kmsg
    eventually 'the log ends here' /answers/kmsg
}

# Reading the control file is slow under emulation. A flag that a query sets unforetold stays, so
# the next reading finds it.
check_foretold() {
    clear_flags
    set +x
    count=0
    for query in /queries/*; do
        echo "$query"
        count=$((count + 1)) foretold=0 status=0
        # shellcheck disable=SC3045 # the guest's shell is busybox
        IFS= read -r -d '' rules <"$query" || true
        wakelog set kernel --dry-run -- "$rules" >foretold 2>out || foretold=$?
        wakelog set kernel -- "$rules" >out 2>&1 || status=$?
        [ $status = $foretold ]
        if [ -e "/answers/${query##*/}.refused" ]; then [ $status = 2 ]; else [ $status -le 1 ]; fi
        [ -s foretold ] || continue
        ended_as_foretold
        clear_flags
    done
    : >foretold
    ended_as_foretold
    echo "$count queries" >&5
}

check_bad_batch() {
    cat $CONTROL >before
    exits 2 wakelog set kernel 'module ddtest +p; bogus; func burst +f'
    has bogus
    exits 2 wakelog set kernel "$(printf 'file ddtest.c\n+p')"
    cmp before $CONTROL
}

check_awkward_sites() {
    exits 0 wakelog set kernel 'module ddtest format twin +p; format "twin; and" =f'
    has '=p "twin"$' $CONTROL
    has '=f "twin; and' $CONTROL
    exits 0 wakelog set kernel "module ddtest file ddtest.c func awk* line 1- format second class DD_NET +pl"
    has '=pl "second class' $CONTROL
    has '=_ "first class' $CONTROL
    [ "$(grep -F '[ddtest]' $CONTROL | grep -c -v ' =_ ')" = 3 ]
    clear_flags
}

check_undo() {
    cat $CONTROL >before
    exits 2 wakelog set kernel 'module ddtest format hello +p; module ddtest format one +p'
    has 'also switched the site at .*ddtest.c.*nothing changed'
    cmp before $CONTROL
}

check_refusals() {
    cat $CONTROL >before
    for dry_run in --dry-run ''; do
        exits 2 wakelog set kernel $dry_run 'module ddtest +p; module ddtest +r'
        has 'no flag r'
        exits 2 wakelog set kernel $dry_run --for 1s 'module ddtest +p'
        has 'cannot undo'
        exits 2 wakelog set kernel $dry_run --limit 1/s 'module ddtest +p'
        has 'cannot limit'
        exits 2 wakelog set kernel $dry_run --pending 'module later +p'
        has dyndbg=
        exits 2 wakelog set kernel $dry_run --reset
        has 'state at start'
    done
    exits 1 wakelog set kernel 'module nosuch +p'
    cmp before $CONTROL
}

check_source_flag() {
    if echo 'module nosuch +s' >$CONTROL; then
        exits 0 wakelog set kernel 'module ddtest format hello +s'
        has '=s "hello' $CONTROL
        clear_flags
    else
        exits 2 wakelog set kernel --dry-run 'module ddtest +s'
        has 'Linux 6.6'
    fi
}

check_not_loaded() {
    wakelog why kernel 'module demo func demo_write' >out 2>&1 || true
    has 'not loaded'
    eval "$(sed -n 's/.*modprobe demo /insmod \/demo.ko /p' out)"
    has 'demo_write =p "accepted' $CONTROL
    has 'packet_check =_ "claims' $CONTROL
    rmmod demo
}

check_one_line() {
    said_during insmod /demo.ko
    has '^<6>.* demo: ready on /dev/demo$' log
    selector="file driver.c line $(line_of 'demo_write.*"accepted')"
    sender before
    exits 0 wakelog set kernel "$selector +p"
    has '1 site'
    sender first second
    exits 0 wakelog set kernel "$selector -p"
    sender after
    exits 0 wakelog show kernel "$WAKELOG_DIR"/*.wake
    in_order 'sent "before"' 'sending "first"' 'debug demo driver.c:[0-9]* demo_write: accepted "first"' \
        'sent "first"' 'sending "second"' 'accepted "second"' 'sent "second"' 'sent "after"'
    lacks 'accepted "before"\|accepted "after"\|wall clock'
    exits 1 env -u WAKELOG_DIR SUDO_UID=1000 wakelog show kernel sender
    has "root's folder"
}

check_severity() {
    exits 0 wakelog logset demo trace:1234
    said_during sender on
    has '^<7>.* demo: packet_check: \[$' log
    has ' demo: claims checksum 0xdd$' log
    lacks 'summed\|accepted' log
    exits 0 wakelog logset --pending demo trace:5
    said_during sender on
    has ' demo: summed 2 bytes' log
    lacks 'claims\|packet_check' log
    exits 0 wakelog logset demo trace:
    said_during sender off
    lacks demo: log
    has '=p "a body of' $CONTROL
}

check_says_the_same() {
    since=$(date -u +%Y-%m-%dT%H:%M:%SZ -d "@$(($(date +%s) + 1))")
    sleep 1
    echo 'file packet.c +p' >$CONTROL
    WAKELOG='func packet_check* +r' sender 'nineteen characters'
    exits 0 wakelog logset demo 'debug: trace:'
    wakelog show --bare --since "$since" --match 'file packet.c' kernel >driver
    wakelog show --bare --match 'file packet.c' sender | tail -n +2 >program
    has 'PACKET_DATA, flags PACKET_LAST' driver
    diff driver program
}

check_macros() {
    insmod /macros.ko
    said_during fire 0
    has '^<3>.* macros: at level 0$' log
    has '^<6>.* capped: kept by the build$' log
    has '^<4>.* macros: evaluated 0, unknown(42), GREEN$' log
    [ "$(wc -l <log)" = 3 ]
    lacks 'removed by the build' $CONTROL
    said_during fire 4
    lacks 'at level' log

    exits 0 wakelog set kernel 'module macros level debug-trace +p; mask 0x1000 +l; format evaluated +tmf'
    said_during fire 9
    has '^<4>.* \[[0-9]*\] macros:fire: macros: evaluated 1' log
    wakelog show kernel -n 10 >out
    in_order 'trace macros .* fire: \[$' 'trace macros .*: at level 9$' 'debug macros .*: argument 1$' \
        'info macros .*: dump (17 bytes)$' ': 0010  00 ' \
        'a_function_whose_name_does_not_fit_in_a_record: far from home$' 'fire: ]$' \
        'warn macros every_macro.c:[0-9]* fire: evaluated 1'
    wakelog why kernel 'module capped level debug' >out 2>&1 || true
    has WAKE_MAX_LEVEL
}

check_saved_copies() {
    cat $CONTROL >control.txt
    wakelog list --json kernel >live
    wakelog list --json ./control.txt | cmp live -
    grep 'far from home' live >out
    has '"level": *"trace", *"detail": *3, *"class": *"LINK"'

    timeout 0.5 cat /dev/kmsg >kmsg.txt || true
    exits 0 wakelog show ./kmsg.txt "$WAKELOG_DIR"/*.wake
    in_order 'sending "first"' 'accepted "first"' 'sent "first"' 'a_func.*\.\.\.: far from home'
    lacks 'no clock marker'
}

# An interrupted marker costs records their place, so a busy host gets three tries. On the kernel's
# bare clock all would lose it every time.
check_plain_messages_in_order() {
    for _ in 1 2 3; do
        exits 0 wakelog set kernel 'module ddtest format poked +p'
        poke
        wakelog show --bare -n 300 kernel poke | cut -c1 | tr -d '\n' >out
        clear_flags
        [ "$(grep -o bda out | wc -l)" -lt 50 ] || return 0
    done
    false
}

check_console_level() {
    exits 0 wakelog set kernel 'module demo format accepted +p'
    wakelog why kernel 'module demo format accepted' >out 2>&1 || true
    has 'dmesg -n 8'
    dmesg -n 8
    wakelog why kernel 'module demo format accepted' >out 2>&1 || true
    dmesg -n 1
    lacks 'dmesg -n'
}

check_no_permission() {
    echo 'nobody:x:65534:65534::/:/bin/sh' >/etc/passwd
    exits 2 as_nobody "wakelog set kernel 'module demo +p'"
    has 'no permission'
    exits 1 as_nobody 'WAKELOG_DIR=/tmp/nobody wakelog logset demo all'
    has 'only root can switch'
    exits 2 as_nobody 'wakelog show kernel'
    has sudo
    as_nobody "wakelog why kernel 'module demo level trace'" >out 2>&1 || true
    has 'sudo\|root'
}

check_debugfs() {
    trap 'umount /sys/kernel/debug/dynamic_debug /sys/kernel/debug /proc/dynamic_debug' EXIT
    mount -t tmpfs none /proc/dynamic_debug
    wakelog why kernel 'module demo' >out 2>&1 || true
    has 'debugfs is not mounted'
    eval "$(grep -o 'mount -t .*' out)"
    exits 0 wakelog set kernel 'format ^claims +f'
    has '=f "claims' /sys/kernel/debug/dynamic_debug/control
    mount -t tmpfs none /sys/kernel/debug/dynamic_debug
    wakelog why kernel 'module demo' >out 2>&1 || true
    has CONFIG_DYNAMIC_DEBUG
}

check_follow_and_overrun() {
    echo 'func burst +p' >$CONTROL
    wakelog show -f -n 1 --json kernel >followed &
    follower=$!
    trap 'kill -KILL $follower' EXIT
    sender followed
    eventually 'accepted \"followed' followed
    kill -STOP $follower
    echo 2000 >/sys/module/ddtest/parameters/burst
    kill -CONT $follower
    eventually 'burst 1999,' followed
    lost=$(grep -F -e 'accepted \"followed' -e '"count"' followed |
        sed -n '/accepted/,$ s/.*"count": *\([0-9]*\).*/\1/p')
    [ "$lost" -gt 0 ]
    [ $((lost + $(grep -c -F 'ddtest: burst' followed))) = 2000 ]
}

check_no_warnings() {
    rmmod demo macros ddtest
    [ $(($(cat /proc/sys/kernel/tainted) & 0x280)) = 0 ]
}

cd /tmp || exit
export WAKELOG_DIR=/tmp/traces
for module in /extra/*.ko /ddtest.ko; do
    insmod "$module"
done
run_checks check_
tar -cz -C /answers . | base64 | sed 's/^/answers: /'
