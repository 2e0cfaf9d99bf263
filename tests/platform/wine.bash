# shellcheck shell=bash
# One Wine prefix for all suites, in the build folder. Making it takes some seconds, and 700 MB.

# start_wine: its server stays for a minute after the last program, so that each starts quickly.
start_wine() {
    export WINEPREFIX=$BUILD/wine WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe='
    export LC_ALL=C.UTF-8 # for names that are not ASCII
    unset DISPLAY
    mkdir -p "$WINEPREFIX"
    # With no descriptor of ours, or bats would wait for Wine's services.
    flock --close "$WINEPREFIX" python3 -c 'import subprocess as s
for command in ["wineserver", "-p60"], ["wine", "cmd", "/c", "exit"]:
    s.run(command, stdin=s.DEVNULL, stdout=s.DEVNULL, stderr=s.DEVNULL)'
}
