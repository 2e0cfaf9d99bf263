#!/usr/bin/env bats
# shellcheck disable=SC2030,SC2031,SC2154
load helpers
load puppet

saved_control() {
    cat <<'END'
# filename:lineno [module]function flags format
net/b.c:20 [net]second =p "two\nlines\t"quoted" back\slash\n"
net/a.c:10 [net]first =_ "one\n"
net/a.c:10 [net]first =_ "one\n"
gpu/c.c:7 [drm]flip =pmf "flip" class:KMS
gpu/c.c:8 [drm]flip =_ "odd" class unknown, _id:9
END
}

@test "a running program, its trace and its stripped executable list the same sites" {
    start_puppet
    strip -o stripped "$(program puppet)"
    run -0 wakelog list ./stripped
    same "${#lines[@]}" 13
    same "${lines[5]}" \
        "$ROOT/tests/programs/puppet.c:$(line_of 'link detail') [net]details =r \"link detail 2\" class:LINK"
    same "$(wakelog list "$PID")" "$output"
    same "$(wakelog list "$WAKELOG_DIR"/*.wake)" "$output"
    same "$(wakelog list)" "$output"
}

@test "a library lists its sites without being loaded" {
    run -0 wakelog list "$(plugin)"
    [[ $output == *'puppet_plugin.c:7 [extension]greet =_ "plugin starts"' ]]
}

@test "--json gives every field" {
    run -0 wakelog list "$(program puppet)" --json --match 'class ROUTE; level error'
    same "$(jq -c 'del(.file, .line)' <<<"$output")" \
        '{"func":"levels","module":"net","level":"error","detail":1,"class":null,"flags":"pr","format":"an error"}
{"func":"details","module":"net","level":"trace","detail":3,"class":"ROUTE","flags":"_","format":"route detail 3"}'
    same "$(jq .line <<<"${lines[0]}")" "$(line_of 'an error')"
}

@test "no match is 1, and a bad selector is 2" {
    run -1 --separate-stderr wakelog list "$(program puppet)" --match 'func levles'
    [[ -z $output && $stderr == *"did you mean 'levels'"* ]]
    run -2 wakelog list "$(program puppet)" --match 'func'
}

@test "binaries that have nothing to list say why" {
    run -1 wakelog list "$(type -P true)"
    [[ $output == *"has no sites" ]]
    "${CC:-cc}" -c -I"$ROOT/include" "$ROOT/tests/programs/puppet_plugin.c" -o unlinked.o
    run -2 wakelog list unlinked.o
    [[ $output == *"not linked yet"* ]]
    head -c 5000 "$(program puppet)" >short
    run -2 wakelog list ./short
    [[ $output == *"cut short"* ]]
}

@test "a saved control file lists as the kernel wrote it, and cannot be changed" {
    saved_control >control
    same "$(wakelog list control)" "$(tail -n +2 control)"
    same "$(wakelog list control --json --match 'func second' | jq -j .format)" \
        $'two\nlines\t"quoted" back\\slash'
    run -2 wakelog set control +p
    same "$(cat control)" "$(saved_control)"
}

@test "it reads the same with CRLF, a byte-order mark, blank lines or no header" {
    { printf '\xef\xbb\xbf' && saved_control | sed 's/$/ \r\n\r/'; } >windows
    same "$(wakelog list windows)" "$(saved_control | tail -n +2)"
    same "$(saved_control | grep gpu | wakelog list -)" "$(saved_control | grep gpu)"
}

@test "in a saved list of a program, a rule reaches a class without naming it" {
    wakelog list "$(program puppet)" >saved
    run -0 --separate-stderr wakelog set saved --dry-run 'format ^link +p'
    [[ $output == *'=pr "link detail 2" class:LINK' ]]
    run -0 wakelog why saved 'format ^link'
    [[ $output != *kernel* ]]
}

@test "a control file of the 2.6 era" {
    cat >old <<'END'
# filename:lineno [module]function flags format
/usr/src/my linux/svc.c:323 [sunrpc]svc_init - "\011max \042%d\042\012"
/usr/src/my linux/svc.c:340 [sunrpc]svc_exit p "gone\012"
END
    run -0 --separate-stderr wakelog set old --dry-run 'format "\tmax" +p; func svc_exit -p'
    same "${lines[0]}" '/usr/src/my linux/svc.c:323 [sunrpc]svc_init =p "\tmax "%d"\n"'
    same "${lines[1]}" '/usr/src/my linux/svc.c:340 [sunrpc]svc_exit =_ "gone\n"'
}

@test "a damaged line is named, and the rest is listed" {
    saved_control | sed '3s/"one.*//' >control
    run -3 --separate-stderr wakelog list control
    [[ ${#lines[@]} == 4 && $stderr == *"line 3"* ]]
}

@test "control characters in a site cannot drive the terminal" {
    printf 'a.c:1 [m\ec]f =_ "\e]0;x\a \xc2\x9b"\n' >control
    script -qec 'wakelog list control' /dev/null </dev/null | tr -d '\r' >shown
    same "$(tail -1 shown)" 'a.c:1 [m\033c]f =_ "\033]0;x\007 \302\233"'

    printf '#include <wakelog.h>\nvoid f(void) { WAKE_INFO("\\033c"); }\n' >b.c
    compile b.so -shared -fPIC b.c
    same "$(wakelog list ./b.so)" 'b.c:2 [b]f =r "\033c"'
}
