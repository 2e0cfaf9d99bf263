#!/usr/bin/env bats
# Through threads, forks, kills, a full file system and a stalled recorder, every call is accounted
# for. WAKELOG_TEST_SOAK sets the rounds, and WAKELOG_TEST_SEED the seed.
load helpers

# soak FILLER [WORD...]: those words run the recorder.
soak() {
    ! sanitized thread || skip "ThreadSanitizer does not follow a fork among threads"
    unshare -Urm true || skip "namespaces cannot be made here"
    local filler=$1
    shift
    mkdir "$WAKELOG_DIR"
    export WAKELOG='=r; format limited +r limit 2000/s' WAKELOG_SIZE=256K
    # shellcheck disable=SC2016 # the inner shell expands them
    unshare -Urm bash -ec 'mount -t tmpfs -o size=12M tmpfs "$WAKELOG_DIR"; "$@" >calls 2>said' - \
        "$@" wakelog record -o run.wakez -- "$(program soak)" soak "${WAKELOG_TEST_SEED:-1}" \
        "${WAKELOG_TEST_SOAK:-40}" "$filler"
    read -r completed killed <calls
    wakelog show ./run.wakez | awk '
        !/^-- / { shown++ }
        /^-- / { for (i = 3; i < NF; i++) if ($i ~ /^records?$/) count[$(i + 1)] += $(i - 1) }
        END { print shown, count["lost"] + 0, count["held"] + 0 }' >counts
    read -r shown lost limited <counts
    echo "$completed calls, $killed kills: $shown shown, $lost lost, $limited limited"
    ((shown > 0 && lost > 0 && limited > 0 && killed > 0))
    ((shown + lost + limited >= completed && shown + lost + limited <= completed + killed))
    grep -q lost said
}

@test "shown, lost and limited add up to the calls, where children share the trace" {
    soak "$WAKELOG_DIR/filler" setpriv --securebits +noroot --inh-caps -all --bounding-set -all
}

# On a full file system such a child gets no trace, and the recorder says so and fails.
@test "they also do where each child has a trace of its own, while there is room for that" {
    soak no-such-folder/filler
}
