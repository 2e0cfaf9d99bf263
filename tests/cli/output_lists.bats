#!/usr/bin/env bats
# Several outputs, each with a level.

load helpers

setup() {
    setup_sandbox
    STEPS=$(program output_steps)
    export WAKELOG=+p WAKELOG_FORMAT='{msg}'
}

@test "each output takes its level and more severe ones" {
    WAKELOG_OUTPUT='stderr@error,a@info,b,stdout@off' "$STEPS" levels=x >out 2>err
    [ "$(xargs <err)/$(xargs <a)/$(xargs <b)/$(xargs <out)" = "x1/x1 x2 x3/x1 x2 x3 x4/" ]
}

@test "a list may have spaces, capitals, a last comma, a CR, and an output twice" {
    WAKELOG_OUTPUT=$' stderr @ ERROR , a@Warning, ./a@error,\r' "$STEPS" levels=x 2>err
    [ "$(xargs <err)/$(xargs <a)" = "x1/x1 x2" ]
    [ "$(WAKELOG_OUTPUT=$'stdout \r' "$STEPS" one)" = one ]
}

@test "a value with no level is one path, whatever it holds" {
    for name in a,b getty@tty1.log me@host ' a'; do
        WAKELOG_OUTPUT=$name "$STEPS" one
        [ "$(cat "$name")" = one ]
    done
    "$STEPS" rules=file:c@warn one
    [ "$(cat c@warn)" = one ]
}

@test "a bad list gets one line and stderr, and makes no file" {
    for list in stderr@wran stderr@ '"stderr@warn"' 'stderr@warn;a@info' 'stderr@warn a' \
        a@info,b@loud @warn a@info,missing/b@info a@info,2,3,4,5,6,7,8,9; do
        run -0 env WAKELOG_OUTPUT="$list" "$STEPS" one
        [[ ${lines[0]} == "wakelog: WAKELOG_OUTPUT is ignored: cannot print to '"* ]]
        [ "${lines[*]:1}" = one ]
        [ ! -e a ]
    done
}

@test "wake_set_output changes all or nothing, and closes the files that it leaves" {
    # shellcheck disable=SC2016
    "$STEPS" output=a@warn one output=b@warn,missing/c two output=stderr@loud three output= four \
        'sh=! ls -l /proc/$PPID/fd | grep /a$' >results 2>err
    [ "$(xargs <results)/$(xargs <a)/$(xargs <err)" = "0 -2 -22 0/one two three/four" ]
    [ ! -e b ]
}

@test "outputs keep apart when the program closes their descriptors" {
    WAKELOG_OUTPUT=a@error,b@warn,c@info "$STEPS" daemon=data levels=x
    [ "$(xargs <a)/$(xargs <b)" = "x1/without descriptors x1 x2" ]
    [ "$(xargs <c)" = "without descriptors x1 x2 x3" ]
}

@test "threads lose no line while outputs and formats change" {
    WAKELOG_OUTPUT=a "$STEPS" move=3000
    [ "$(cat a b | grep -cE '^(warn )?line [0-9]+ of a flood$')" = 12000 ]
}

@test "why names every output, and the level that silences a site" {
    WAKELOG_OUTPUT=stderr@error,log@info "$STEPS" levels=x
    run wakelog why output_steps 'func print_each_level level debug'
    [[ $output == *"no output takes the level debug"*"its stderr (error only); the file log (info and more severe)"* ]]
    run wakelog why output_steps 'func print_each_level level info'
    [[ $output == *"Printed somewhere else"*"the file log"* ]]
    run wakelog why output_steps 'func print_each_level level error'
    [[ $output == *"Printed: "* ]]
}
