# shellcheck shell=sh
# Runs in a guest of tests/kernel/long-run. Never run it elsewhere: it loads modules.
[ -f /recorded.ko ] && [ -f /init ] || exit 1
set -e
cd /tmp

seconds() {
    cut -d. -f1 /proc/uptime
}

insmod /wakelog.ko size=128M
insmod /recorded.ko
dmesg -c >/dev/null
while [ ! -e finished ]; do
    echo 0 >/sys/devices/system/cpu/cpu3/online
    echo 1 >/sys/devices/system/cpu/cpu3/online
done &

start=$(seconds)
wakelog set kernel +r 2>/dev/null
echo "+r on every site took $(($(seconds) - start)) s"
for _ in 1 2 3 4 5; do
    echo 2000 >/sys/module/recorded/parameters/flood
done
touch finished
wait

calls=$(dmesg | awk '/flood: [0-9]* calls/ { sum += $(NF - 1) } END { print sum }')
printed=$(dmesg -r | grep -c '^<7>' || true)
wakelog show /proc/wakelog/trace --match 'file flood.c' --format '{msg}' |
    awk '/^flood / && $4 == $3 * 3 { whole++; of[$2]++ }
         END { print whole, "task", of["task"], "softirq", of["softirq"], "irq", of["irq"], "nmi", of["nmi"] }' >counts
echo "calls: $calls; whole records: $(cat counts); debug lines in the log: $printed"
[ "$(cut -d' ' -f1 counts)" = "$calls" ] && [ "$printed" = 0 ]
