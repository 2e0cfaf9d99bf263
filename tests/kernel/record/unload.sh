# shellcheck shell=sh
# Runs in a guest of tests/kernel/long-run. Never run it elsewhere: it loads modules.
[ -f /flooder.ko ] && [ -f /init ] || exit 1
set -e
cd /tmp
# shellcheck source=../helpers.sh
. /helpers.sh

has_every_context() {
    wakelog show /proc/wakelog/trace --match 'module flooder' --bare >out || exit 1
    for context in task softirq irq nmi; do grep -q "^flood $context " out || return; done
}

insmod /flooder.ko
while [ ! -e finished ]; do echo 3000 >/sys/module/flooder/parameters/flood; done &
for round in $(seq 8); do
    insmod /wakelog.ko size=4M
    wakelog set kernel 'module flooder +r' >/dev/null
    until has_every_context; do usleep 100000; done
    rmmod wakelog
    awk '/^flood / && $4 != $3 * 3 { exit 1 }' out
    echo "round $round: $(wc -l <out) records"
done
touch finished
wait
stayed_quiet flood
