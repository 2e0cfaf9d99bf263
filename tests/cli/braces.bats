#!/usr/bin/env bats
# wakelog.hpp. WAKELOG_TEST_FMT names the include folder of another {fmt} to compare with.
load helpers
load ../header/warnings

HERE=$ROOT/tests/braces
FMT=(${WAKELOG_TEST_FMT:+-isystem "$WAKELOG_TEST_FMT"})

cxx() { CC=${CXX:-g++} compile "$@"; }

needs_fmt() {
    FMT_VERSION=$(printf '#include <fmt/core.h>\nFMT_VERSION\n' | g++ "${FMT[@]}" -E -P -x c++ - | tail -1)
    [[ $FMT_VERSION == [0-9]* ]] || skip "needs {fmt}"
}

setup_file() {
    cxx "$BATS_FILE_TMPDIR/kinds" -std=c++17 "$HERE/kinds.cc"
    export KINDS=$BATS_FILE_TMPDIR/kinds
}

messages() {
    cat <<'END'
no {arguments} %d
GET /index took 2.2 ms, open
minus not_found 404 big_bit 7
comma quote   x right
true c 0.1 0.1 0x0
-5 0x10000000000000000000000000
array converted (null) 0x0 ""   |
-6    5 -6
1 minus
level 3
either 1
either one
END
}

