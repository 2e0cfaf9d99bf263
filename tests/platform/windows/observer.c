/* Usage: observer terminate PID | listen COMMAND_LINE | debug COMMAND_LINE | access FILE
 * Does to a program what other programs of Windows do. It does not use wakelog. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <windows.h>

static int terminate(const char *pid)
{
    HANDLE process = OpenProcess(PROCESS_TERMINATE | SYNCHRONIZE, FALSE, strtoul(pid, NULL, 10));
    return TerminateProcess(process, 9) && WaitForSingleObject(process, INFINITE) == WAIT_OBJECT_0;
}

static HANDLE start(char *command, DWORD flags)
{
    STARTUPINFOA startup = {.cb = sizeof startup};
    PROCESS_INFORMATION process = {0};
    CreateProcessA(NULL, command, NULL, NULL, FALSE, flags, NULL, NULL, &startup, &process);
    return process.hProcess;
}

/* As DebugView does. The shared page holds a pid and a text. */
static int listen_to(char *command)
{
    HANDLE section =
        CreateFileMappingA(INVALID_HANDLE_VALUE, NULL, PAGE_READWRITE, 0, 4096, "DBWIN_BUFFER");
    const char *page = MapViewOfFile(section, FILE_MAP_READ, 0, 0, 4096);
    HANDLE has_room = CreateEventA(NULL, FALSE, TRUE, "DBWIN_BUFFER_READY");
    HANDLE awaited[] = {CreateEventA(NULL, FALSE, FALSE, "DBWIN_DATA_READY"), start(command, 0)};
    for (; WaitForMultipleObjects(2, awaited, FALSE, INFINITE) == WAIT_OBJECT_0; SetEvent(has_room))
        if (*(const DWORD *)page == GetProcessId(awaited[1]))
            fputs(page + sizeof(DWORD), stdout);
    return awaited[1] != NULL;
}

static int debug(char *command)
{
    static char text[65536];
    HANDLE process = start(command, DEBUG_ONLY_THIS_PROCESS);
    for (DEBUG_EVENT event; process && WaitForDebugEvent(&event, INFINITE);) {
        const OUTPUT_DEBUG_STRING_INFO *string = &event.u.DebugString;
        if (event.dwDebugEventCode == OUTPUT_DEBUG_STRING_EVENT &&
            ReadProcessMemory(process, string->lpDebugStringData, text, string->nDebugStringLength,
                              NULL))
            fputs(text, stdout);
        ContinueDebugEvent(event.dwProcessId, event.dwThreadId, DBG_CONTINUE);
        if (event.dwDebugEventCode == EXIT_PROCESS_DEBUG_EVENT)
            return 1;
    }
    return 0;
}

/* Prints whom the file's DACL names. */
static int print_access(const char *path)
{
    static ULONGLONG descriptor[512];
    DWORD size = 0;
    BOOL is_present = FALSE, is_default = FALSE;
    ACL *list = NULL;
    PSID owner = NULL;
    if (!GetFileSecurityA(path, OWNER_SECURITY_INFORMATION | DACL_SECURITY_INFORMATION, descriptor,
                          sizeof descriptor, &size) ||
        !GetSecurityDescriptorOwner(descriptor, &owner, &is_default) ||
        !GetSecurityDescriptorDacl(descriptor, &is_present, &list, &is_default) || !list)
        return 0;
    ACCESS_ALLOWED_ACE *entry = NULL;
    for (DWORD i = 0; GetAce(list, i, (void **)&entry); i++) {
        PSID sid = &entry->SidStart;
        puts(EqualSid(sid, owner)                     ? "owner"
             : IsWellKnownSid(sid, WinLocalSystemSid) ? "system"
                                                      : "other");
    }
    return 1;
}

int main(int count, char **words)
{
    if (count != 3)
        return 2;
    if (strcmp(words[1], "terminate") == 0)
        return !terminate(words[2]);
    if (strcmp(words[1], "access") == 0)
        return !print_access(words[2]);
    return !(strcmp(words[1], "listen") == 0 ? listen_to : debug)(words[2]);
}
