#!/usr/bin/env bats
# The header as the compiler sees it: warnings, errors, names, and the code that it leaves.
load helpers
load ../header/warnings

COMPILERS=(gcc g++)
if command -v clang++ >/dev/null; then
    COMPILERS+=(clang clang++)
fi
MODES=(-UWAKE_DISABLE -DWAKE_DISABLE -DWAKE_MAX_LEVEL=WAKE_LEVEL_WARN)
SHIELDED=(thread tags data
    cache no_cache on object format file func module class_name signature types line level
    detail class_bit kind options switches switches_end guard rows rows_end ns message length pid
    tid size)
SUITE=$ROOT/tests/header/macros.c

# build COMPILER ARGUMENT...: in that compiler's language, by default of 2011.
build() {
    local language=c
    [[ $1 != *++ ]] || language=c++
    echo "$*" >&2
    LC_ALL=C "$1" -x "$language" -std="${language}11" -I"$ROOT/include" "${@:2}"
}

# write_function LINE...: puts them in a function of snippet.c.
write_function() {
    printf '%s\n' '#include <wakelog.h>' 'enum { ONE = 1 };' 'WAKE_ENUM(table, ONE);' \
        'WAKE_CLASS(KIND, 1);' 'const char *text;' 'int costly(void);' \
        'void function(int number)' '{' "$@" '}' >snippet.c
}

@test "no warning under strict flags, in any build" {
    for compiler in "${COMPILERS[@]}"; do
        strict_flags "$compiler"
        build "$compiler" "${STRICT[@]}" -O2 -c "$SUITE"
        for mode in "${MODES[@]:1}" -DWAKE_MAX_LEVEL=0 -DWAKE_PASSIVE; do
            build "$compiler" "${STRICT[@]}" "$mode" -fsyntax-only "$SUITE"
        done
    done
}

@test "nor in any later standard" {
    for compiler in "${COMPILERS[@]}"; do
        strict_flags "$compiler"
        standards=(c17 c2x gnu17)
        [[ $compiler != *++ ]] || standards=(c++14 c++17 c++20 gnu++17)
        for standard in "${standards[@]}"; do
            build "$compiler" "${STRICT[@]}" -std="$standard" -fsyntax-only "$SUITE"
        done
    done
}

@test "it may be included inside extern \"C\", twice, and with no site" {
    printf '%s\n' '#ifdef __cplusplus' 'extern "C" {' '#endif' '#include "tables.h"' \
        '#include <wakelog.h>' '#ifdef __cplusplus' '}' '#endif' >wrapped.c
    for compiler in "${COMPILERS[@]}"; do
        strict_flags "$compiler"
        build "$compiler" "${STRICT[@]}" -I"$ROOT/tests/header" -c wrapped.c
    done
}

# Every word that the preprocessor leaves of a file, but those of the language and its headers.
words() {
    build g++ -E "$@" | awk '/^# [0-9]+ "/ { ours = $3 !~ /^"(\/usr\/(include|lib)\/|<)/; next } ours' |
        sed -E 's/"([^"\\]|\\.)*"//g' | grep -oE '\b[A-Za-z][A-Za-z0-9_]*' | sort -u |
        grep -vxEf "$ROOT/tests/header/keywords"
}

@test "every name in it has the prefix, or is shielded from the program's macros" {
    write_function 'WAKE_SCOPE();' 'WAKE_ENTER();' 'WAKE_AT(1, 1, KIND, "");' \
        'WAKE_LOG(number, "%s", WAKE_NAME(table, ONE));' 'WAKE_HEX(WAKE_ENABLED(1), "", text, 0);'
    own=(ONE costly function number text)
    own+=("${SHIELDED[@]}")
    for language in c c++; do
        for mode in "${MODES[@]}"; do
            words -x "$language" -w "$mode" snippet.c >found
            grep -qx wake_control found
            run -1 grep -vxE -e '(wake|WAKE|Wake).*' "${own[@]/#/-e}" found
        done
    done
}

@test "plain words may be macros or globals before it, and stay what they were" {
    common=("${SHIELDED[@]}" count size text name value next type unused packed NONE ERROR DEBUG)
    printf '#define %s 7\n' "${common[@]}" >macros.h
    printf 'extern int %s;\n' "${common[@]}" >globals.h
    printf '%s\n' '#include <wakelog.h>' 'WAKE_ENUM(table, 1);' 'int function(void) {' \
        'WAKE_SCOPE(); WAKE_AT(1, 1, NONE, "%s", WAKE_NAME(table, value));' \
        "WAKE_LOG(level, \"%d\", $(printf '%s + ' "${common[@]}") 0); return 0; }" >snippet.c
    for compiler in "${COMPILERS[@]}"; do
        for before in macros.h globals.h; do
            build "$compiler" -Wall -Wshadow -Werror -include "$before" -fsyntax-only snippet.c
        done
    done
}

@test "every macro and every symbol has the prefix" {
    printf '#include <std%s.h>\n' arg def int >standard.c
    echo '#include <wakelog.h>' >ours.c
    for compiler in gcc g++; do
        build "$compiler" -E -dM standard.c | sort >before
        build "$compiler" -E -dM ours.c | sort | comm -13 before - >added
        grep -q WAKE_INFO added
        run -1 grep -vE '^#define WAKE(LOG)?_' added
    done
    nm --defined-only --extern-only --format=just-symbols "$BUILD/libwakelog.a" >symbols
    grep -qx wake_vlog symbols
    run -1 grep -vE '^(wake_|__odr_asan|$)' symbols
}

