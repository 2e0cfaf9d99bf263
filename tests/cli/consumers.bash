# shellcheck shell=bash
# The tools that read exports. `scripts/install-deps ci` puts some of them in build-ci/.

PATH=$PATH:/usr/lib/systemd:/usr/sbin
OTLP_PYTHON=${WAKELOG_OTLP_PYTHON:-$ROOT/build-ci/otlp/bin/python}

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
