#!/bin/bash
# Small libraries with a site, and control files of two eras.
set -euo pipefail
root=$(cd "$(dirname "$0")/../../.." && pwd)

"${CC:-cc}" -Os -s -shared -fPIC -nostdlib -Wl,-z,noseparate-code -I"$root/include" \
    -o "$1/library" "$root/tests/programs/puppet_plugin.c"
if command -v x86_64-w64-mingw32-gcc >/dev/null; then
    x86_64-w64-mingw32-gcc -Os -s -shared -nostdlib -Wl,--noinhibit-exec -I"$root/include" \
        -o "$1/library.dll" "$root/tests/programs/puppet_plugin.c" 2>/dev/null || [ -s "$1/library.dll" ]
fi
cat >"$1/control" <<'END'
# filename:lineno [module]function flags format
net/a.c:10 [net]up =pmf "port "%d"\tup\n" class:LINK
net/a.c:11 [net]up =_ "odd" class unknown, _id:9
demo.c:5 [demo]run =_ "tagged\n <wake:T3L 04 RING demo>"
/usr/src/svc.c:323 [sunrpc]init - "\011old\012"
END
