# shellcheck shell=sh
# Runs in the guest of tests/cli/kernel_record_guest.bats, once before a panic and once after.
# Never run it elsewhere: it loads modules into whatever kernel it finds, and panics it.
if [ ! -f /recorded.ko ] || [ ! -f /init ]; then
    echo "this is not the test's guest" >&2
    exit 1
fi
# shellcheck source=../helpers.sh
. /helpers.sh
CONTROL=/proc/dynamic_debug/control
TRACE=/proc/wakelog/trace
RESERVED="address=256M size=16M"

act() {
    echo "$2" >"/sys/module/recorded/parameters/$1"
}

# Starts with an empty trace and an empty log.
reload() {
    rmmod recorded wakelog 2>/dev/null || rmmod wakelog 2>/dev/null || true
    echo '=_' >$CONTROL
    insmod /wakelog.ko "$@"
    insmod /recorded.ko
    dmesg -c >/dev/null
}

# messages TARGET [OPTION...]: leaves the records' messages in `out`.
messages() {
    wakelog show --format '{msg}' "$@" | grep -v '^-- ' >out
}

log_is_empty() {
    [ -z "$(dmesg)" ] || { dmesg && false; }
}

check_without_module() {
    exits 2 wakelog set kernel 'file tcp.c +r'
    has 'modprobe wakelog'
    exits 0 wakelog why kernel 'func do_one_initcall; module main'
    has 'modprobe wakelog'
    exits 125 wakelog record kernel -o none.wakez
    has 'modprobe wakelog'
    exits 1 wakelog show kernel:previous
    if insmod /wakelog.ko address=64M size=16M; then false; fi
    dmesg | grep 'not reserved'
}

check_defaults() {
    reload
    act levels 1
    [ "$(dmesg | cut -d' ' -f2- | grep -c -e 'an error 1')" = 1 ]
    [ "$(dmesg | wc -l)" = 1 ]
    exits 0 wakelog set kernel 'module recorded func levels +r'
    act levels 2
    rmmod recorded
    exits 0 wakelog show kernel --match 'module recorded'
    [ "$(grep -c 'an error 1' out)" = 1 ]
    lacks 'a trace 1'
    in_order ' error recorded .*driver.c:[0-9]* levels: an error 1' 'an info 1' '\[' 'a trace 2' \
        'dump (17 bytes)' '|seventeen bytes.|' '\]'
}

check_formats() {
    reload
    wakelog set kernel 'file formats.c +p'
    act formats 7
    dmesg | sed -n 's/^[^]]*] recorded: //p' >printed
    messages $TRACE --match 'file formats.c'
    [ "$(wc -l <out)" = 77 ]
    diff printed out
    has '^192.168.1.2 '
    lacks '^hashed \([0-9a-f]*\) raw \1'
}

real_work() {
    insmod /extra/dummy.ko
    insmod /extra/loop.ko
    ip link set lo up
    dd if=/dev/zero of=disk bs=1k count=1 seek=4096
    mke2fs -F disk
    mkdir -p mnt
    for _ in 1 2 3; do
        mount -t ext4 -o loop disk mnt
        cp /main mnt
        umount -d mnt
        ip link set dummy0 up
        ip link set dummy0 down
        ping -c 1 127.0.0.1
    done
    rmmod dummy loop
    rm disk
}

# The kernel's own sites, all at once.
check_stock_text() {
    reload
    wakelog set kernel '+rp; module recorded -rp' 2>note
    has 'neither r nor a limit' note
    wakelog list kernel | grep -v ' =[a-z]*r' | cut -d' ' -f1 | sed 's/\(.*\):/file \1 line /; s/$/ -p/' >quiet
    wakelog set kernel @quiet
    dmesg -c >/dev/null
    since=$(wakelog show $TRACE --format '{msg}' | wc -l)
    real_work >/dev/null 2>&1
    wakelog set kernel -rp
    dmesg -r -s 8000000 | sed -n 's/^<7>\[[^]]*] //p' | grep -v '^wakelog: wall' |
        sed "s/$(printf '\033')/\\\\x1b/g; s/$(printf '\t')/\\\\t/g" | sort >printed
    wakelog show $TRACE --format '{msg}' | tail -n "+$((since + 1))" | grep -v '^-- ' | sort >recorded
    echo "compared $(wc -l <printed) lines" >&5
    [ "$(wc -l <printed)" -gt 2000 ]
    diff -U 0 printed recorded
    # What is in both the log and the trace shows once.
    messages kernel --grep "^kobject: 'dummy0' "
    [ "$(wc -l <out)" = "$(grep -c "^kobject: 'dummy0' " printed)" ]
}

