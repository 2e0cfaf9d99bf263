# shellcheck shell=sh
# Runs in a guest of tests/kernel/long-run, whose clock counts instructions.
set -e
insmod /wakelog.ko
insmod /recorded.ko
mount -t tracefs tracefs /sys/kernel/tracing
echo 1 >/sys/kernel/tracing/events/recorded/three/enable
wakelog set kernel 'module recorded format measured +r' >/dev/null
echo 20000 >/sys/module/recorded/parameters/measure
echo "Linux $(uname -r), clock $(cat /sys/devices/system/clocksource/clocksource0/current_clocksource)"
dmesg | sed -n 's/.*instructions: //p'
wakelog stats /proc/wakelog/trace --match 'func measure'
[ "$(dmesg | sed -n 's/.*instructions: \([0-9]*\) WAKE_DEBUG/\1/p')" -le 200 ]
[ "$(wakelog show /proc/wakelog/trace --match 'func measure' | grep -c ' measure: ')" = 40000 ]
