#include "tool/system/streams.h"

#include "tool/shim/handles.h"

/* The console outlives the command, so it gets these back. */
static UINT first_code_page;
static DWORD first_mode;

static HANDLE console(void)
{
    return handle_of(isatty(STDOUT_FILENO) ? STDOUT_FILENO : STDERR_FILENO);
}

static void restore_console(void)
{
    SetConsoleOutputCP(first_code_page);
    SetConsoleMode(console(), first_mode);
}

static BOOL WINAPI restore_at_interrupt(DWORD event)
{
    (void)event;
    restore_console();
    return FALSE;
}

void streams_prepare(void)
{
    _setmode(_fileno(stdout), O_BINARY);
    _setmode(_fileno(stderr), O_BINARY);
    setvbuf(stderr, NULL, _IONBF, 0);
    if (!GetConsoleMode(console(), &first_mode))
        return;
    /* Or the C runtime would write each byte by itself, and so split characters. */
    if (isatty(STDOUT_FILENO))
        setvbuf(stdout, NULL, _IONBF, 0);
    first_code_page = GetConsoleOutputCP();
    atexit(restore_console);
    SetConsoleCtrlHandler(restore_at_interrupt, TRUE);
    SetConsoleOutputCP(CP_UTF8);
    SetConsoleMode(console(), (first_mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING) &
                                  ~(DWORD)DISABLE_NEWLINE_AUTO_RETURN);
}

int streams_terminal_columns(void)
{
    CONSOLE_SCREEN_BUFFER_INFO screen;
    return GetConsoleScreenBufferInfo(handle_of(STDERR_FILENO), &screen) ? screen.dwSize.X : 0;
}

ssize_t streams_peek_at_input(void *bytes, size_t size)
{
    DWORD got = 0;
    if (!PeekNamedPipe(handle_of(STDIN_FILENO), bytes, (DWORD)size, &got, NULL, NULL))
        return 0;
    return got ? (ssize_t)got : -1;
}

/* Windows does not tell who holds the other end of a pipe. */
bool streams_sibling_feeds_input(void)
{
    return false;
}
