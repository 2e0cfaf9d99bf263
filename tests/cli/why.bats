#!/usr/bin/env bats
# shellcheck disable=SC2030,SC2031,SC2154
load helpers
load puppet

# Runs the command with which the last answer ended.
follow_advice() {
    [[ ${lines[-1]} == "    wakelog set "* ]]
    eval "${lines[-1]}"
}

@test "removed by the build" {
    start_puppet "$(variant lean -DWAKE_MAX_LEVEL=WAKE_LEVEL_INFO)"
    for command in "why $PID func rare" "set $PID format rare +p" "why $PID module net level trace"; do
        read -ra words <<<"$command"
        run -1 wakelog "${words[@]}"
        [[ $output == *"emoved by the build: "*"puppet.c "*WAKE_LEVEL_INFO* ]]
        same "${lines[-1]}" "    -DWAKE_MAX_LEVEL=WAKE_LEVEL_TRACE"
    done
    run -0 wakelog set "$PID" debug
    same "${lines[-1]}" "    -DWAKE_MAX_LEVEL=WAKE_LEVEL_DEBUG"
    run -1 wakelog why "$PID" 'class LINK'
    [[ $output == "Perhaps removed"* ]]
    run -1 wakelog why "$PID" 'module nett'
    [[ $output == "No such site"* && $output != *WAKE_MAX_LEVEL* ]]
}

@test "a misspelt name, with suggestions" {
    start_puppet
    run -1 wakelog why "$PID" 'module nte func rare'
    [[ $output == "No such site"*"did you mean 'net'"* ]]
    run -1 wakelog set "$PID" 'module NET func rar +p'
    [[ $output == *"did you mean 'net'"*"did you mean 'rare'"* ]]
    follow_advice
    prints rare "rare path,rare trace"
}

@test "a line without a site, with suggestions" {
    start_puppet
    run -1 wakelog why "$PID" "file puppet.c:$(($(line_of 'rare path') - 1))"
    [[ ${lines[2]} == *'"rare path"' ]]
    follow_advice
    prints rare "rare path"
}

@test "a misspelt word of a format has a suggested site, and a mask has none" {
    start_puppet
    run -1 wakelog why "$PID" 'mask 0x100'
    [[ $output != *"If you meant"* ]]
    run -1 wakelog why "$PID" 'format ruote'
    follow_advice
    prints run "an error,a warning,route detail 3"
}

@test "off by default, and by which rule" {
    WAKELOG='format "some info" =_' start_puppet
    run -0 wakelog why "$PID" 'format "some trace"'
    [[ $output == "Off by default"* ]]
    follow_advice
    run -0 wakelog why "$PID" 'format "some info"'
    same "${lines[0]}" "Off, by the rule 'format \"some info\" =_' from WAKELOG."
    follow_advice
    wakelog set "$PID" 'level error -pr; func levels +f'
    run -0 wakelog why "$PID" 'level error'
    same "${lines[0]}" "Off, by the rule 'level error -pr' from the wakelog command."
    tell run
    same "$(grep -c 'some trace\|some info' printed)" 2
}

@test "behind a guard that is off" {
    start_puppet
    wakelog set "$PID" 'format costly +p'
    prints run "an error,a warning"
    run -0 wakelog why "$PID" 'format costly'
    [[ $output == "Behind a guard"*"WAKE_ENABLED at "*"puppet.c:$(line_of WAKE_ENABLED) "* ]]
    follow_advice
    prints run "an error,a warning,costly dump"
}

@test "a site that ran shows where a guard's block ends" {
    cat >after.c <<'END'
#include <wakelog.h>
int main(int argc, char **argv)
{
    if (WAKE_ENABLED(WAKE_LEVEL_TRACE)) WAKE_DEBUG("inside");
    WAKE_DEBUG("after %s", *argv);
    if (argc > 1)
        WAKE_DEBUG("skipped");
}
END
    compile after after.c
    ./after
    run -0 wakelog why after 'format inside'
    [[ ${lines[1]} == "Behind a guard"* ]]
    run -0 wakelog why after 'format skipped'
    [[ ${lines[1]} == "On, but not reached:"* && $output != *WAKE_ENABLED* ]]
}

@test "on but not reached, ever or since it was switched" {
    start_puppet
    tell "flood 1"
    run -0 wakelog set "$PID" 'format "rare path" +p'
    [[ $output == *"not reached"* ]]
    run -0 wakelog why "$PID" 'format "rare path"'
    [[ $output == "On, but not reached:"* ]]
    wakelog set "$PID" 'func flood +p'
    run -0 wakelog why "$PID" 'func flood'
    [[ $output == "On, but not reached since the rule 'func flood +p'"* ]]
    tell "flood 1"
    run -0 wakelog why "$PID" 'func flood'
    same "${lines[0]}" "Printed: the lines go to its stderr, which is $(pwd -P)/printed."
}

