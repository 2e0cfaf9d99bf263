#!/usr/bin/env bats
# The reader trusts no file, and a program trusts nothing in its own trace.
load helpers

make_trace() {
    WAKELOG_SIZE=1M "$(program deaths)" flood-and-exit 1000
    mv "$WAKELOG_DIR"/*.wake whole.wake
    cp --no-preserve=mode whole.wake damaged.wake
    POOL=$(od -An -tu8 -j56 -N8 whole.wake | xargs)
    # Where the chunks of four units start. Each thread's second chunk of chatter is one.
    mapfile -t CHUNKS < <(od -An -v -tu8 -w512 -j"$POOL" -N$((1 << 20)) whole.wake |
        awk -v pool="$POOL" '$1 % 2 == 1 && $5 == 4 && $2 > 2 ^ 32 { print pool + (NR - 1) * 512 }')
}

# overwrite OFFSET BYTES
overwrite() { printf '%b' "$2" | dd of=damaged.wake bs=1 seek="$1" conv=notrunc status=none; }

# Requires exit 3, and that each line shown is one of the whole trace. Sets SHOWN.
show_damaged() {
    run -3 --separate-stderr wakelog show --bare ./damaged.wake
    wakelog show --bare ./whole.wake | sort >all
    [ -z "$(sort <<<"$output" | comm -23 - all)" ]
    SHOWN=${#lines[@]}
}

@test "a file that is no trace is refused by name" {
    head -c 5000 /dev/zero >zeros
    run -2 wakelog show ./zeros
    [[ $output == *zeros* ]]
}

@test "a newer format is refused by name" {
    make_trace
    overwrite 8 '\x63'
    run -2 wakelog show ./damaged.wake
    [[ $output == *damaged.wake*newer*"version 99"* ]]
}

@test "a trace that is cut short shows what is whole" {
    make_trace
    truncate -s $((POOL + 10 * 4096 + 2000)) damaged.wake
    show_damaged
    ((SHOWN > 500))
    # shellcheck disable=SC2154
    [[ $stderr == *"cut short at byte"* ]]
    truncate -s 3000 damaged.wake
    run -3 wakelog show ./damaged.wake
}

@test "a bad chunk is named by its offset, and the others are shown" {
    make_trace
    overwrite $((CHUNKS[0] + 16)) 'junkjunk'
    overwrite $((CHUNKS[1] + 48)) '\0\0\0\0\0\0\0\0'
    show_damaged
    ((SHOWN > 3700 && SHOWN < 4000))
    [[ $stderr == *"byte ${CHUNKS[0]} "* && $stderr == *"byte $((CHUNKS[1] + 48)) "* ]]
}

@test "junk that begins inside a record, or runs over a chunk's end, garbles nothing and is told" {
    make_trace
    for junk in '\0' '\377' A; do
        for length in 100 1951; do
            cp --no-preserve=mode whole.wake damaged.wake
            start=$((CHUNKS[0] + (length == 100 ? 1009 : 2048 - length)))
            head -c "$length" /dev/zero | tr '\0' "$junk" |
                dd of=damaged.wake oflag=seek_bytes seek="$start" conv=notrunc status=none
            show_damaged
            ((SHOWN > 3800))
        done
    done
}

@test "a damaged description is not used" {
    make_trace
    overwrite "$(grep -abo 'n %ld %ld %lx' damaged.wake | cut -d: -f1 | head -n 1)" N
    run -3 wakelog show ./damaged.wake
    [[ $output == *"site descriptions at byte"* && $output != *": N "* ]]
}

@test "a trace decodes as it was after its program is rebuilt and deleted" {
    for word in first second; do
        printf '#include <wakelog.h>\nint main(void) { WAKE_INFO("%s %%d", 1); }\n' $word >app.c
        compile app app.c
        [ $word = second ] || ./app
    done
    rm app app.c
    [ "$(wakelog show --bare app)" = "first 1" ]
}

@test "a program survives junk in its trace, and so does the reader" {
    for seed in $(seq "${WAKELOG_TEST_SCRIBBLES:-12}"); do
        WAKELOG_SIZE=64K run -0 --separate-stderr "$(program scribbler)" "$seed"
        [ "$output" = survived ]
        for trace in "$WAKELOG_DIR"/*.wake; do
            run wakelog show "$trace"
            ((status <= 3))
            rm "$trace"
        done
    done
}
