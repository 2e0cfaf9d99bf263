#!/bin/bash
# Seeds for tests/fuzz/render.c, written into the folder $1.
set -eu
three='\003\0\0\0\0\0\0\0'
printf '\0%s\0%b' 'port %d lid %#*lx %p %m' "$three$three$three$three$three" >"$1/integers"
printf '\0%s\0%b' '%-8s %.3f %g %Lf' "${three}a\nc     12345678abcdefgh${three}1.5     " >"$1/strings"
printf '\4%s\0%b' 'label' "$three${three}abc     " >"$1/hex"
