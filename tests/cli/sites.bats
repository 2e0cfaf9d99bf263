#!/usr/bin/env bats
# What a site stores and when, and the sites that count or format for themselves.
load helpers

# build_c <SOURCE: makes ./app.
build_c() {
    { printf '#include <%s.h>\n' wakelog errno stdio stdlib string && cat; } >app.c
    compile app app.c "$@"
}

shown() { wakelog show --bare "$@" | paste -sd ,; }

@test "a trace and its archive hold what was logged, and nothing of its neighbours" {
    export KEY=SECRET_aSECRET_bSECRET_cSECRET_dkKEYHIGH WAKELOG_SIZE=32M
    "$(program leaks)" >expected
    wakelog show --bare | cmp - expected
    run -1 grep -caE 'SECR|CRET|KEY|HIGH' "$WAKELOG_DIR"/*.wake
    wakelog record -o run.wakez -- "$(program leaks)" >/dev/null
    wakelog show --bare run.wakez | cmp - expected
}

@test "a string of any length and alignment is whole, at any place among the values" {
    build_c <<'C'
#define BOTH(format, ...) WAKE_DEBUG(format, __VA_ARGS__); printf(format "\n", __VA_ARGS__)
int main(void) {
    static char room[2200];
    for (int i = 0; i < 2600; i++) {
        int length = i < 2500 ? i % 101 : 1850 + (i - 2500) * 3;
        char *s = room + i % 16;
        long n = -i;
        for (int k = 0; k < length; k++)
            s[k] = (char)('a' + (i + k) % 26);
        s[length] = 0;
        BOTH("<%s>", s);
        BOTH("<%s> %d", s, i);
        BOTH("%d <%s> %d %hhd", i, s, -i, i);
        BOTH("%d %d <%s>", i, -i, s);
        BOTH("%d %ld %d <%s> %.1f", i, n, i, s, i / 2.0);
        BOTH("%c %d %d %d <%s> %d", 'x', i, i, i, s, i);
        BOTH("%d %d %d %d %d <%s>", 1, 2, 3, 4, i, s);
        BOTH("<%s> %d <%s> <%s>", s, i, s + length / 2, s + length);
        BOTH("<%s> %d %d %d %d %d <%s>", s, 1, 2, 3, 4, i, s);
    }
}
C
    WAKELOG_SIZE=32M WAKELOG_CLOCK=cycles ./app >expected
    wakelog show --bare | cmp - expected
}

@test "strings that end a block of the heap do not trouble Valgrind" {
    need valgrind
    ! sanitized || skip "Valgrind cannot run a sanitized program"
    build_c <<'C'
int main(void) {
    for (size_t i = 0; i < 20000; i++) {
        size_t skip = i % 17, length = i % 67;
        char *block = malloc(skip + length + 1);
        memset(block + skip, 'x', length);
        block[skip + length] = 0;
        WAKE_DEBUG("%s", block + skip);
        free(block);
    }
}
C
    WAKELOG_CLOCK=cycles valgrind --quiet --error-exitcode=1 ./app
}

@test "an argument may be a temporary, a bit-field, an array or a float" {
    build_c <<'C'
struct name { char text[8]; };
static struct name name_of(int n) { return (struct name){{(char)('a' + n)}}; }
int main(void) {
    struct { int small : 3; unsigned long wide : 40; } bits = {-2, 1UL << 39};
    char array[] = "array";
    WAKE_INFO("%s %d %lx %s %.1f %s", name_of(1).text, bits.small, (unsigned long)bits.wide, array,
              1.5f, ((const char *[]){"no", "yes"})[1]);
    WAKE_INFO("%Lg %d", 2.5L, 7);
}
C
    ./app
    [ "$(shown)" = 'b -2 8000000000 array 1.5 yes,2.5 7' ]
}

@test "a site that runs before its object's constructor is recorded, under the rules" {
    printf '%s\n' '#include <wakelog.h>' \
        'void early(void) { WAKE_INFO("on"); WAKE_TRACE("off"); WAKE_TRACE("asked"); }' \
        'int main(void) { WAKE_INFO("main"); }' >app.c
    echo 'void early(void); __attribute__((constructor)) static void run(void) { early(); }' >lib.c
    compile libearly.so -shared -fPIC lib.c
    compile app app.c -Wl,--no-as-needed ./libearly.so
    WAKELOG='format asked +r' ./app
    [ "$(shown)" = on,asked,main ]
}

@test "a conversion that the program has registered reads as printf prints it" {
    build_c -Wno-format -Wno-unused-parameter <<'C'
#include <printf.h>
static int print(FILE *f, const struct printf_info *i, const void *const *a) {
    return fprintf(f, "<%s:%d>", *(char **)a[0], *(int *)a[1]);
}
static int takes(const struct printf_info *i, size_t n, int *types, int *size) {
    if (n > 0) types[0] = PA_STRING;
    if (n > 1) types[1] = PA_INT;
    return 2;
}
int main(void) {
    register_printf_specifier('N', print, takes);
    WAKE_INFO("%N on %s %y", "a", 3, "eth0");
    wake_log(WAKE_LEVEL_INFO, "m", "%N on %s", "b", 4, "eth1");
}
C
    ./app
    [ "$(shown)" = '<a:3> on eth0 %y,<b:4> on eth1' ]
}

@test "WAKE_ONCE and WAKE_EVERY count all copies of a site, and the rest are limited" {
    build_c <<'C'
static int evaluated;
__attribute__((always_inline)) static inline void step(int i) {
    WAKE_ONCE(WAKE_LEVEL_INFO, "once %d", evaluated++);
    WAKE_EVERY(WAKE_LEVEL_INFO, 4, "every %d", i);
}
int main(void) {
    for (int i = 0; i < 10; i += 2) { step(i); step(i + 1); }
    return evaluated != 1;
}
C
    ./app
    [ "$(wakelog show --json | jq -r 'select(.kind == "log").msg' | paste -sd ,)" = \
        'once 0,every 0,every 4,every 8' ]
    [ "$(wakelog show --json | jq -s 'map(select(.kind == "limited").count) | add')" = 16 ]
}

@test "WAKE_LOG_WITH runs its formatter only when on, and keeps its format" {
    build_c <<'C'
static int calls;
static int formatter(char *to, size_t size, const char *format, va_list list) {
    int width = va_arg(list, int);
    calls++;
    errno = 0;
    return snprintf(to, size, "%c%0*d%%s", *format, width, 7);
}
int main(void) {
    errno = EDOM;
    WAKE_LOG_WITH(WAKE_LEVEL_TRACE, formatter, "off %V", 1);
    WAKE_LOG_WITH(WAKE_LEVEL_ERROR, formatter, "a %V %s", 2);
    if (calls != 1 || errno != EDOM)
        return 1;
    WAKE_LOG_WITH(WAKE_LEVEL_INFO, formatter, "b %V", 3000);
    WAKE_LOG_WITH(WAKE_LEVEL_INFO, formatter, "c %V", 30000);
}
C
    run -0 wakelog record -o run.wakez -- ./app
    [[ $output == *': a07%s'* ]]
    [ "$(shown run.wakez --match 'format "a %V"')" = 'a07%s' ]
    [ "$(shown run.wakez --match 'format "b %V"')" = "$(printf 'b%03000d%%s' 7)" ]
    [[ $(shown run.wakez --match 'format "c %V"') == c000*'...[cut]' ]]
    wakelog list ./app | grep -F '"off %V"'
}
