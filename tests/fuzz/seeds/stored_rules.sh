#!/bin/bash
# One stored rule, "func up +p", as lib/rules/list.c lays it out.
set -euo pipefail

# words NUMBER...: each as 32 bits. None is over 255.
words() {
    local number
    for number; do
        printf '%b\0\0\0' "\\0$(printf %o "$number")"
    done
}

{
    words 1 0                   # the count
    words 0 1 0 0 0 0 0 0 0 4   # the selector, and the text
    words 0 0 0 0               # no deadline and no limit
    printf '\2\0\4\0\0\0\0\0'   # sets p, and came from the command
    printf '\0up\0func up +p\0' # the strings
} >"$1/one_rule"
