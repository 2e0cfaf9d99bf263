/*
 * The chunk protocol of lib/format/chunk.h: two writers that recycle a pool, a live reader, and a
 * death at any step. Each statement is one load or store, in the order that the barriers enforce.
 *
 * A chunk is one unit or two, and may begin at any unit, so a new one can take a part of an old one.
 * Each unit has room for one record. A record is two words that both name its writer and its
 * number, so a torn or misplaced one shows. Any unit that is not safe may be taken, which covers
 * every policy of keeping. Defining one of the NO_* names removes a step, and the check must fail.
 */
#define WRITERS 2
#define UNITS 4
#define RECORDS(w) (w == 0 -> 3 : 1)

#define STATE(w, number, second, ready) ((number) * 8 + (w) * 4 + (second) * 2 + (ready))
#define WRITER_OF(s) ((s) / 4 % 2)
#define NUMBER_OF(s) ((s) / 8)
#define IS_READY(s) ((s) % 2 == 1)
#define SECOND_OF(s) ((s) + 1) /* from the ready state of the first unit */
#define RECORD(w, n) (1 + (n) * 2 + (w))

byte state[UNITS];                          /* the table */
byte fill[UNITS], first[UNITS], size[UNITS]; /* a header, in a chunk's first unit */
byte head[UNITS], payload[UNITS];
byte keep_from[WRITERS];
byte completed[WRITERS]; /* not in the trace: what each thread has got through */

#ifdef NO_KEEP
#define IS_SAFE(s) false
#else
#define IS_SAFE(s) (s != 0 && NUMBER_OF(s) >= keep_from[WRITER_OF(s)])
#endif

/* Adds one to `units` if it gets that unit. */
inline claim_unit(index)
{
    seen = state[index];
    if
    :: atomic { IS_SAFE(seen) -> seen = 0 }
    :: else ->
        atomic {
            if
#ifndef NO_SWAP
            :: state[index] != seen
#endif
            :: else ->
#ifdef NO_READY
                state[index] = STATE(w, number, units, 1 - units);
#else
                state[index] = STATE(w, number, units, 0);
#endif
                units++
            fi;
            seen = 0
        }
    fi
}

proctype writer(byte w)
{
    byte at, seen, number, units, used;
    do
    :: completed[w] == RECORDS(w) -> break
    :: else ->
        if
        :: used < units
        :: else ->
            atomic { number++; units = 0; used = 0 };
            do
            :: units == 0 -> atomic { select (at : 0 .. UNITS - 1) }; claim_unit(at)
            :: else -> break
            od;
            if
            :: w == 0 && at + 1 < UNITS -> claim_unit(at + 1)
            :: true
            fi;
#ifndef NO_RESET
            fill[at] = 0;
#endif
            atomic { first[at] = completed[w]; size[at] = units };
            state[at] = STATE(w, number, 0, 1);
#ifdef NO_OVERLAP
            keep_from[w] = number;
#endif
        fi;
#ifdef NO_PUBLISH_LAST
        fill[at] = used + 1;
#endif
        head[at + used] = RECORD(w, completed[w]);
        payload[at + used] = RECORD(w, completed[w]);
        atomic { used++; fill[at] = used; completed[w]++ };
        keep_from[w] = number
    od
}

/* Copies a chunk's last record at any time, and keeps the copy if the state of every unit held. */
proctype reader()
{
    byte at, seen, count, base, units, a, b;
    atomic { select (at : 0 .. UNITS - 1); seen = state[at] };
    if
    :: !IS_READY(seen)
    :: else ->
        count = fill[at];
        atomic { base = first[at]; units = size[at] };
        if
        :: count == 0 || at + count > UNITS || at + units > UNITS
        :: else ->
            a = head[at + count - 1];
            b = payload[at + count - 1];
            if
#if !defined(NO_RECHECK) && !defined(NO_ALL_UNITS)
            :: units == 2 && state[at + 1] != SECOND_OF(seen)
#endif
            :: else ->
                if
#ifndef NO_RECHECK
                :: state[at] != seen
#endif
                :: else -> assert(a == RECORD(WRITER_OF(seen), base + count - 1) && b == a)
                fi
            fi
        fi
    fi
}

#define IS_WHOLE(at) \
    (IS_READY(state[at]) && (size[at] != 2 || state[(at + 1) % UNITS] == SECOND_OF(state[at])))

/* Everything stops at once. All records left are whole, and each thread's last is among them. */
proctype death()
{
    byte at, i, w, newest[WRITERS];
    d_step {
        for (at : 0 .. UNITS - 1) {
            w = WRITER_OF(state[at]);
            for (i : 1 .. (IS_WHOLE(at) -> fill[at] : 0)) {
                assert(head[at + i - 1] == RECORD(w, first[at] + i - 1));
                assert(payload[at + i - 1] == head[at + i - 1]);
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