@test "recorded but not printed" {
    start_puppet
    tell run
    run -0 wakelog why "$PID" 'format "some debug"'
    [[ $output == "Recorded, but not printed"* ]]
    follow_advice
    prints run "an error,a warning,some debug"
}

@test "printed to a file, to nowhere, or to a sink" {
    WAKELOG_OUTPUT=$PWD/own.log start_puppet
    run -0 wakelog set "$PID" 'func rare +p'
    [[ $output == *"go to the file $PWD/own.log"* ]]
    tell rare
    run -0 wakelog why "$PID" 'func rare'
    same "${lines[0]}" "Printed somewhere else: the lines go to the file $PWD/own.log."
    same "${lines[-1]}" "    wakelog show -f $PID --match 'func rare'"

    PRINTED=/dev/null start_puppet
    tell run
    run -0 wakelog why "$PID" 'level error'
    [[ ${lines[0]} == "Printed somewhere else"*/dev/null. ]]
    tell sink
    run -0 wakelog why "$PID" 'level error'
    [[ ${lines[0]} == "Printed somewhere else"*wake_set_sink. ]]
}

@test "held back by a limit" {
    start_puppet
    wakelog set "$PID" 'func flood +p' --limit 1/d
    tell "flood 10"
    run -0 wakelog why "$PID" 'func flood'
    [[ ${lines[0]} == "Held back by a limit"*": 9." ]]
    follow_advice
    prints "flood 2" "flood 0,flood 1"
}

@test "not loaded yet, and no longer" {
    start_puppet
    run -1 wakelog why "$PID" 'module extension'
    [[ ${lines[-1]} == *--pending ]]
    follow_advice
    run -1 wakelog why "$PID" 'module extension'
    [[ $output == "Not loaded yet: the rule 'module extension +p'"* ]]
    prints "load $(plugin)" "plugin starts"
    tell unload
    run -0 wakelog why "$PID" 'module extension'
    [[ $output == "Not loaded: "*"libextension.so was unloaded"* ]]
}

@test "sites with different reasons get an answer each" {
    start_puppet
    tell run
    run -0 wakelog why "$PID" 'func levels'
    same "$(grep -o '^[A-Z][a-z]*' <<<"$output" | paste -sd,)" Off,Recorded,Printed
}

@test "a program that is not running is told how to start" {
    puppet=$(program puppet)
    run -0 wakelog why "$puppet" 'format "rare trace"'
    same "$(eval "${lines[-1]} rare" 2>&1 >/dev/null | messages)" "rare trace"
    run -0 wakelog why puppet 'format "some trace"'
    [[ ${lines[0]} == *"no longer running"* && ${lines[-1]} == "    WAKELOG="* ]]
}

@test "a live process without a trace" {
    start_puppet "$(variant passive -DWAKE_PASSIVE)"
    run -1 --separate-stderr wakelog why "$PID" 'func rare'
    [[ $output == *WAKE_PASSIVE* && ${lines[-1]} == "    WAKELOG='func rare +p' "* ]]
    start_puppet "$(variant disabled -DWAKE_DISABLE)"
    run -1 --separate-stderr wakelog why "$PID" 'func rare'
    [[ $output == "No sites"*WAKE_DISABLE* ]]
    WAKELOG_SIZE=0 start_puppet
    run -1 --separate-stderr wakelog why "$PID" 'func rare'
    [[ $output == *WAKELOG_SIZE=0* ]]
}

@test "a live process without a trace, given by its name" {
    mkdir bin
    cp "$(variant passive -DWAKE_PASSIVE)" "bin/passive$$"
    start_puppet "bin/passive$$"
    run -1 --separate-stderr wakelog why "passive$$" 'func rare'
    [[ $output == "No trace"*WAKE_PASSIVE* ]]
    run -1 --separate-stderr env -C bin wakelog why "passive$$" 'func rare'
    [[ $output == "No trace"*WAKE_PASSIVE* ]]

    cp "$(program puppet)" "bin/apart$$"
    WAKELOG_DIR=$PWD/elsewhere start_puppet "bin/apart$$"
    run -1 --separate-stderr wakelog why "apart$$" 'func rare'
    [[ $output == "Traced elsewhere"*" $PID" ]]
}

@test "a kernel's site with a class is reached only by naming it" {
    echo 'drm/x.c:5 [drm]f =_ "flip" class:KMS' >control
    run -1 wakelog why ./control 'module drm'
    same "${lines[-1]}" "    wakelog set kernel 'file drm/x.c line 5 class KMS +p'"
}

@test "a selector with flags is refused" {
    run -2 wakelog why "$(program puppet)" 'func rare +p'
    [[ $output == *"without its flags"* ]]
}