check_stock_is_silent() {
    reload
    exits 0 wakelog set kernel +r
    real_work >/dev/null 2>&1
    act plain 2
    exits 0 wakelog set kernel --reset
    dmesg -r >out
    lacks '^<7>'
    messages kernel
    has "^kobject: 'dummy0' "
    has '^plain 1$'
}

check_refusals() {
    reload
    insmod /demo.ko
    exits 2 wakelog set kernel 'module demo +r'
    has 'without -DWAKE_KERNEL_RECORD'
    exits 2 wakelog set kernel 'module recorded format bypass +r'
    has 'prints by itself'
    exits 2 wakelog set kernel 'module recorded if arg1==1 +r'
    exits 2 wakelog set kernel --size 64M
    exits 0 wakelog why kernel 'module recorded format plain'
    has 'wakelog set kernel .*+r'
    rmmod demo
    exits 1 as_nobody "cat $TRACE"
    exits 2 as_nobody "wakelog set kernel 'module recorded +r'"
    has 'only root'
}

check_terms() {
    reload
    wakelog set kernel 'module recorded format plain +r' --limit 3/60s
    act plain 10
    exits 0 wakelog show kernel --match 'module recorded'
    [ "$(grep -c ': plain ' out)" = 3 ]
    has ' 7 '
    exits 0 wakelog why kernel 'module recorded format plain'
    has "set kernel .*+r'"
    exits 1 wakelog set kernel 'module ib_core +r'
    in_order 'ib_core is not loaded' "set kernel .*--pending"
    wakelog set kernel 'module recorded format plain +p' --for 1s
    eventually '[recorded]plain =_ "plain' $CONTROL
    wakelog set kernel 'module ib_core +p' --pending
    insmod /extra/ib_core.ko
    has '\[ib_core\].* =p ' $CONTROL
    wakelog set kernel --reset
    lacks '\[ib_core\].* =p ' $CONTROL
    rmmod ib_core
    # A site that printed before the module came is as at its start.
    rmmod recorded wakelog
    echo 'module kobject +p' >$CONTROL
    insmod /wakelog.ko
    exits 0 wakelog set kernel --reset --dry-run
    has ' 0 sites'
}

check_control_file() {
    reload
    wakelog set kernel 'module recorded format plain +rp'
    echo 'module recorded format plain -p' >$CONTROL
    exits 0 wakelog list kernel --match 'module recorded format plain'
    has ' =r '
    act plain 1
    log_is_empty
    wakelog set kernel 'module recorded format plain +p'
    has 'recorded.* =p "plain' $CONTROL
    wakelog logset recorded trace:1
    has 'recorded.* =p "a trace' $CONTROL
    messages $TRACE
    has '^plain 0$'
}

check_rounds() {
    reload
    rounds
    messages kernel rounds --grep '^round'
    seq 0 999 | awk '{ print "round " $1 " before\nround " $1 " driver\nround " $1 " after" }' >wanted
    diff wanted out
}

# Each call is a whole record, and none is printed.
check_flood() {
    reload
    wakelog set kernel 'file flood.c +r'
    act flood 700 &
    echo 0 >/sys/devices/system/cpu/cpu1/online
    echo 1 >/sys/devices/system/cpu/cpu1/online
    wait
    calls=$(dmesg | sed -n 's/.*flood: \([0-9]*\) calls/\1/p')
    messages $TRACE --match 'file flood.c'
    for context in task softirq irq nmi; do has "^flood $context "; done
    [ "$(awk '$4 == $3 * 3 && !seen[$3]++' out | wc -l)" = "$calls" ]
}

