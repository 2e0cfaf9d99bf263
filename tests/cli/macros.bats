#!/usr/bin/env bats
# What tests/header/macros.c records, built as C and as C++. toolchain.bats holds other compilers to
# the same records.
load helpers

setup_file() {
    local language
    cd "$BATS_FILE_TMPDIR" || return
    unset WAKELOG MTL_LOG WAKELOG_SIZE WAKELOG_OUTPUT
    for language in c c++; do
        compile "suite-$language" -x "$language" "$ROOT"/tests/header/{macros,second}.c -lstdc++
        WAKELOG_DIR=$PWD/$language "./suite-$language" 2>"$language.printed"
    done
}

# in_each FILTER COMMAND SELECTOR: in both languages the JSON, through jq, must be standard input.
in_each() {
    local language expected
    expected=$(cat)
    for language in ${LANGUAGES:-c c++}; do
        wakelog "$2" --json --match "$3" "$BATS_FILE_TMPDIR/$language"/*.wake |
            jq -r "select(.func) | $1" | diff -u <(echo "$expected") -
    done
}

messages() { in_each .msg show "func $1"; }

@test "each level has its flags at start, and a constant level makes one site" {
    in_each '"\(.module) \(.level) \(.flags) \(.format)"' list 'func levels' <<'END'
suite error pr error
suite warn pr warn
suite info r info
suite debug r debug
suite trace _ trace
suite info r constant
suite debug r computed %d
END
    [ "$(head -2 "$BATS_FILE_TMPDIR/c.printed")" = "$(wakelog show "$BATS_FILE_TMPDIR"/c/*.wake \
        --match 'func levels level error-warn' | grep -v '^-- ')" ]
}

@test "a run-time level makes a site for each level, and is clamped" {
    printf '%s\n' error warn info debug trace | in_each .level list 'func run_time_levels'
    in_each '"\(.level): \(.msg)"' show 'func run_time_levels' <<'END'
error: level 0
error: level 1
warn: level 2
info: level 3
debug: level 4
END
}

@test "details and classes are listed, and a mask switches a class" {
    in_each '"\(.level) \(.detail) \(.class // "") \(.flags)"' list 'func classes' <<'END'
info 9 MAD r
trace 2 MAD r
trace 2  _
error 1  pr
END
    printf '%s\n' 'of a class' 'switched on by mask 8' lowest | messages classes
}

@test "a guard is a site, and starts off from debug on" {
    printf '%s\n' '1 0 1' '1 0 0' '1 1 1' | messages guards
}

@test "a hex dump takes its label as it is, and starts off at debug" {
    messages dumps <<'END'
100% %s (4 bytes)
0000  68 69 00 ff                                      |hi..|
empty (0 bytes)
END
}

@test "a scope exits on return, goto and the end of its block" {
    printf '%s\n' '[' ']' '[' '[' ']' outer ']' '[' '[' inner ']' outer ']' | messages marked_scopes
    printf '%s\n' enter exit | in_each .kind show 'func marked_by_hand'
}

@test "arguments are evaluated once, and only when the site is on" {
    messages evaluation <<'END'
off: 0
1 PORT_INIT
unknown(2)
on: 3
a level alone: 4
a guard's level: 5
printed
errno kept: 1
END
}

@test "a site fits a bare if, and takes no arguments or 32" {
    messages statements <<'END'
then
second else
12345678 23456789 34567890 45678901
quote " backslash \ braces {|} %= text 2.5
END
}

@test "names of constants: sparse, negative, 64 bits wide, aliased and from a list macro" {
    messages enum_names <<'END'
PORT_LOST PORT_DOWN PORT_ACTIVE
unknown(42) unknown(-42) unknown(18446744073709551614)
CODE_LEAST CODE_MINUS CODE_FAR
CODE_WIDE CODE_HUGE CODE_PAIR(1, 2)
[RED   ] [BL]
END
}

@test "names of flags: none, unknown bits, the top bits, and several bits in one name" {
    messages flag_names <<'END'
0 MAY_READ|MAY_WRITE|0x40 0x40
MAY_LOCK MAY_READ|MAY_ROAM
0 MODE_BOTH MODE_OUT
END
}

@test "names of bit-fields and packed members" {
    messages narrow_values <<<'PORT_ACTIVE CODE_MINUS MAY_WRITE|0x80 PORT_LOST -1'
}

@test "WAKE_NAME_TO returns its buffer, and stays inside it" {
    messages names_in_buffers <<<'MAY_READ|MAY_WRITE 1 PORT_ x'
}

@test "a second file shares the tables, has its own module, and JSON has the numbers too" {
    in_each '"\(.module) \(.args | tojson)"' show 'func second_file' \
        <<<'second [{"value":1,"name":"PORT_INIT"},{"value":2,"name":"MAY_WRITE"}]'
}

@test "an enum class gives names and levels, in a template and a lambda" {
    LANGUAGES=c++ in_each '"\(.level) \(.msg)"' show 'format ^speed' <<'END'
info speed Speed::Fast unknown(7)
info speed Speed::Slow
END
}

@test "a table may have thousands of names" {
    {
        echo '#include <wakelog.h>'
        seq 5000 | awk '{ print "#define NAME_" $1, "(" $1 * 7919 - 9999999 ")" }'
        echo "WAKE_ENUM(many, $(seq -f 'NAME_%g' -s ', ' 5000));"
        echo 'int main(void) { for (int i = 1; i <= 5001; i++)'
        echo '    WAKE_INFO("%s", WAKE_NAME(many, i * 7919 - 9999999)); }'
    } >many.c
    for language in c c++; do
        compile many -Wpedantic -x "$language" many.c -lstdc++
        ./many
        wakelog show --bare | diff - <(seq -f 'NAME_%g' 5000; echo 'unknown(29602920)')
    done
}
