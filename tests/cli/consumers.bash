# shellcheck shell=bash
# The tools that read exports. `scripts/install-deps ci` puts some of them in build-ci/.

PATH=$PATH:/usr/lib/systemd:/usr/sbin
OTLP_PYTHON=${WAKELOG_OTLP_PYTHON:-$ROOT/build-ci/otlp/bin/python}

# use_debian_13 PROGRAM...: these names now mean the programs of Debian 13, with its libraries.
use_debian_13() {
    local usr=$ROOT/build-ci/debian-13/usr name libraries loader
    [ -d "$usr" ] || skip "needs the packages of Debian 13, from scripts/install-deps ci on Debian 12"
    libraries=$(dirname "$usr"/lib/*/libc.so.6)
    loader=("$libraries"/ld-linux*)
    export RSYSLOG_MODDIR=$libraries/rsyslog/
    mkdir debian-13
    for name; do
        printf '#!/bin/bash\nexec %q --library-path %q %q "$@"\n' "${loader[0]}" \
            "$libraries:$libraries/systemd" "$(PATH=$usr/bin:$usr/sbin:$usr/lib/systemd type -P "$name")" \
            >"debian-13/$name"
    done
    chmod +x debian-13/*
    PATH=$PWD/debian-13:$PATH
}

need_otlp() {
    "$OTLP_PYTHON" -c 'import opentelemetry.proto' 2>/dev/null ||
        skip "set WAKELOG_OTLP_PYTHON to a Python that has opentelemetry-proto"
}

decode_otlp() { "$OTLP_PYTHON" "$ROOT/tests/consumers/otlp.py"; }

need_perfetto() {
    need node
    PERFETTO=$(find "$ROOT/build-ci/perfetto/" -name engine_bundle.js -printf %h -quit 2>/dev/null) || true
    [ -n "$PERFETTO" ] || skip "needs Perfetto, from scripts/install-deps ci"
}

# perfetto TRACE QUERY...: prints one value for each query.
perfetto() { node "$ROOT/tests/consumers/perfetto.js" "$PERFETTO" "$@"; }
