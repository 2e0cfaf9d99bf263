# shellcheck shell=sh
# Runs in a guest of tests/kernel/long-run, with 16 CPUs. Never run it elsewhere: it loads modules.
[ -f /recorded.ko ] && [ -f /init ] || exit 1
set -e
cd /tmp
# shellcheck source=../helpers.sh
. /helpers.sh

# refused CAUSE PARAMETER...
refused() {
    cause=$1
    shift
    dmesg -c >/dev/null
    if insmod /wakelog.ko "$@" 2>/dev/null; then false; fi
    dmesg >out
    has "$cause"
    echo "refused: $*"
}

refused 'from 4M to 1G' size=1M
refused 'address needs size' address=256M
refused 'too small for 16 CPUs; 8M is enough' size=4M
insmod /wakelog.ko size=8M
rmmod wakelog

# ramoops claims its memory only where the kernel has no pages, so this lies above the RAM.
insmod /extra/reed_solomon.ko
insmod /extra/ramoops.ko mem_address=0x30000000 mem_size=0x100000
refused 'are in use' address=768M size=16M
rmmod ramoops
insmod /wakelog.ko address=256M size=16M
has '10000000-10ffffff : wakelog' /proc/iomem
rmmod wakelog
lacks wakelog /proc/iomem
