#!/usr/bin/env bats
# scripts/check-layers, on a small sound tree in which each test plants one kind of fault.
load helpers

# add FILE LINE...
add() {
    mkdir -p "$(dirname "$1")"
    printf '%s\n' "${@:2}" >>"$1"
}

setup() {
    setup_sandbox
    add include/wakelog.h '#ifdef __linux__' '#endif'
    add lib/arch/x86_64.h 'struct registers { long pc; };' '__asm__("nop");'
    add lib/arch/arm64.h 'struct registers { long pc; };'
    add lib/os/linux/lock.h '#include <unistd.h>' 'struct lock { int word; };'
    add lib/os/windows/lock.h 'struct lock { void *handle; };'
    add lib/base/hash.h '#ifndef WAKE_HASH_H' '#include <stdint.h>' 'struct hash { int h; };' '#endif'
    add lib/base/hash.c '#include "hash.h"' '/* asm, struct hash {' '#include <unistd.h> */' \
        'struct hash make(struct hash *h) { puts("asm"); }'
    add lib/runtime/write/emit.h '#include <wakelog.h>' '#include "lib/base/hash.h"'
    add tool/commands/show/show.h '#include <unistd.h>' '#include "lib/base/hash.h"'
}

# finds TEXT: it is in the only fault.
finds() {
    run -1 "$ROOT/scripts/check-layers" .
    [ "${#lines[@]}" = 1 ]
    [[ $output == *"$1"* ]]
}

@test "a sound tree passes" {
    run -0 "$ROOT/scripts/check-layers" .
    [ -z "$output" ]
}

@test "an include that points down the table" {
    add lib/rules/rules.h ''
    add lib/base/list.c '' '#include "../rules/rules.h"'
    finds 'lib/base/list.c:2: includes ../rules/rules.h, which is in a lower row'
}

@test "a folder that the table lacks" {
    add lib/misc/a.c ''
    finds 'has no row'
}

@test "the command includes the runtime" {
    add tool/base/a.c '#include "lib/runtime/write/emit.h"'
    finds 'never uses the runtime'
}

@test "a command includes another" {
    add tool/commands/top/top.c '#include "tool/commands/show/show.h"'
    finds 'another command'
}

@test "a cycle of subfolders, through files that form none" {
    add lib/runtime/start/deep/start.h ''
    add lib/runtime/start/a.c '#include "lib/runtime/write/emit.h"'
    add lib/runtime/write/b.c '#include "lib/runtime/start/deep/start.h"'
    finds 'a cycle of folders'
}

@test "a cycle of files, through headers that form none" {
    add lib/base/list.h '#include "lib/base/hash.h"'
    add lib/base/hash.c '#include "lib/base/list.h"'
    finds 'a cycle of files'
}

@test "a system's header in portable code" {
    add lib/base/hash.c '#include <sys/mman.h>'
    finds 'not ISO C'
}

@test "a test for a CPU, a system or a libc in portable code" {
    for name in __x86_64__ _WIN32 __GLIBC__ MADV_REMOVE; do
        rm -f lib/base/a.c
        add lib/base/a.c '#if WAKE_A' "#elif WAKE_B && \\" "defined($name)" '#endif'
        finds "tests $name"
    done
}

@test "a test for a system in the command, outside that system's folder" {
    add tool/base/windows/a.c '#ifdef _WIN32' '#endif'
    add tool/base/a.c '#ifdef _WIN32' '#endif'
    finds 'tool/base/a.c:1: tests _WIN32'
}

@test "the command's portable code includes a header of one system" {
    add tool/system/windows/a.h ''
    add tool/commands/show/windows/a.c '#include "tool/system/windows/a.h"'
    add tool/commands/show/a.c '#include "tool/system/windows/a.h"'
    finds 'show/a.c:1: includes tool/system/windows/a.h, which is for windows alone'
}

@test "assembly in portable code" {
    add lib/base/hash.c '__asm__ volatile("nop");'
    finds 'inline assembly'
}

@test "a tag with two meanings" {
    add tool/base/a.c 'union __attribute__((packed)) hash' '{ int a; };'
    finds 'defines the tag hash'
}

@test "a tag twice for one system" {
    rm -r lib/os/windows
    add lib/os/linux/a.c 'enum lock { OPEN };'
    finds 'defines the tag lock'
}

@test "a folder named target" {
    mkdir -p tests/target build/target
    finds tests/target
}
