#!/usr/bin/env bats
# Stacks are right for the builds that people ship, wherever their debug files are.
load helpers
load crasher

setup_file() { build_crasher; }

# The frames of ./core down to main, as "FUNCTION FILE:LINE". The compilers spell templates apart.
plain_frames() { sed -E 's/retry<.* /retry /; s/.*operator\(\)/lambda/; s, [^ ]*/, ,; /^main /q'; }

our_frames() {
    wakelog postmortem --json "$@" ./core |
        jq -r '.threads[0].frames[] | "\(.function) \(.file):\(.line)"' | plain_frames
}

gdb_frames() {
    cat >frames.py <<'EOF'
frame = gdb.newest_frame()
while frame:
    place = frame.find_sal()
    name = frame.name()
    name = name[: name.rindex("(")] if name.endswith((")", ") const")) and not name.endswith("operator()") else name
    print("frame", name, f"{place.symtab.filename}:{place.line}")
    frame = frame.older()
EOF
    DEBUGINFOD_URLS='' gdb -nx -batch -x frames.py app core 2>/dev/null | sed -n 's/^frame //p' | plain_frames
}

# build_frames COMPILER FLAG...
build_frames() {
    "$@" -g -o app "$ROOT"/tests/programs/frames{,_part}.cc
}

agrees_with_gdb() {
    dump "$PWD/app"
    our_frames >ours
    gdb_frames >theirs
    (($(wc -l <ours) >= 8))
    # gdb names a function by its bare name where it has no symbol.
    diff <(sed 's/.*:://' theirs) <(sed 's/.*:://' ours)
    grep -q '^net::handle ' ours
    grep -q '^net::poke ' ours
    grep -q '^(anonymous namespace)::serve ' ours
}

@test "gcc's frames and lines are gdb's" {
    for flags in -O0 -O2 "-O2 -flto" "-O2 -gsplit-dwarf" "-O2 -gdwarf-4 -gsplit-dwarf" "-Os -gz -no-pie"; do
        echo "$flags"
        read -ra words <<<"$flags"
        build_frames g++ "${words[@]}"
        agrees_with_gdb
    done
    wakelog postmortem ./core | grep -q 'net::jump at .* (tail call)'
}

@test "so are clang's" {
    need clang++ ld.lld
    for flags in -O2 "-O2 -flto -fuse-ld=lld" "-O2 -gsplit-dwarf -gz"; do
        echo "$flags"
        read -ra words <<<"$flags"
        build_frames clang++ "${words[@]}"
        agrees_with_gdb
    done
}

@test "so are those after dwz, also when its shared file has moved" {
    need dwz
    build_frames g++ -O2
    cp app twin
    dwz -m "$PWD/shared.debug" app twin
    agrees_with_gdb
    mkdir symbols
    mv shared.debug symbols
    our_frames --binary symbols | diff - ours
    wakelog postmortem ./core | grep -q "shared.debug is gone"
}

