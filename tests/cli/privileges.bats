#!/usr/bin/env bats
# Each child of a privileged program has a trace of its own, and the family stays one run.
load helpers

setup() {
    ((EUID == 0)) || skip "only root can become another user"
    ! sanitized thread || skip "ThreadSanitizer does not follow a fork among threads"
    setup_sandbox
}

has_lines() { (($(wc -l <"$2") >= $1)); }

# traces_mapped PID: the device and inode of each, by its shared mappings and its view for cores.
traces_mapped() {
    awk '$6 ~ /\.wakelog-new|\.wake$|^.dev.zero/ { print $4, $5 }' "/proc/$1/maps" | sort -u
}

# family_is_apart HINDRANCE: no two of its five processes map the same trace.
family_is_apart() {
    local pid
    WAKELOG_SIZE=256K start "$(program dropper)" family "$1" >roles
    eventually has_lines 4 roles
    for pid in "$PID" $(cut -d' ' -f2 roles); do traces_mapped "$pid"; done >mapped
    [[ $(wc -l <mapped) == 5 && $(sort -u mapped | wc -l) == 5 ]]
}

end_family() {
    touch stop
    wait "$PID"
    wakelog show --bare dropper | grep -v '^site' | sort >shown
    grep -q 'master goes on' shown
}

@test "children, siblings and grandchildren hold nothing of each other's traces" {
    family_is_apart none
    [ "$(wakelog ps --json | wc -l)" = 1 ]
    end_family
    [ "$(paste -sd, shown)" = "grandchild is up,master goes on,master is up,worker is up" ]
}

@test "nor do they after chroot" {
    ! sanitized || skip "a sanitizer needs /proc"
    family_is_apart chroot
    end_family
    [ "$(grep -c 'is up' shown)" = 3 ]
}

@test "nor with no way to the folder, where they are read for as long as they live" {
    ! sanitized || skip "a sanitizer needs /proc"
    family_is_apart close-and-chroot
    [ "$(wakelog show --bare dropper | grep -c 'is up')" = 3 ]
    end_family
}

@test "nor when no descriptor is left" {
    ! sanitized || skip "a sanitizer needs descriptors"
    family_is_apart no-descriptors
    [ "$(wakelog show --bare dropper | grep -c 'is up')" = 3 ]
    end_family
}

@test "fork and exec leave no litter" {
    "$(program dropper)" fork-and-exec 100
    (($(find "$WAKELOG_DIR" -name '*.wake' | wc -l) <= 2))
}

@test "one set reaches every worker, also those that are forked meanwhile" {
    for place in "" close-and-chroot; do
        [ -z "$place" ] || ! sanitized || continue
        rm -f stop out
        start "$(program dropper)" workers 300 $place >out 2>err
        eventually grep -q forking out
        wakelog set "$PID" 'format worker +p' >/dev/null
        touch stop
        wait "$PID"
        [ "$(grep -c worker err)" = "$(tail -n 1 out)" ]
    done
}

@test "record follows every worker, also after chroot" {
    for place in "" chroot; do
        [ -z "$place" ] || ! sanitized || continue
        rm -f stop out
        WAKELOG='format worker +r' start wakelog record -o "all$place.wakez" -- \
            "$(program dropper)" workers 20 $place >out
        eventually grep -q forking out
        touch stop
        wait "$PID"
        [ "$(wakelog show --bare "all$place.wakez" | grep -c '^worker')" = "$(tail -n 1 out)" ]
    done
}

@test "a later child inherits the size that was set" {
    WAKELOG_SIZE=64K start "$(program dropper)" flood-in-child
    eventually wakelog set dropper --size 8M
    touch stop
    wait "$PID"
    [ "$(wakelog show --bare dropper | grep -c '^child')" = 100000 ]
}

@test "a child that stays user 0 in a chroot finds no way out through wakelog" {
    ! sanitized || skip "a sanitizer needs /proc"
    compile jailed -DJAILED "$ROOT/tests/programs/dropper.c"
    ./jailed jailed-child
    setpriv --bounding-set -chown ./jailed jailed-child
}

@test "wake_control reaches the caller's descendants, also after chroot" {
    for caller in first daemon; do
        for place in none chroot; do
            [ "$place" = none ] || ! sanitized || continue
            rm -rf "$WAKELOG_DIR"
            "$(program dropper)" control "$caller" "$place"
            [ "$(wakelog show --bare | cut -d' ' -f1 | sort | xargs)" = "child grandchild master" ]
        done
    done
}
