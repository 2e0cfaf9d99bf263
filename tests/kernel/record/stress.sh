# shellcheck shell=sh
# Runs in a guest of tests/kernel/long-run. Never run it elsewhere: it loads modules.
[ -f /recorded.ko ] && [ -f /init ] || exit 1
set -e
cd /tmp
# shellcheck source=../helpers.sh
. /helpers.sh

until_done() {
    while [ ! -e finished ]; do "$@" >/dev/null 2>&1 || true; done &
}

network() {
    insmod /extra/dummy.ko
    ip link set dummy0 up
    ping -c 1 127.0.0.1
    rmmod dummy
}

hotplug() {
    echo 0 >/sys/devices/system/cpu/cpu3/online
    echo 1 >/sys/devices/system/cpu/cpu3/online
}

ip link set lo up
for module in crc32c_generic libcrc32c xor raid6_pq zstd_compress btrfs; do
    [ ! -f /extra/$module.ko ] || insmod /extra/$module.ko
done
insmod /wakelog.ko
wakelog set kernel 'module btrfs +r' --dry-run >/dev/null
rmmod wakelog

until_done network
until_done hotplug
for round in $(seq 8); do
    insmod /wakelog.ko size=4M
    insmod /recorded.ko
    wakelog set kernel 'module recorded +r; module kobject +r; file fs/kernfs/* +r' >/dev/null 2>&1
    wakelog record kernel -o "$round.wakez" 2>/dev/null &
    recorder=$!
    until [ -f "$round.wakez" ]; do usleep 100000; done
    echo 300 >/sys/module/recorded/parameters/flood
    rmmod recorded wakelog
    wait $recorder
    wakelog show "$round.wakez" --format '{msg}' >out
    grep -q '^flood ' out
    awk '/^flood / && $4 != $3 * 3 { exit 1 }' out
    echo "round $round: $(wc -l <out) records"
done
touch finished
wait
stayed_quiet '\(kobject\|kernfs\|flood\)'