check_nested() {
    reload
    wakelog set kernel 'module recorded func on_probe +r'
    act nested 3
    log_is_empty
    wakelog set kernel 'module recorded func on_probe +ptmfl'
    act nested 2
    wakelog set kernel 'module recorded func on_probe =p'
    act nested 1
    [ "$(dmesg | grep -c 'inside a kprobe')" = 3 ]
    messages kernel --grep 'inside a kprobe'
    [ "$(wc -l <out)" = 6 ]
}

check_top() {
    reload
    mkdir /dev/pts
    mount -t devpts devpts /dev/pts
    mkfifo keys
    TERM=vt100 script -qefc "stty rows 24 cols 200; wakelog top kernel --match 'module recorded func plain'" \
        screen <keys >/dev/null &
    exec 7>keys
    eventually 'kernel running' screen
    printf gr >&7
    eventually 'set: file' screen
    act plain 3
    eventually 'plain: plain 2' screen
    printf Gr >&7
    eventually 'prints by itself' screen
    printf q >&7
    wait $!
}

check_wrap() {
    reload size=4M
    act levels 1
    act burst 200000
    exits 0 wakelog show $TRACE -n 1
    has 'burst 199999$'
    exits 0 wakelog show $TRACE --match 'level error'
    has 'an error 1'
    kept=$(wakelog stats $TRACE --json --match 'format burst' | sed -n 's/.*"count": *\([0-9]*\).*/\1/p')
    lost=$(wakelog show $TRACE --json --match 'level error' |
        sed -n '/"lost"/ s/.*"count": *\([0-9]*\).*/\1/p' | awk '{ sum += $1 } END { print sum }')
    [ "$lost" -gt 0 ]
    [ $((kept + lost)) = 200000 ]
}

# The recorder ends when the module goes.
check_record() {
    reload
    wakelog record kernel -o kernel.wakez &
    until [ -f kernel.wakez ]; do usleep 100000; done
    act formats 7
    act burst 5000
    messages $TRACE --match 'module recorded'
    mv out wanted
    # The target `kernel` has the log too, with what earlier checks printed.
    since=$(wakelog show $TRACE --match 'module recorded' | sed -n '/^[0-9]/ { s/ .*//p; q }')
    wakelog save kernel -o saved.wakez
    messages saved.wakez --match 'module recorded' --since "$since"
    diff wanted out
    exits 0 wakelog export kernel --to perfetto
    has 'burst 4999'
    rmmod recorded wakelog
    wait $!
    exits 0 wakelog show kernel.wakez -n 1
    has 'wakelog.ko was unloaded'
    messages kernel.wakez --match 'module recorded' --since "$since"
    diff wanted out
}

# Whatever root writes into the trace, the module goes on, and unloads.
check_scribbled_trace() {
    reload size=4M
    wakelog set kernel 'module recorded +r' --limit 1000/s
    for seed in 1 2 3; do
        scribble $TRACE $seed
        act levels 1
        act plain 100
        insmod /extra/ib_core.ko
        rmmod ib_core
    done
}

check_no_warnings() {
    rmmod recorded wakelog
    [ $(($(cat /proc/sys/kernel/tainted) & 0x280)) = 0 ]
}

after_previous() {
    # A size that cannot hold that trace must not destroy it.
    rmmod wakelog
    if insmod /wakelog.ko address=256M size=8M; then false; fi
    dmesg | grep 'load with size=16M'
    # shellcheck disable=SC2086 # two parameters
    reload $RESERVED
    exits 0 wakelog show kernel:previous -n 3
    in_order 'burst 99$' 'last words 42$' 'kernel panic: on request' 'the kernel stopped'
    # Unloading puts that trace back, which must not happen under a reader.
    rmmod recorded
    if rmmod wakelog <$TRACE; then false; fi
    rmmod wakelog
}

cd /tmp || exit
export WAKELOG_DIR=/tmp/traces
echo 'nobody:x:65534:65534::/:/bin/sh' >/etc/passwd
# shellcheck disable=SC2086 # two parameters
insmod /wakelog.ko $RESERVED
if [ -f /proc/wakelog/previous ]; then
    run_checks after_
    exit
fi
rmmod wakelog
run_checks check_
# shellcheck disable=SC2086 # two parameters
reload $RESERVED
act burst 100
sleep 1 # for the output to leave
act crash 42
