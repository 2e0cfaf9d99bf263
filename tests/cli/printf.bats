#!/usr/bin/env bats
# Messages are what snprintf gives, whether they are printed at once or decoded later.

load helpers

# agrees CASE: the decoded messages are snprintf's, and the printed lines are show's.
agrees() {
    local cases
    cases=$(program printf_cases)
    WAKELOG=+p WAKELOG_SIZE=32M "$cases" "$1" >expected 2>printed
    [ -s expected ]
    wakelog show --bare >decoded
    cmp expected decoded
    wakelog show | grep -av '^-- ' | cmp - printed
}

@test "random formats and arguments" {
    agrees random
}

@test "records that are not printed hold the same" {
    local name
    for name in random awkward long; do
        WAKELOG_SIZE=32M "$(program printf_cases)" $name >expected
        wakelog show --bare | cmp - expected
    done
}

@test "bit-fields, reused buffers, unterminated and null strings" {
    agrees awkward
}

@test "long strings are cut with a mark, and what follows is intact" {
    agrees long
}

@test "%m on the first call of a program and of a thread" {
    agrees errno
}

@test "%m and errno outlast a failing output" {
    "$(program printf_cases)" errno >expected 2>/dev/full
    wakelog show --bare | cmp - expected
    [ "$(uniq expected)" = "Not a directory" ]
}

@test "the program's locale has no say" {
    localedef -i de_DE -f ISO-8859-1 "$PWD/de_DE" || skip "localedef needs the package locales"
    LOCPATH=$PWD LC_ALL=de_DE WAKELOG=+p "$(program printf_cases)" locale >expected 2>printed
    wakelog show --bare | cmp - expected
    grep -qFf expected printed
}

@test "the flags t m f s l print the kernel's prefix, and show keeps the usual one" {
    run -0 env WAKELOG='+tmfl' "$(program output_steps)" hello
    [[ $output =~ ^\[[0-9]+\]\ output_steps:take_step:[0-9]+:\ hello$ ]]
    wakelog show | grep -E '^[-0-9T:.]{29}Z [0-9]+/[0-9]+ warn output_steps output_steps.c:[0-9]+ take_step: hello$'
}
