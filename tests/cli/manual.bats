#!/usr/bin/env bats
# The links and examples of the docs. The tutorial and the porting guide have suites of their own.
load helpers

# blocks LANGUAGE PAGE...: the lines of their code blocks.
blocks() { awk -v open="\`\`\`$1" '/^```/ { inside = $0 == open; next } inside' "${@:2}"; }

# examples_under HEADING PAGE: each piece of code in the first column of that section's tables.
examples_under() {
    # shellcheck disable=SC2016 # the backquotes are Markdown's
    awk -F '|' -v heading="$1" '/^#/ { inside = $0 == heading } inside && /^\|/ { print $2 }' "$2" |
        grep -o '`[^`]*`' | tr -d '`'
}

# Of the commands on stdin, those that need no kernel, core, library, other tool or system folder.
playable() {
    grep -E '^(wakelog (show|list|set|why|stats|save|record|export|postmortem|ps)|WAKELOG.* \./app$)' |
        grep -vE 'kernel|core|\.so|/var/|\| [^j]'
}

# A running ./app, and in files/ whatever else the commands read.
set_the_stage() {
    mkdir files files/collected
    compile files/app "$ROOT/tests/manual/app.c"
    cd files || return
    WAKELOG=+r wakelog record -o run.wakez -- ./app 2>/dev/null
    for copy in app.wakez crash.wakez collected/all.wakez; do cp run.wakez "$copy"; done
    gzip -c "$WAKELOG_DIR"/*.wake >app.wake.gz
    tar -cJf report.tar.xz run.wakez
    start ./app stay 2>/dev/null
    eventually wakelog show --grep 'is down' "$PID"
    cd ..
}

# play COMMAND: in a fresh copy of files/. One that follows a program is stopped after a moment.
play() (
    local command=${1//4711/$PID} limit=60
    [[ ! $1 =~ \ (-[fF]|--all)\ |record.*4711 ]] || limit=0.3
    rm -rf work && cp -r files work && cd work || exit
    [[ ! $1 =~ \ -o\ ([a-z.]+) ]] || rm -rf "${BASH_REMATCH[1]}"
    echo "$1"
    timeout "$limit" bash -o pipefail -c "$command" >/dev/null 2>errors 3>&- ||
        [[ $? = 124 && $limit = 0.3 ]] || { cat errors && false; }
)

play_all() {
    local command commands
    mapfile -t commands
    ((${#commands[@]} >= $1))
    for command in "${commands[@]}"; do play "$command"; done
}

@test "every link leads to a file and a heading" {
    python3 "$ROOT/tests/manual/links.py" "$ROOT"/{*.md,docs/*.md,examples/*/*.md}
}

@test "a broken link or anchor is found" {
    printf '%s\n' "# The \`top\`'s keys" '[a](#the-tops-keys) [b](page.md#gone) [c](gone.md)' >page.md
    run -1 python3 "$ROOT/tests/manual/links.py" page.md
    [ "$output" = $'page.md: page.md#gone\npage.md: gone.md' ]
}

@test "the README lists every page" {
    for page in "$ROOT"/docs/*.md; do
        grep -qF "(docs/${page##*/})" "$ROOT/README.md"
    done
}

@test "the reference and the man page name every public macro and function" {
    names=$(sed -nE 's/^(#define |WAKE_API_ [a-z *]+)((WAKE|wake)_[A-Za-z_]*[A-Za-z])\(.*/\2/p' "$ROOT/include/wakelog.h")
    [[ $names == *WAKE_DEBUG*wake_control* ]]
    for name in $names; do
        grep -w "$name" "$ROOT/docs/api.md"
        grep -w "$name" "$ROOT/man/wakelog.3.scd"
    done
}

@test "the C and C++ of the pages compile" {
    printf '%s\n' '#include <stdio.h>' '#include <wakelog.h>' 'struct route;' \
        'void dump_routes(const struct route *);' >before.h
    for page in README.md docs/{api,tags,output}.md; do
        blocks c "$ROOT/$page" >page.c
        grep -q WAKE_ page.c
        compile page.o -c -include before.h page.c -Wno-unused-command-line-argument
    done
    blocks cpp "$ROOT/docs/cpp.md" >page.cc
    "${CXX:-c++}" -std=c++17 -Wall -Werror -fsyntax-only -I"$ROOT/include" page.cc
}

@test "the commands of the guides work" {
    set_the_stage
    play_all 30 < <(blocks sh "$ROOT"/docs/{rules,output,reading,targets,recording,export}.md | playable)
}

@test "the examples in the commands' help work" {
    set_the_stage
    for command in show list set why stats save record export postmortem ps; do
        wakelog help "$command" | sed -n '/^Examples:/,$s/^  //p'
    done | playable >commands
    play_all 20 <commands
}

@test "each selector, short form and time in the tables is accepted" {
    set_the_stage
    examples_under '### Selectors' "$ROOT/docs/rules.md" | sed 's/$/ +r/' >rules
    examples_under '### Short forms' "$ROOT/docs/rules.md" >>rules
    [ "$(wc -l <rules)" -gt 20 ]
    wakelog set --pending "$PID" @rules

    examples_under '### Times' "$ROOT/docs/reading.md" | tr -d "'" >moments
    [ "$(wc -l <moments)" -gt 20 ]
    while read -r moment; do wakelog show --since "$moment" files/run.wakez; done <moments
}
