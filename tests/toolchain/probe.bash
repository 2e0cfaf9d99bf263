# shellcheck shell=bash
# Builds the probe in the current folder and checks it. The test sets COMPILER, and may set LIBRARY
# (how to link wakelog) and RUNNER (what runs the probe).
LIBRARY=(-L"$BUILD" "-Wl,-rpath,$BUILD" -lwakelog)
RUNNER=()

# compile_source OUTPUT ARGUMENT...
compile_source() {
    local language=c
    [[ $COMPILER != *++ ]] || language=c++
    "$COMPILER" -x "$language" -std="${language}11" -D_GNU_SOURCE -Wall -Wextra -Wpedantic \
        -Wshadow -Werror -I"$ROOT/include" -c -o "$@"
}

# compile_probe FLAG...: the flags hold for the links that follow too.
compile_probe() {
    local sources=$ROOT/tests/toolchain name
    FLAGS=("$@")
    compile_source probe.o "$@" "$sources/probe.c"
    compile_source archive.o "$@" "$sources/part.c"
    for name in first second; do
        compile_source "$name.o" "$@" -fPIC -DPART="in_${name}_library" "$sources/part.c"
    done
    compile_source empty.o "$@" -fPIC -include wakelog.h /dev/null
    rm -f libarchive.a
    ar rcs libarchive.a archive.o
}

link_probe() {
    local parts=(first.o second.o empty.o) name
    if [[ " $* " != *" -static"* ]]; then
        parts=("-Wl,--no-as-needed" ./first.so ./second.so ./empty.so)
        for name in first second empty; do
            "$COMPILER" "${FLAGS[@]}" "${@/-no-pie/-fPIC}" -fPIC -shared -o "$name.so" "$name.o" \
                -Wl,-z,text,--fatal-warnings
        done
    fi
    "$COMPILER" "${FLAGS[@]}" "$@" -pthread -o probe probe.o libarchive.a "${parts[@]}" \
        "${LIBRARY[@]}" -Wl,--fatal-warnings
}

listed_sites() {
    wakelog list "$@" | sed -En 's|^[^#]*/([a-z]+\.[ch]):[0-9]+ [^"]*"(.*)".*|\1 \2|p' | LC_ALL=C sort
}

expected_sites() {
    echo 'common.h inline %d'
    [[ $COMPILER != *++ ]] || printf 'common.h %s %%d\n' lambda method template
    printf 'part.c %%s %%d\n%.0s' 1 2 3
    echo 'probe.c []'
    printf 'probe.c step %%d %%s %%.2f %%llx\n%.0s' 1 2 3 4 5
}

expected_from_header() {
    echo 'inline 2'
    [[ $COMPILER != *++ ]] || printf '%s 2\n' method template template lambda
}

expected_from_main() {
    local part
    printf 'in_%s 1\n' archive first_library second_library
    echo '['
    expected_from_header
    for part in archive first_library second_library; do
        echo "in_$part 2"
        expected_from_header
    done
    echo ']'
}

expected_from_threads() {
    awk 'BEGIN { for (i = 0; i < 1200; i++) {
        step = int(i / 4)
        printf "step %d %s %.2f 8000000000000000\n", step, step % 2 ? "ODD" : "EVEN", step / 4 } }'
}

# check_probe LINK_FLAG...: links and runs it. One rule from outside must switch every copy.
check_probe() {
    echo "$COMPILER ${FLAGS[*]} $*"
    link_probe "$@"
    rm -rf "$WAKELOG_DIR"
    # shellcheck disable=SC2016
    "${RUNNER[@]}" ./probe sh -c 'wakelog set "$WAKELOG_DIR"/*.wake "file common.h +r; format [] +r"' \
        >/dev/null 2>errors
    diff /dev/null errors
    listed_sites | diff <(expected_sites) -
    listed_sites ./probe | uniq | diff <(expected_sites | uniq) -
    wakelog show --bare >shown
    grep -v ^step shown | diff <(expected_from_main) -
    grep ^step shown | sort -k2n | diff <(expected_from_threads) -
}

suite_records() {
    rm -rf "$WAKELOG_DIR"
    "$@" 2>/dev/null
    # No lines: of a statement that spans several, gcc gives the first and clang the last.
    wakelog show --json | jq -c 'select(.func) | [.kind, .level, .detail, .module, .args, .msg]'
}

# check_suite FLAG...: the macro suite must record what macros.bats has checked under gcc.
check_suite() {
    local header=$ROOT/tests/header reference=gcc
    [[ $COMPILER != *++ ]] || reference=g++
    if [ ! -e "$BATS_FILE_TMPDIR/$reference.records" ]; then
        CC=$reference compile reference "$header"/{macros,second}.c
        suite_records ./reference >"$BATS_FILE_TMPDIR/$reference.records"
    fi
    compile_source macros.o "$@" "$header/macros.c"
    compile_source macros2.o "$@" "$header/second.c"
    "$COMPILER" "$@" -o suite macros.o macros2.o "${LIBRARY[@]}"
    suite_records "${RUNNER[@]}" ./suite | diff "$BATS_FILE_TMPDIR/$reference.records" -
}