@test "random formats give the text of {fmt}, printed, recorded and archived" {
    needs_fmt
    python3 "$HERE/generate.py" "${WAKELOG_TEST_SEED:-1}" "${WAKELOG_TEST_FORMATS:-120}" "$FMT_VERSION" >sites.inc
    cxx compare -std=c++17 -O0 -g0 -I. "${FMT[@]}" "$HERE/compare.cc"
    WAKELOG='level info +p' WAKELOG_OUTPUT=/dev/null ./compare 20
    wakelog record -o all.wake -- ./compare 200
    # Each text of {fmt} is followed by the site's own. Being one string, the first may be cut.
    [ "$(wakelog show all.wake --json | jq -n '[inputs | select(.level) | .msg] as $all |
        [range(0; $all | length; 2) | select($all[.] as $text | $all[. + 1] |
            . == $text or ($text | endswith("...[cut]")))] | length')" = $((200 * $(wc -l <sites.inc))) ]
}

@test "each kind of argument has its text, on the slow path and the quick one" {
    WAKELOG=+p WAKELOG_FORMAT='{msg}' "$KINDS" 2>&1 | diff - <(messages)
    "$KINDS" 20000
    wakelog show --bare | tail -12 | diff - <(messages | sed 's/level 3/level 4/')
}

@test "arguments are stored raw, in the order of the call" {
    "$KINDS"
    wakelog show --json | jq -c 'select(.level).args' | sed -n '2p; 5,8p' | diff - <(
        cat <<'END'
["/index",2.25,{"value":200,"name":"open"}]
[true,99,0.10000000149011612,0.1,0]
[-5,"00000010000000000000000000000000"]
["array","converted",null,0,""]
[5,-6,4]
END
    )
    wakelog export --to otlp | grep -qF '{"boolValue":true}'
}

@test "lists, rules and conditions see brace sites" {
    run -0 wakelog list "$KINDS" --match 'format "GET {}"'
    [[ $output == *'kinds.cc:'*' [kinds]log_all =r "GET {} took {:.1f} ms, {}"' ]]
    export WAKELOG_FORMAT='{msg}'
    WAKELOG='format "GET {}" if arg3==open if arg1=="/ind*" if arg2>2 +p' run -0 "$KINDS"
    [ "$output" = 'GET /index took 2.2 ms, open' ]
    WAKELOG='if arg1==true +p; if arg3==closed +p' run -0 "$KINDS"
    [ "$output" = 'true c 0.1 0.1 0x0' ]
    [ "$(wakelog show --bare --match 'if arg1==-5')" = '-5 0x10000000000000000000000000' ]
}

@test "other types go through their formatter, with their spec, only when the site is on" {
    needs_fmt
    cxx formatters -std=c++17 -O0 -g0 "${FMT[@]}" "$HERE/formatters.cc"
    run -0 ./formatters
    [ "$output" = '3 calls' ]
    run -0 wakelog show --bare
    [ "${lines[0]}" = '  21.2C in room 12, its own name' ]
    [ "${lines[1]}" = '21C or +21.25C' ]
    [ "${lines[2]}" = '1,234,567' ]
    [[ ${lines[3]} == '[format error: '* ]]
}

@test "long strings are cut with a mark, unless a precision cuts them first" {
    cat >long.cc <<'END'
#include <wakelog.hpp>
int main() { std::string text(9000, 'x'); WAKE_INFO_FMT("{0:.2} {0} {1}", text, 7); }
END
    cxx long -std=c++17 long.cc
    ./long
    [ "$(wakelog show --bare)" = "xx $(printf 'x%.0s' {1..4096})...[cut] 7" ]
}

@test "a mismatch does not compile, and says why, even in a removed site" {
    cat >cases <<'END'
"{} {}", 1|too few arguments
"{2}", 1|too few arguments
"%d", 1|more arguments than
"{:d}", "text"|does not suit
"{:.2}", 1|does not suit
"{:s}", 1.5|does not suit
"{:{}}", 1, 1.5|must be an integer
"{} {0}", 1|mixes
"{name}", 1|have no names
"open {"|has no partner
"shut }"|has no partner
"{:5.}", 1.5|a spec is
"{}", std::pair<int, int>()|needs a std::formatter
END
    local second='clang++ -ferror-limit=0'
    command -v clang++ >/dev/null || second=g++
    for compiler in g++ "$second -DWAKE_DISABLE"; do
        while IFS='|' read -r arguments reason; do
            printf '#include <wakelog.hpp>\nvoid f() { WAKE_INFO_FMT(%s); }\n' "$arguments" >bad.cc
            # shellcheck disable=SC2086 # the compiler comes with options
            run -1 $compiler -std=c++17 -fsyntax-only -I"$ROOT/include" bad.cc
            grep -q "error.*wakelog: .*$reason" <<<"$output"
        done < <([ "$compiler" = g++ ] && cat cases || head -4 cases)
    done
}

@test "gcc and clang build it quietly as C++17, 20 and 23, in a shared object too" {
    for build in 'g++ -std=c++17 -O0 -fno-exceptions' 'g++ -std=c++23 -O2 -flto' 'clang++ -std=c++17 -O2' 'clang++-19 -std=c++20 -O0'; do
        command -v "${build%% *}" || continue
        strict_flags "${build%% *}"
        $build "${STRICT[@]}" -Wno-unknown-warning-option -Wno-unsafe-buffer-usage -fPIC -shared -I"$ROOT/include" "$HERE/kinds.cc" -o libkinds.so
        cxx kinds ./libkinds.so
        ./kinds
        wakelog show --bare | diff - <(messages)
    done
}

@test "the plain tier prints them too" {
    cxx plain -std=c++17 -DWAKE_PLAIN "$HERE/kinds.cc"
    WAKELOG=+p WAKELOG_FORMAT='{msg}' ./plain 2>&1 | diff - <(messages)
}

@test "WAKE_DISABLE needs no library, and WAKE_MAX_LEVEL removes sites" {
    g++ -std=c++17 -Wall -Wextra -Werror -DWAKE_DISABLE -I"$ROOT/include" "$HERE/kinds.cc" -o disabled
    ./disabled
    [ ! -e "$WAKELOG_DIR" ]
    cxx capped -std=c++17 -DWAKE_MAX_LEVEL=WAKE_LEVEL_WARN "$HERE/kinds.cc"
    [ "$(wakelog list ./capped --json | jq -r .format | paste -sd '|')" = 'level {}|level {}' ]
    run -1 grep -q 'GET {}' capped
}
