#!/usr/bin/env bats
# Sinks: what they get, how they may be left, and when their context may be freed.

load helpers

setup_file() {
    CC=${CXX:-c++} compile "$BATS_FILE_TMPDIR/sinks" "$ROOT/tests/programs/sinks.cc"
}

scenario() { timeout 60 "$BATS_FILE_TMPDIR/sinks" "$1"; }

@test "sinks get the parts of each printed record of their level, beside the output" {
    WAKELOG_FORMAT='{msg}' scenario parts >received 2>printed
    [ "$(paste -sd , printed)" = 'a\t1,b,c' ]
    wakelog show --format '{level} {ns} {pid} {tid} {module} {file} {line} {func} {msg}' |
        grep -E ' (a\\t1|b)$' | sed 's/^error/1/; s/^warn/2/; s/\\t/\t/' | tr '\n' '|' | cmp - received
}

@test "there can be sixteen" { scenario many; }

@test "a sink may throw" { scenario throws; }

@test "a sink may throw through entry points that are linked with -flto" {
    sanitized && skip "the static library needs the sanitizer's own runtime"
    cat >app.cc <<'END'
#include <wakelog.h>
int main()
{
    wake_add_sink(WAKE_LEVEL_WARN, [](void *, const wake_event *) { throw 7; }, nullptr);
    try { WAKE_HEX(WAKE_LEVEL_WARN, "bytes", "x", 1); } catch (int status) { return status; }
}
END
    for tools in 'gcc g++ bfd' 'clang clang++ lld'; do
        read -r cc cxx linker <<<"$tools"
        command -v "ld.$linker" || continue
        "$cc" -O2 -flto -D_GNU_SOURCE -I"$ROOT" -I"$ROOT/include" -c "$ROOT/lib/runtime/write/emit.c"
        "$cxx" -O2 -flto -fuse-ld="$linker" -I"$ROOT/include" app.cc emit.o "$BUILD/libwakelog.a"
        run -7 ./a.out
    done
}

@test "a sink may jump" { scenario jumps; }

@test "a thread may be cancelled in a sink" {
    ! sanitized address || skip "a cancellation leaves AddressSanitizer's marks on the stack"
    scenario cancelled
}

@test "removing a sink waits for other threads, but not in a forked child" {
    scenario waits
    scenario waits_inside
}

@test "two sinks may remove each other" { scenario remove_each_other; }

@test "a sink may fork" { scenario fork_inside; }

@test "why knows of them" {
    WAKELOG_OUTPUT=stderr@off scenario many
    run wakelog why sinks 'func many'
    [[ $output == *"its stderr (off); a sink that the program gave to wake_add_sink (warn and more severe)"* ]]
}
