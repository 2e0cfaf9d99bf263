#!/usr/bin/env bats
# shellcheck disable=SC2030,SC2031
load helpers
load puppet

MODULE=wakelog_TEST

# logset also reads and switches the kernel, so it runs where this machine's control file is hidden.
without_kernel() {
    local folder hidden=()
    while read -r folder; do
        [ ! -e "$folder/dynamic_debug" ] || hidden+=("$folder/dynamic_debug")
    done < <(awk 'BEGIN { print "/proc" } $3 == "debugfs" { print $2 }' /proc/mounts)
    if [ ${#hidden[@]} = 0 ]; then
        command "$@"
        return
    fi
    # shellcheck disable=SC2016
    unshare --map-root-user --mount sh -ec \
        'until [ "$1" = -- ]; do mount -t tmpfs none "$1"; shift; done; shift; exec "$@"' \
        sh "${hidden[@]}" -- "$@"
}

logset() { without_kernel logset "$@"; }

setup() {
    setup_sandbox
    without_kernel true || skip "this machine's kernel cannot be hidden from logset"
}

start_module() {
    local path=$BATS_FILE_TMPDIR/$1
    sed "s/WAKE_MODULE \"net\"/WAKE_MODULE \"$MODULE\"/" "$ROOT/tests/programs/puppet.c" >module.c
    [ -x "$path" ] || compile "$path" module.c
    start_puppet "$path"
}

@test "a severity list reaches that module in every running program, and no other" {
    start_puppet
    bystander=$PID
    before=$(wakelog list "$bystander")
    start_module first
    first=$PID
    start_module second
    without_kernel wakelog logset "$MODULE" error: 'debug:2 TRACE:34'
    prints run "a warning,link detail 2,route detail 3,plain detail 4"
    same "$(wakelog list "$first")" "$(wakelog list "$PID")"
    same "$(wakelog list "$bystander")" "$before"

    run -0 logset print
    [[ $output == *"second[$PID]"$'\n'"  $MODULE error: warn:all info: debug:2 trace:34"* ]]
    [[ $output == *"puppet[$bystander]"$'\n'"  net error:all warn:all info: debug: trace:"* ]]

    logset "$MODULE" all
    prints rare "rare path,rare trace"
}

@test "an unknown module or a bad list changes nothing" {
    run -1 logset "$MODULE" all
    start_module first
    run -1 logset wakelog_TSET all
    [[ $output == *"did you mean '$MODULE'"* ]]
    for list in 'debug:all loud:1' debug:0 +p debug other_debug:1 file:x.log ''; do
        run -2 logset "$MODULE" "$list"
    done
    run -2 logset "$MODULE"
    prints run "an error,a warning"
}
