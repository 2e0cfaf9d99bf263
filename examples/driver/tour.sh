# shellcheck shell=sh
# What `run` does in the guest, before the panic and after it.
set -e
export WAKELOG_DIR=/mnt/traces

step() {
    printf '\n$ %s\n' "$1"
    eval "$1"
}

add_persistent_disk() {
    for module in libnvdimm nd_btt nd_pmem nd_e820; do
        insmod $module.ko
    done
    until [ -b /dev/pmem0 ]; do usleep 100000; done
    mkdir /mnt
}

step "insmod wakelog.ko address=256M size=16M"

if [ -f /proc/wakelog/previous ]; then
    add_persistent_disk
    mount -t ext4 -o dax /dev/pmem0 /mnt
    step "wakelog show kernel:previous sender -n 8"
    exit
fi

step "wakelog set kernel 'module libnvdimm +r' --pending"
add_persistent_disk
mke2fs -b 4096 /dev/pmem0 >/dev/null
mount -t ext4 -o dax /dev/pmem0 /mnt
step "wakelog show kernel --match 'module libnvdimm' -n 3"
step "insmod demo.ko"
step "wakelog list kernel --match 'module demo'"
step "sender hello"
step "wakelog show kernel sender --match 'module demo'"
step "dmesg | grep -c -e demo: -e START: || true    # nothing was printed"
printf '\n$ sender boom    # the kernel panics, and the guest boots again\n'
sleep 1 # for these lines to leave
sender boom
