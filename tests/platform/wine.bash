# shellcheck shell=bash
# One Wine prefix for all suites, in the build folder. Making it takes some seconds, and 700 MB.

# Debian's Wine has no preloader. Now and then a random heap lies on a page that it needs, and then it
# exits with 1.
fix_addresses_of_wine() {
    setarch -R true 2>/dev/null || return 0
    mkdir -p "$BATS_FILE_TMPDIR/bin"
    printf '#!/bin/sh\nexec setarch -R %s "$@"\n' "$(command -v wine)" >"$BATS_FILE_TMPDIR/bin/wine"
    chmod +x "$BATS_FILE_TMPDIR/bin/wine"
    export PATH=$BATS_FILE_TMPDIR/bin:$PATH
}

# start_wine: its server stays for a minute after the last program, so that each starts quickly.
start_wine() {
    export WINEPREFIX=$BUILD/wine WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe='
    export LC_ALL=C.UTF-8 # for names that are not ASCII
    unset DISPLAY
    mkdir -p "$WINEPREFIX"
    fix_addresses_of_wine
    # With no descriptor of ours, or bats would wait for Wine's services.
    flock --close "$WINEPREFIX" python3 -c 'import subprocess as s
for command in ["wineserver", "-p60"], ["wine", "cmd", "/c", "exit"]:
    s.run(command, stdin=s.DEVNULL, stdout=s.DEVNULL, stderr=s.DEVNULL)'
}
