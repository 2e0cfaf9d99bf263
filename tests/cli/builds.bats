#!/usr/bin/env bats
# Ordinary builds of other projects, which a header's tricks could break or mislead.
load helpers

setup() {
    setup_sandbox
    ! sanitized || skip "these builds need a library without sanitizers"
    LINK=(-L"$BUILD" -Xlinker -rpath="$BUILD" -lwakelog)
    export CPATH=$ROOT/include
}

# records EXPECTED COMPILER ARGUMENT...: builds and runs ./app, and compares its messages.
records() {
    echo "${*:2}"
    rm -rf "$WAKELOG_DIR"
    "${@:2}" -o app "${LINK[@]}"
    ./app
    diff <(echo "$1") <(wakelog show --bare | paste -sd ,)
}

@test "either syntax of assembly, and every code model" {
    [ "$(uname -m)" = x86_64 ] || skip "these flags are for x86-64"
    need clang
    printf '%s\n' '#include <wakelog.h>' \
        'int main(int c, char **v) { WAKE_INFO("a %d", c); WAKE_LOG(c + 2, "b%s", *v + 5); }' >app.c
    for compiler in gcc clang; do
        for flags in -masm=intel -mcmodel=medium -mcmodel=large '-mcmodel=large -fno-pie -no-pie' \
            '-masm=intel -mcmodel=large -fPIC -O2'; do
            # shellcheck disable=SC2086
            records 'a 1,b' "$compiler" $flags app.c
        done
    done
}

@test "functions with a CPU target of their own, and OpenMP regions" {
    [ "$(uname -m)" = x86_64 ] || skip "these targets are for x86-64"
    cat >app.c <<'C'
#include <wakelog.h>
WAKE_ENUM(table, 1);
#define SITES(n) WAKE_SCOPE(); WAKE_LOG(n + 2, "%s %d", WAKE_NAME(table, n), WAKE_ENABLED(n))
__attribute__((target("arch=nocona"))) static void tuned(int n) { SITES(n); }
__attribute__((target("general-regs-only"))) static void bare(int n) { SITES(n); }
int main(void) {
    int n = 1;
    tuned(n);
    bare(n);
#pragma omp parallel default(none) shared(n, wake_names_table) num_threads(1)
    { SITES(n); }
}
C
    for compiler in gcc g++; do
        records '1 1,1 1,1 1' "$compiler" -O2 -fopenmp -Wall -Werror app.c
    done
}

@test "a site in a constexpr function runs only at run time" {
    need clang++
    cat >app.cc <<'C'
#include <wakelog.h>
constexpr int half(int n) { WAKE_INFO("%d", n); WAKE_LOG(n, "%d", WAKE_ENABLED(3)); return n / 2; }
static_assert(half(4) == 2, "");
int main(int c, char **) { return half(c + 3) != 2; }
C
    for compiler in g++ clang++; do
        records 4,1 "$compiler" -std=c++17 app.cc
        records 4,1 "$compiler" -std=c++20 -Wall -Werror app.cc
        "$compiler" -std=c++17 -DWAKE_DISABLE -fsyntax-only app.cc
    done
}

@test "a site in a C++20 module" {
    need clang++-19
    printf '%s\n' 'module;' '#include <wakelog.h>' 'export module net;' \
        'export inline void ping() { WAKE_SCOPE(); WAKE_INFO("ping %d", 1); }' >net.cppm
    echo 'import net; int main() { ping(); }' >app.cc
    clang++-19 -std=c++20 net.cppm --precompile -o net.pcm
    records 'ping 1' clang++-19 -std=c++20 -fmodule-file=net=net.pcm net.pcm app.cc
}

@test "CUDA: a site traces on the host, and vanishes on the device" {
    need nvcc
    cat >app.cu <<'C'
#include <wakelog.h>
WAKE_ENUM(table, 1);
__host__ __device__ int square(int n) { WAKE_SCOPE(); WAKE_INFO("%s", WAKE_NAME(table, n)); return n * n; }
__global__ void kernel(int *p) { *p = square(*p); }
int main(int c, char **) { WAKE_TAG("count", c); return square(c) != 1; }
C
    records 1 nvcc app.cu
}

@test "after a precompiled header, a file still sets its own module and level" {
    echo '#include <wakelog.h>' >pch.h
    printf '%s\n' '#define WAKE_MODULE "net"' '#define WAKE_MAX_LEVEL WAKE_LEVEL_INFO' \
        '#include <wakelog.h>' 'int main(void) { WAKE_INFO("kept"); WAKE_DEBUG("gone"); }' >port.c
    gcc -x c-header pch.h -o pch.h.gch
    records kept gcc -Winvalid-pch -Werror -include pch.h port.c
    [ "$(wakelog show --json | jq -r 'select(.func).module')" = net ]
    run wakelog why name:app 'file port.c level debug'
    [[ $output == *WAKE_MAX_LEVEL* ]]
}

@test "in a unity build each file has its own module" {
    printf '%s\n' '#define WAKE_MODULE "net"' '#include <wakelog.h>' \
        'static void a(void) { WAKE_INFO("a"); }' '#undef WAKE_MODULE' >a.c
    printf '%s\n' '#include <wakelog.h>' 'int main(void) { a(); WAKE_INFO("b"); }' >b.c
    printf '#include "%s.c"\n' a b >all.c
    for compiler in gcc g++; do
        records a,b "$compiler" -Wall -Werror all.c
        [ "$(wakelog show --json | jq -r 'select(.func).module' | paste -sd ,)" = net,b ]
    done
}

