#!/usr/bin/env bats
# Options in random mixes, on recordings that have losses, limits, calls, tags and crashes.
# WAKELOG_TEST_MIXES and WAKELOG_TEST_SEED give a longer or another run.
load helpers

make_targets() {
    cat >app.c <<'C'
#include <pthread.h>
#include <stdlib.h>
#include <wakelog.h>
static void step(int i) {
    WAKE_SCOPE();
    wake_tag("conn", i % 7);
    WAKE_DEBUG("step %d of %s", i, "many");
    WAKE_INFO("limited %d", i);
    if (i % 500 == 0)
        WAKE_WARN("late\nby %d", i);
}
static void *work(void *unused) {
    for (int i = 0; i < 3000; i++)
        step(i);
    return unused;
}
int main(void) {
    pthread_t thread;
    pthread_create(&thread, NULL, work, NULL);
    work(NULL);
    pthread_join(thread, NULL);
    abort();
}
C
    compile app app.c
    WAKELOG='+r; format limited limit 5/s +r' WAKELOG_SIZE=64K WAKELOG_CRASH=1 ./app 2>/dev/null || true
    cp "$WAKELOG_DIR"/*.wake wrapped.wake
    wakelog show wrapped.wake | grep -q 'records lost'
    wakelog save wrapped.wake -o wrapped.wakez
    printf '6,0,1,-;first step\n3,5,2000,-;late\n' >kernel.log
    cp "$ROOT/tests/samples/format-1/archive.wakez" old.wakez
    TARGETS=(./wrapped.wake ./wrapped.wakez ./kernel.log ./old.wakez)
}

# sometimes WORD...: adds them to WORDS, one time in four.
sometimes() { ((RANDOM % 4)) || WORDS+=("$@"); }

mix_filters() {
    local matches=('level warn' 'func step' 'if conn==3' 'module none') patterns=(step 'late|7$')
    WORDS=("${TARGETS[RANDOM % 4]}")
    sometimes "${TARGETS[RANDOM % 4]}"
    sometimes --match "${matches[RANDOM % 4]}"
    sometimes --grep "${patterns[RANDOM % 2]}"
    [[ ${WORDS[*]} != *--match* && ${WORDS[*]} != *--grep* ]] || sometimes -C $((RANDOM % 4))
    sometimes --since 1h
    sometimes --until 0s
    ((RANDOM % 3)) || sometimes --slower 1ns
    ((RANDOM % 3)) || sometimes --tid "$TID"
}

# ends_well ARGUMENT...: it works, finds nothing, or refuses with a reason.
ends_well() {
    local status=0
    wakelog "$@" >out 2>err || status=$?
    ((status < 2)) && ! grep -q 'Sanitizer\|runtime error' err && return
    ((status == 2)) && grep -q '^wakelog' err && return
    echo "status $status from: wakelog $*" && cat err && false
}

@test "no mix of options crashes, and every style gives the same records" {
    make_targets
    TID=$(wakelog show --format '{tid}' wrapped.wake | grep -m1 '^[0-9]')
    RANDOM=${WAKELOG_TEST_SEED:-1}
    local others=('show --tree' 'show --bare' 'show --local --color always' 'show --tree --local -n 3'
        'show --cursor place' stats 'stats --json' 'export --to perfetto' 'export --to journal'
        'export --to otlp' 'save --force -o saved.wakez') other count with_records=0
    for ((round = 0; round < ${WAKELOG_TEST_MIXES:-40}; round++)); do
        mix_filters
        read -ra other <<<"${others[round % ${#others[@]}]}"
        rm -f place
        ends_well "${other[@]}" "${WORDS[@]}"
        sometimes -n $((RANDOM % 30))
        ends_well show --json "${WORDS[@]}"
        count=$(jq -n '[inputs | select(.kind | IN("log", "enter", "exit"))] | length' out)
        ends_well show --format 'record {program} {tid} {local}' "${WORDS[@]}"
        [ "$(grep -c '^record ' out)" = "$count" ] || { echo "styles differ: ${WORDS[*]}" && false; }
        with_records=$((with_records + (count > 0)))
    done
    ((with_records > round / 3))
}
