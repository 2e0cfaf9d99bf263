# shellcheck shell=sh
# What `run` does in the guest.
set -e
export WAKELOG_DIR=/tmp/traces

step() {
    printf '\n$ %s\n' "$1"
    eval "$1"
}

step "insmod demo.ko"
step "wakelog list kernel --match 'module demo'"
step "sender quiet"
step "wakelog set kernel 'file driver.c line 21 +p'"
step "sender 'one line'"
step "wakelog logset demo 'debug:all trace:1234'"
step "sender everything"
step "wakelog show kernel \$WAKELOG_DIR/*.wake --match 'module demo'"