@test "the entries of a table may hold commas" {
    cat >app.cc <<'C'
#include <wakelog.h>
template <int a, int b> struct Sum { enum { value = a + b }; };
enum { LAST = 999 };
WAKE_ENUM(table, ',', '(', '\'', Sum<1, 2>::value, 1 << 9, 1'000, LAST);
int main() {
    static const int values[] = {'(', 3, 512, 999};
    for (int n : values)
        WAKE_INFO("%s", WAKE_NAME(table, n));
}
C
    records "'(',Sum<1, 2>::value,1 << 9,LAST" g++ -std=c++14 app.cc
}

@test "an object for %s does not compile, and the error says what to do" {
    printf '%s\n' '#include <string>' '#include <wakelog.h>' \
        'int main() { WAKE_TRACE("%s", std::string()); }' >app.cc
    run -1 g++ -w -fsyntax-only app.cc
    [[ $output == *'c_str()'* ]]
}

@test "methods of one name are told apart, and a template stays one site" {
    need clang++
    cat >app.cc <<'C'
#include <wakelog.h>
namespace net { namespace {
struct Port {
    Port() { WAKE_INFO("a"); }
    const char *open(int) const { WAKE_INFO("b"); [] { WAKE_INFO("c"); }(); return ""; }
    bool operator<(int) { WAKE_INFO("d"); return true; }
};
} }
template <class T> struct Disk { static Disk<T> open() { WAKE_INFO("e"); return {}; } };
int main() {
    net::Port port;
    port.open(port < 1);
    Disk<int>::open(), Disk<void (*)(int)>::open();
    WAKE_INFO("f");
}
C
    names='net::Port::Port net::Port::operator< net::Port::open net::Port::open::operator()'
    for compiler in g++ clang++; do
        records a,d,b,c,e,e,f "$compiler" app.cc
        wakelog record -o "$compiler.wakez" -- ./app
        diff <(echo "$names Disk::open Disk::open null") \
            <(wakelog show --json "$compiler.wakez" | jq -r 'select(.func).full_func' | paste -sd ' ')
        [ "$(wakelog list ./app --match 'func open' | wc -l)" = 2 ]
        [ "$(wakelog list ./app --match 'func net::*' | wc -l)" = 4 ]
        WAKELOG='func Port::open -r' records a,d,c,e,e,f "$compiler" app.cc
    done
}

@test "coroutines that overlap on one thread each get their own duration" {
    cat >app.cc <<'C'
#include <coroutine>
#include <unistd.h>
#include <wakelog.h>
struct Task {
    struct promise_type {
        Task get_return_object() { return {std::coroutine_handle<promise_type>::from_promise(*this)}; }
        std::suspend_never initial_suspend() { return {}; }
        std::suspend_never final_suspend() noexcept { return {}; }
        void return_void() {}
        void unhandled_exception() {}
    };
    std::coroutine_handle<> handle;
};
Task serve() { WAKE_SCOPE(); co_await std::suspend_always{}; }
int main() {
    Task a = serve();
    usleep(100000);
    Task b = serve();
    a.handle.resume();
    usleep(20000);
    b.handle.resume();
}
C
    WAKELOG=+r records '[,[,],]' g++ -std=c++20 app.cc
    wakelog show --json | jq -se 'map(select(.kind == "exit").duration_ns) | .[0] > 9e7 and .[1] > 1.8e7'
}

@test "WAKE_DISABLE needs only C11" {
    need tcc
    cat >app.c <<'C'
#include <string.h>
#include <wakelog.h>
enum { ONE = 1 };
WAKE_ENUM(table, ONE);
WAKE_CLASS(KIND, 1);
int main(int c, char **v) {
    char text[8];
    WAKE_SCOPE();
    WAKE_TAG("count", c++);
    WAKE_TAG("name", *v);
    WAKE_ENTER();
    WAKE_INFO("none");
    WAKE_ONCE(1, "%d", c++);
    WAKE_LOG(c, "%d", c++);
    WAKE_LOG_WITH(1, (wake_formatter_fn *)0, "%V", c++);
    WAKE_AT(1, 1, KIND, "%s %d", WAKE_NAME(table, c), c++);
    WAKE_EVERY(1, 2, "%d", c++);
    WAKE_HEX(1, "", *v, 1);
    WAKE_EXIT();
    wake_log(1, "m", "%d", c);
    return WAKE_ENABLED(1) || wake_control("+p") || strcmp(WAKE_NAME_TO(text, 8, table, c), "ONE");
}
C
    tcc -Wall -Werror -I"$ROOT/include" -DWAKE_DISABLE app.c -o app
    ./app
}

@test "a plugin with much thread-local data loads with the static library inside" {
    printf '%s\n' '#include <wakelog.h>' '__thread char scratch[65536];' \
        'void go(void) { WAKE_INFO("%d", ++scratch[0]); }' >plugin.c
    gcc -shared -fPIC plugin.c "$BUILD/libwakelog.a" -o plugin.so
    printf '%s\n' '#include <dlfcn.h>' \
        'int main(void) { ((void (*)(void))dlsym(dlopen("./plugin.so", RTLD_NOW), "go"))(); }' >host.c
    LINK=(-ldl)
    records 1 gcc host.c
}

@test "wakelog-static.pc suits a static PIE" {
    DESTDIR='' cmake --install "$BUILD" --prefix "$PWD/prefix" >/dev/null
    printf '%s\n' '#include <wakelog.h>' 'int main(void) { WAKE_INFO("hello"); }' >app.c
    read -ra LINK < <(pkg-config --cflags --libs "$(find prefix -name wakelog-static.pc)")
    records hello gcc -static-pie app.c
}
