/*
 * The chunk protocol of lib/format/chunk.h: two writers that recycle a pool, a live reader, and a
 * death at any step. Each statement is one load or store, in the order that the barriers enforce.
 *
 * A record is two words that both name its writer and its number, so a torn or misplaced one shows.
 * Defining one of the NO_* names removes a step, and the check must then fail.
 */
#define WRITERS 2
#define CHUNKS 3
#define ROOM 2 /* records in a chunk */
#define RECORDS(w) (w == 0 -> 5 : 1)

#define STATE(w, number, ready) ((number) * 4 + (w) * 2 + (ready))
#define WRITER_OF(s) ((s) / 2 % 2)
#define NUMBER_OF(s) ((s) / 4)
#define IS_READY(s) ((s) % 2 == 1)
#define RECORD(w, n) (1 + (n) * 2 + (w))

byte state[CHUNKS], fill[CHUNKS], first[CHUNKS];
byte head[CHUNKS * ROOM], payload[CHUNKS * ROOM];
byte keep_from[WRITERS];
byte completed[WRITERS]; /* not in the trace: what each thread has got through */

proctype writer(byte w)
{
    byte at, seen, number, used = ROOM;
    do
    :: completed[w] == RECORDS(w) -> break
    :: else ->
        if
        :: used < ROOM
        :: else ->
            number++;
            do
            :: atomic {
                    select (at : 0 .. CHUNKS - 1);
                    seen = state[at]
                };
                if
#ifndef NO_KEEP
                :: seen != 0 && NUMBER_OF(seen) >= keep_from[WRITER_OF(seen)] -> seen = 0
#endif
                :: else ->
                    atomic {
                        if
#ifndef NO_SWAP
                        :: state[at] != seen -> seen = 0
#endif
                        :: else ->
#ifdef NO_READY
                            state[at] = STATE(w, number, 1);
#else
                            state[at] = STATE(w, number, 0);
#endif
                            seen = 0;
                            break
                        fi
                    }
                fi
            od;
#ifndef NO_RESET
            fill[at] = 0;
#endif
            first[at] = completed[w];
            state[at] = STATE(w, number, 1);
#ifdef NO_OVERLAP
            keep_from[w] = number;
#endif
            used = 0
        fi;
#ifdef NO_PUBLISH_LAST
        fill[at] = used + 1;
#endif
        head[at * ROOM + used] = RECORD(w, completed[w]);
        payload[at * ROOM + used] = RECORD(w, completed[w]);
        atomic { used++; fill[at] = used; completed[w]++ };
        keep_from[w] = number
    od
}

/* Copies one chunk at any time, and keeps the copy if the state held. */
proctype reader()
{
    byte at, seen, count, base, a, b;
    atomic { select (at : 0 .. CHUNKS - 1); seen = state[at] };
    if
    :: !IS_READY(seen)
    :: else ->
        count = fill[at];
        base = first[at];
        if
        :: count == 0
        :: else ->
            a = head[at * ROOM + count - 1];
            b = payload[at * ROOM + count - 1];
            if
#ifndef NO_RECHECK
            :: state[at] != seen
#endif
            :: else -> assert(a == RECORD(WRITER_OF(seen), base + count - 1) && b == a)
            fi
        fi
    fi
}

/* Everything stops at once. All records left are whole, and each thread's last is among them. */
proctype death()
{
    byte at, i, w, newest[WRITERS];
    d_step {
        for (at : 0 .. CHUNKS - 1) {
            w = WRITER_OF(state[at]);
            for (i : 1 .. (IS_READY(state[at]) -> fill[at] : 0)) {
                assert(head[at * ROOM + i - 1] == RECORD(w, first[at] + i - 1));
                assert(payload[at * ROOM + i - 1] == head[at * ROOM + i - 1]);
                newest[w] = (first[at] + i > newest[w] -> first[at] + i : newest[w])
            }
        };
        assert(newest[0] == completed[0] && newest[1] == completed[1]);
        at = 0; i = 0; w = 0; newest[0] = 0; newest[1] = 0
    };
end:
    false
}

init {
    atomic {
        run writer(0);
        run writer(1);
        /* Neither affects the other, so checking them apart covers as much with far fewer states. */
        if
        :: run reader()
        :: run death()
        fi
    }
}
