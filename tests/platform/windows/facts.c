/* Usage: facts WHAT
 * Logs what only Windows can show. It exits with 1 if something that it checks itself is wrong. */
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <windows.h>

#include <wakelog.h>

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wformat" /* no compiler knows all of these */
#pragma GCC diagnostic ignored "-Wformat-extra-args"
static int log_formats(void)
{
    for (int round = 0; round < 3000; round++) { /* enough for the fast path */
        WAKE_INFO("%I64x %I64d|%-8I64u|%08I32d %Iu %Id", 0x1122334455667788ULL, -(1LL << 40), 7ULL,
                  -5, (size_t)1 << 33, (ptrdiff_t)-2);
        WAKE_INFO("%ld %lx %lu", -1L, -1L, 4000000000UL);
    }
    WAKE_INFO("%S %ls %ws %hs %hS|%5.2S|%C%lc%wc%hC", L"na\u00efve", L"\U0001f600", L"w", "h", "hS",
              L"cut", L'\u20ac', L'b', L'c', 'd');
    WAKE_INFO("%p %.3Lf %d", (void *)0xABCDEF, 2.5L, 1);
    errno = ENOENT;
    WAKE_INFO("%m");
    errno = ECONNREFUSED;
    WAKE_INFO("%m");
    return 1;
}
#pragma GCC diagnostic pop

static void clobber_errors(void *context, const struct wake_event *event)
{
    snprintf(context, 80, "%s %s %s", event->thread, event->tags, event->message);
    errno = 0;
    SetLastError(0);
}

static char sunk[80];

/* The first calls of a thread and of a site, new chunks, the growth of the pool, and printing. */
static DWORD WINAPI keep_errors(void *name)
{
    FARPROC set_name = GetProcAddress(GetModuleHandleA("kernelbase.dll"), "SetThreadDescription");
    ((HRESULT(*)(HANDLE, const wchar_t *))(void (*)(void))set_name)(GetCurrentThread(), name);
    errno = EDOM;
    SetLastError(1234);
    WAKE_TAG("job", 7);
    for (int i = 0; i < 20000; i++) {
        WAKE_SCOPE();
        WAKE_DEBUG("filler %d %s", i, "text");
        wake_log(WAKE_LEVEL_DEBUG, "other", "bridged %d", i);
    }
    WAKE_HEX(WAKE_LEVEL_INFO, "bytes", "abc", 3);
    WAKE_ERROR("last error %lu", GetLastError());
    return GetLastError() == 1234 && errno == EDOM;
}

static DWORD run_thread(LPTHREAD_START_ROUTINE function, void *argument)
{
    DWORD result = 0;
    HANDLE thread = CreateThread(NULL, 0, function, argument, 0, NULL);
    WaitForSingleObject(thread, INFINITE);
    GetExitCodeThread(thread, &result);
    CloseHandle(thread);
    return result;
}

static int log_errors(void)
{
    static wchar_t name[] = L"w\u00f6rker";
    return wake_add_sink(WAKE_LEVEL_ERROR, clobber_errors, sunk) == 0 &&
           run_thread(keep_errors, name) &&
           strcmp(sunk, "w\xc3\xb6rker job=7 last error 1234") == 0;
}

/* Windows soon gives the number of an ended thread to another, which must not get its tags. */
static DWORD WINAPI log_once(void *number)
{
    if ((uintptr_t)number % 2)
        wake_tag("odd", 1);
    WAKE_INFO("thread %u", (unsigned)(uintptr_t)number);
    return 1;
}

static int log_from_threads(void)
{
    int has_second_copy = LoadLibraryA("plugin_with_copy.dll") != NULL;
    for (uintptr_t number = 0; number < 600; number++)
        run_thread(log_once, (void *)number);
    return has_second_copy;
}

static DWORD WINAPI print_for_ever(void *unused)
{
    while (!unused)
        WAKE_WARN("busy");
    return 0;
}

/* The exit ends threads that hold the library's locks. */
static int exit_among_threads(void)
{
    for (int i = 0; i < 3; i++)
        CreateThread(NULL, 0, print_for_ever, NULL, 0, NULL);
    Sleep(50);
    return LoadLibraryA("plugin_with_copy.dll") != NULL;
}

/* The loader's lock and the library's are taken in either order. */
static int load_among_threads(void)
{
    for (int i = 0; i < 2; i++)
        CreateThread(NULL, 0, print_for_ever, NULL, 0, NULL);
    for (uintptr_t round = 0; round < 30; round++) {
        CloseHandle(CreateThread(NULL, 0, log_once, (void *)round, 0, NULL));
        if (!FreeLibrary(LoadLibraryA("plugin_with_copy.dll")))
            return 0;
    }
    return 1;
}

static int print_lines(void)
{
    static char long_text[3001];
    memset(long_text, 'x', sizeof long_text - 1);
    WAKE_WARN("link %d is down", 3);
    WAKE_ERROR("%s%s.", long_text, long_text);
    return 1;
}

static int print_across_rotation(void)
{
    WAKE_WARN("before");
    int moved = MoveFileA("app.log", "app.log.1");
    Sleep(250);
    WAKE_WARN("after");
    return moved;
}

static int print_to_reopened_stream(void)
{
    if (!freopen("app.log", "a", stderr))
        return 0;
    WAKE_WARN("first");
    fputs("second ", stderr);
    fflush(stderr);
    WAKE_WARN("third");
    return 1;
}

static int print_to_stalled_pipe(void)
{
    const char *name = "\\\\.\\pipe\\wakelog-facts";
    char first[6] = "";
    DWORD got = 0;
    HANDLE pipe = CreateNamedPipeA(name, PIPE_ACCESS_INBOUND, 0, 1, 4096, 4096, 0, NULL);
    if (wake_set_output(name) != 0)
        return 0;
    for (int i = 0; i < 1000; i++)
        WAKE_WARN("piped %d", i);
    return ReadFile(pipe, first, 5, &got, NULL) && strcmp(first, "piped") == 0;
}

static int refuse(void)
{
    return wake_catch_crashes() == -ENOTSUP && wake_set_output("syslog") == -ENOTSUP &&
           wake_set_output("journal") == -ENOTSUP && wake_start(NULL, 0) == -EALREADY &&
           wake_detach() == 0;
}

static int print_path(void)
{
    return wake_trace_path() && puts(wake_trace_path()) >= 0;
}

static int log_from_elsewhere(void);

int main(int count, char **words)
{
    static const struct {
        const char *name;
        int (*run)(void);
    } table[] = {{"formats", log_formats},
                 {"errors", log_errors},
                 {"threads", log_from_threads},
                 {"exit", exit_among_threads},
                 {"print", print_lines},
                 {"rotate", print_across_rotation},
                 {"reopen", print_to_reopened_stream},
                 {"pipe", print_to_stalled_pipe},
                 {"refuse", refuse},
                 {"path", print_path},
                 {"elsewhere", log_from_elsewhere},
                 {"load", load_among_threads}};
    for (size_t i = 0; count == 2 && i < sizeof table / sizeof *table; i++)
        if (strcmp(words[1], table[i].name) == 0)
            return !table[i].run();
    return 2;
}

#line 1 "C:\\src\\net\\port.c"
static int log_from_elsewhere(void)
{
    WAKE_TRACE("from a path with backslashes");
    return 1;
}
