#!/usr/bin/env bats
# The toolchain matrix: one program with an archive, two libraries and a library with no sites.
# shellcheck disable=SC2034 # probe.bash reads COMPILER, LIBRARY and RUNNER
load helpers
load ../toolchain/probe

setup() {
    setup_sandbox
    [ -z "${WAKELOG_TEST_CFLAGS:-}" ] || skip "the matrix needs a library without sanitizers"
}

check_linkers() {
    local linker
    need "$COMPILER" ld.gold ld.lld
    compile_probe -O2 -ffunction-sections -fdata-sections
    for linker in bfd gold lld; do
        check_probe -fuse-ld="$linker" -Wl,--gc-sections -s
    done
    check_probe -fuse-ld=gold
    check_probe -fuse-ld=lld -Wl,--icf=all
    LIBRARY=("$BUILD/libwakelog.a")
    # Static links are slow, so each language tries one kind.
    if [[ $COMPILER == *++ ]]; then
        check_probe -static-pie -Wl,--gc-sections
    else
        check_probe -static -s
    fi
}

check_levels() {
    need "$COMPILER"
    compile_probe -O0 -g
    check_probe
    compile_probe -Os -fno-pie
    check_probe -no-pie
    check_suite -O0
}

check_gcc_lto() {
    compile_probe -O3 -flto
    check_probe
    need ld.gold
    check_probe -flto-partition=max -fuse-ld=gold
}

check_clang_lto() {
    need "$COMPILER" ld.lld ld.gold
    compile_probe -O3 -flto
    check_probe -fuse-ld=lld
    compile_probe -O2 -flto=thin
    check_probe -fuse-ld=lld
    check_probe -fuse-ld=gold
    check_suite -O2 -flto -fuse-ld=lld -Qunused-arguments
}

# check_sanitizer NAMES: a sanitized program on the ordinary library.
check_sanitizer() {
    need "$COMPILER"
    # ThreadSanitizer cannot start under the widest address randomisation.
    ! setarch -R true 2>/dev/null || RUNNER=(setarch -R)
    compile_probe -O1 -fsanitize="$1" -fno-sanitize-recover=all
    check_probe
}

# For another C library or processor, which needs its own build of wakelog.
check_foreign() {
    "$ROOT/scripts/amalgamate" library
    "$COMPILER" -O2 -fPIC -Wall -Wextra -Werror -c library/wakelog.c
    "$COMPILER" -shared -o libwakelog.so wakelog.o
    LIBRARY=(./libwakelog.so)
    compile_probe -O2 -ffunction-sections -fdata-sections
    check_probe -Wl,--gc-sections
    check_suite -O2
    LIBRARY=(wakelog.o)
    check_probe -static
    compile_probe -O0
    check_probe -static
}

@test "gcc: bfd, gold and lld, --gc-sections, stripped, static" { COMPILER=gcc check_linkers; }
@test "gcc: unoptimised, and small without PIE" { COMPILER=gcc check_levels; }
@test "gcc: link-time optimisation" { COMPILER=gcc check_gcc_lto; }

@test "g++: bfd, gold and lld, --gc-sections, stripped, static" { COMPILER=g++ check_linkers; }
@test "g++: unoptimised, and small without PIE" { COMPILER=g++ check_levels; }
@test "g++: link-time optimisation" { COMPILER=g++ check_gcc_lto; }

@test "clang: bfd, gold and lld, --gc-sections, stripped, static" { COMPILER=clang check_linkers; }
@test "clang: unoptimised, and small without PIE" { COMPILER=clang check_levels; }
@test "clang: link-time optimisation" { COMPILER=clang check_clang_lto; }

@test "clang++: bfd, gold and lld, --gc-sections, stripped, static" { COMPILER=clang++ check_linkers; }
@test "clang++: unoptimised, and small without PIE" { COMPILER=clang++ check_levels; }
@test "clang++: link-time optimisation" { COMPILER=clang++ check_clang_lto; }

@test "gcc: ASan and UBSan" { COMPILER=gcc check_sanitizer address,undefined; }
@test "g++: TSan" { COMPILER=g++ check_sanitizer thread; }
@test "clang++: ASan and UBSan" { COMPILER=clang++ check_sanitizer address,undefined; }
@test "clang: TSan" { COMPILER=clang check_sanitizer thread; }

@test "valgrind" {
    need valgrind
    COMPILER=gcc RUNNER=(valgrind --quiet --error-exitcode=1 --leak-check=full)
    compile_probe -O1 -g
    check_probe
}

@test "musl, shared and static" {
    need musl-gcc
    COMPILER=musl-gcc check_foreign
}

@test "arm64 under qemu-user, switched and read by this machine's command" {
    need aarch64-linux-gnu-gcc qemu-aarch64 clang ld.lld
    COMPILER=aarch64-linux-gnu-gcc RUNNER=(qemu-aarch64 -L /usr/aarch64-linux-gnu)
    check_foreign
    COMPILER=clang
    compile_probe --target=aarch64-linux-gnu -O2
    check_probe -fuse-ld=lld
}
