#!/usr/bin/env bats
# The files that the command writes.

load helpers

setup() {
    setup_sandbox
    STEPS=$(program output_steps)
    "$STEPS" one 2>/dev/null
}

WRITERS=('export --to otlp output_steps -o' 'export --to otlp -f output_steps -o')

@test "a file that is replaced becomes private" {
    for writer in "${WRITERS[@]}"; do
        install -m 666 /dev/null file
        # shellcheck disable=SC2086
        wakelog $writer file
        [ "$(stat -c %a file)" = 600 ]
        [ -s file ]
    done
    wakelog record --force -o file -- "$STEPS"
    chmod 666 file
    wakelog record --force -o file -- "$STEPS"
    [ "$(stat -c %a file)" = 600 ]
}

@test "no link of another user is followed, wherever it stands in the path" {
    mkdir real
    echo keep >real/file
    ln -s real/file last
    ln -s real/new dangling
    ln -s real folder
    chown -h 65534 last dangling folder || skip "only root can make another user's link"
    ln -s folder/file own
    for path in last dangling folder/file folder/new own; do
        for writer in "${WRITERS[@]}"; do
            # shellcheck disable=SC2086
            run -2 wakelog $writer $path
            [[ $output == *"another user's symbolic link" ]]
        done
        run -125 wakelog record --force -o $path -- "$STEPS"
    done
    [ "$(ls -A real) $(cat real/file)" = "file keep" ]
}

@test "the user's own links, and descriptors, can be written through" {
    mkdir real
    ln -s "$PWD/real" folder
    ln -s ../folder/./file real/link
    wakelog export --to otlp -o folder/link
    wakelog export --to otlp -o /dev/fd/5 5>&1 | cmp - real/file
    ln -s loop loop
    run -2 wakelog export --to otlp -o loop
}

@test "an export that is killed leaves nothing" {
    mkdir out
    python3 -c 'import os; os.open("out", os.O_TMPFILE | os.O_RDWR)' || skip "needs O_TMPFILE"
    WAKELOG_OUTPUT=stderr@off "$STEPS" flood=50000
    start wakelog export --to otlp -o out/file
    until readlink "/proc/$PID"/fd/* | grep -q /out/ || [ -e out/file ]; do :; done
    kill -KILL "$PID" || true
    wait "$PID" || true
    [[ $(ls -A out) =~ ^(file)?$ ]]
}