# split_files_may_move COMPILER PACKER FLAG...
split_files_may_move() {
    rm -rf symbols ./*.dw[op]
    build_frames "$1" -O2 -gsplit-dwarf "${@:3}"
    agrees_with_gdb
    "$2" -e app -o packed
    mkdir -p symbols/below
    mv ./*.dwo symbols/below
    our_frames --binary symbols | diff - ours
    mv packed app.dwp
    our_frames | diff - ours
    rm -r symbols/below
    mv app.dwp symbols/other.dwp
    our_frames --binary symbols | diff - ours
    our_frames --binary symbols/other.dwp | diff - ours
    truncate -s 2000 symbols/other.dwp
    wakelog postmortem --binary symbols ./core | grep -q 'dwo is gone'
}

@test "split DWARF is found in a folder, and in a package" {
    need dwp
    split_files_may_move g++ dwp -gdwarf-4
    need clang++ llvm-dwp
    split_files_may_move clang++ llvm-dwp -gdwarf-5
}

@test "C++ names are demangled with no debug information, and a missing .dwo is named" {
    build_frames g++ -O2 -gsplit-dwarf
    dump "$PWD/app"
    rm ./*.dwo
    wakelog postmortem ./core | grep -q 'dwo is gone'
    strip -g app
    run -0 wakelog postmortem ./core
    [[ $output == *" net::handle (app+0x"*" net::Port::open"* && $output != *_ZN* ]]
}

# Leaves a crash of the stripped ./app, its debug file in symbols/, and its build id in ID.
crash_stripped() {
    mkdir symbols
    objcopy --only-keep-debug "$CRASHER" symbols/app.debug
    objcopy --strip-all --add-gnu-debuglink=symbols/app.debug "$CRASHER" app
    ID=$(readelf -n app | awk '/Build ID/ { print $3 }')
    ulimit -Sc 0
    run -139 ./app catch fault
}

has_names() { [[ $(wakelog postmortem "$@") == *" fault at "*" main at "* ]]; }

@test "--binary finds a debug file by itself, in a folder, and under another root" {
    crash_stripped
    run -1 has_names
    has_names --binary symbols/app.debug
    for place in "a/any-name" "b/x/y/z" "c/usr/lib/debug/.build-id/${ID:0:2}/${ID:2}.debug" \
        "d/usr/lib/debug/$PWD/app.debug" "e/$PWD/.debug/app.debug"; do
        install -D symbols/app.debug "$place"
        has_names --binary "${place%%/*}"
    done
    rm app
    run -0 wakelog postmortem --binary symbols
    [[ $output == *"not its unwind tables"*" fault at "* && $output != *--binary* ]]
}

@test "a damaged debug file is named, and the frames stay" {
    crash_stripped
    head -c 9000 symbols/app.debug >app.debug
    run -0 wakelog postmortem
    [[ $output == *"app.debug is damaged"*"#1 "*"(app+0x"* ]]

    head -c 4096 /dev/zero | tr '\0' '\376' >junk
    for section in info abbrev line; do
        objcopy --update-section ".debug_$section=junk" symbols/app.debug app.debug
        run -0 wakelog postmortem
        [[ $output == *"is damaged"*" fault "*" main "* ]]
    done
}

@test "a server is asked only under --debuginfod" {
    ldconfig -p | grep -q libdebuginfod || skip "libdebuginfod is not installed"
    crash_stripped
    install -D symbols/app.debug "served/buildid/$ID/debuginfo"
    mv app "served/buildid/$ID/executable"
    start python3 -u -m http.server --bind 127.0.0.1 --directory served 0 >port 2>requests
    eventually grep -q port port
    unset DEBUGINFOD_URLS
    run -2 wakelog postmortem --debuginfod
    DEBUGINFOD_URLS=http://127.0.0.1:$(grep -oP 'port \K\d+' port)
    export DEBUGINFOD_URLS DEBUGINFOD_CACHE_PATH=$PWD/cache no_proxy=127.0.0.1
    run -1 has_names
    [ ! -s requests ]
    has_names --debuginfod
}

@test "a program that the loader started has its names, in a trace and in a core" {
    dump "$(readelf -l "$CRASHER" | sed -n 's/.*interpreter: \(.*\)]/\1/p')" "$CRASHER" catch fault
    for target in "$WAKELOG_DIR"/*.wake ./core; do
        run -0 wakelog postmortem "$target"
        [[ $output == *"executable  $CRASHER"*" fault at "*" main at "* ]]
    done
}

@test "a core's list of files may be unsorted or absent" {
    dump "$CRASHER" idlers fault
    wakelog postmortem ./core | grep '^  #' >whole
    python3 - <<'EOF'
import struct
core = bytearray(open("core", "rb").read())
at = core.index(b"ELIFCORE\0")
size, body = struct.unpack_from("<I", core, at - 4)[0], at + 12
count = struct.unpack_from("<Q", core, body)[0]
table = body + 16
ranges = [core[table + 24 * i : table + 24 * i + 24] for i in range(count)]
names = core[table + 24 * count : body + size].split(b"\0")[:count]
core[table : body + size] = b"".join(ranges[::-1]) + b"\0".join(names[::-1]) + b"\0"
open("unsorted", "wb").write(core)
core[at : at + 4] = b"NONE"
open("absent", "wb").write(core)
EOF
    for core in unsorted absent; do
        wakelog postmortem "./$core" | grep '^  #' | diff - whole
    done
}

@test "signed return addresses do not cut a stack on arm64" {
    command -v aarch64-linux-gnu-gcc >/dev/null && command -v qemu-aarch64 >/dev/null ||
        skip "needs a cross compiler and qemu-user"
    ulimit -Sc 0
    build_crasher_from_sources aarch64-linux-gnu-gcc app -static -mbranch-protection=pac-ret+leaf
    run -139 qemu-aarch64 -cpu max ./app catch thread fault
    run -0 wakelog postmortem
    [[ $output == *" fault at "*" take_steps at "*" go_on at "*" x30 "* ]]
}