@test "a wrong format is a warning in every build" {
    write_function 'WAKE_DEBUG("%s", number);' 'WAKE_TRACE("%d", 1LL);' 'WAKE_INFO("%lld", 1);' \
        'WAKE_LOG(number, "%d %d", 1);' 'WAKE_AT(5, 2, KIND, "%d", text);' \
        'WAKE_ERROR("%d", WAKE_NAME(table, 1));'
    for compiler in "${COMPILERS[@]}"; do
        for mode in "${MODES[@]}"; do
            run -0 build "$compiler" -Wall "$mode" -fsyntax-only snippet.c
            [ "$(grep -c 'warning: .*\[-Wformat' <<<"$output")" = 6 ]
        done
    done
}

@test "WAKE_NAME outside a site does not compile, and the error says why" {
    write_function 'text = WAKE_NAME(table, number);'
    for compiler in "${COMPILERS[@]}"; do
        for mode in "${MODES[@]:0:2}"; do
            run -1 build "$compiler" "$mode" -fsyntax-only snippet.c
            [[ $output == *wake_name_is_only_for_arguments_of_a_site* ]]
        done
    done
}

@test "nor does a format that is no literal, or a level, detail or class that cannot be" {
    write_function 'WAKE_AT(5, 9, KIND, "fine");' 'WAKE_CLASS(WIDE, 31);'
    build gcc -fsyntax-only snippet.c
    for wrong in 'WAKE_INFO(text)' 'WAKE_AT(6, 1, NONE, "")' 'WAKE_AT(1, 0, NONE, "")' \
        'WAKE_AT(1, 10, NONE, "")' 'WAKE_AT(1, 1, UNKNOWN, "")' 'WAKE_CLASS(WIDE, 32)' \
        'WAKE_AT(number, 1, NONE, "")'; do
        write_function "$wrong;"
        run -1 build gcc -c snippet.c
        run -1 build g++ -c snippet.c
    done
}

@test "removed sites leave no code and no strings, even unoptimised" {
    write_function 'WAKE_SCOPE();' 'WAKE_ENTER();' 'WAKE_DEBUG("secret %d", costly());' \
        'WAKE_LOG(WAKE_LEVEL_INFO, "secret %s", "secret too");' 'WAKE_AT(5, 2, KIND, "secret");' \
        'WAKE_HEX(WAKE_LEVEL_DEBUG, "secret", text, 1);' 'if (WAKE_ENABLED(WAKE_LEVEL_DEBUG))' \
        'costly();'
    for compiler in "${COMPILERS[@]}"; do
        build "$compiler" -c snippet.c
        grep -q secret snippet.o
        for mode in "${MODES[@]:1}"; do
            for level in -O0 -O2; do
                build "$compiler" "$mode" "$level" -c snippet.c
                run -1 grep -caE 'secret|costly|wake_emit|wake_open' snippet.o
            done
        done
    done
}

@test "with WAKE_DISABLE the suite links no library and makes no trace" {
    for compiler in "${COMPILERS[@]}"; do
        build "$compiler" -DWAKE_DISABLE -o suite "$SUITE" "$ROOT/tests/header/second.c"
        run -0 ./suite
        [ -z "$output" ]
        [ ! -e "$WAKELOG_DIR" ]
        run -1 grep -caE 'wake_(rows|sw|load)' suite
    done
}

@test "WAKE_MAX_LEVEL keeps the severe levels of a run-time level" {
    write_function 'WAKE_LOG(number, "at %d", number);'
    echo 'int main(void) { for (int i = 1; i <= 5; i++) function(i); }' >>snippet.c
    compile limited -DWAKE_MAX_LEVEL=WAKE_LEVEL_INFO snippet.c
    WAKELOG='=r' ./limited
    [ "$(wakelog show --bare | paste -sd ,)" = 'at 1,at 2,at 3' ]
    [ "$(wakelog list --json | jq -r .level | paste -sd ,)" = error,warn,info ]
}

@test "passive sites make no trace until WAKELOG or an active file asks for one" {
    write_function 'WAKE_INFO("recorded %d", number);' 'WAKE_ERROR("printed");'
    compile libpassive.so -shared -fPIC -DWAKE_PASSIVE snippet.c
    echo 'void function(int); int main(void) { function(7); }' >main.c
    compile plain main.c ./libpassive.so
    compile active -include wakelog.h main.c ./libpassive.so

    run -0 ./plain
    [[ $output == *': printed' ]]
    [ -z "$(find . -name '*.wake')" ]
    WAKELOG=warn ./plain
    ./active
    [ "$(wakelog show --bare name:plain name:active | grep -c 'recorded 7')" = 2 ]
}

@test "a site that is off is a compare and a branch" {
    [ "$(uname -m)" = x86_64 ] || skip "it reads x86-64 instructions"
    write_function 'WAKE_TRACE("%d %s", number, text);'
    for compiler in "${COMPILERS[@]}"; do
        build "$compiler" -O2 -fcf-protection=none -c snippet.c
        objdump -dC --no-show-raw-insn snippet.o |
            awk '/^0.* <function/ { inside = 1; next } inside { print $2; if ($2 ~ /^ret/) exit }' >path
        # A compiler may save a register for the whole function.
        [ "$(grep -vxE 'push|pop' path | paste -sd ' ')" = 'cmpb jne ret' ]
    done
}
