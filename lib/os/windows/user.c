/* The process's user, and files that are that user's alone. */
#include <wchar.h>

#include "lib/os/file.h"
#include "lib/os/process.h"
#include "lib/os/windows/win32.h"

/* `kind` is TokenUser or TokenOwner. Each of those starts with the address of its SID. */
static bool copy_own_sid(DWORD sid[SECURITY_MAX_SID_SIZE / sizeof(DWORD)],
                         TOKEN_INFORMATION_CLASS kind)
{
    PSID found[(sizeof(TOKEN_USER) + SECURITY_MAX_SID_SIZE) / sizeof(PSID) + 1];
    HANDLE token = NULL;
    DWORD size = 0;
    if (!OpenProcessToken(GetCurrentProcess(), TOKEN_QUERY, &token))
        return false;
    bool copied = GetTokenInformation(token, kind, found, sizeof found, &size) &&
                  CopySid(SECURITY_MAX_SID_SIZE, sid, found[0]);
    CloseHandle(token);
    return copied;
}

/* Protected, so that it inherits no rights from its folder. */
int wake_private_access_make(struct wake_private_access *access)
{
    ACL *list = (ACL *)access->list;
    SECURITY_DESCRIPTOR *descriptor = &access->descriptor;
    access->attributes = (SECURITY_ATTRIBUTES){sizeof access->attributes, descriptor, FALSE};
    bool made = copy_own_sid(access->user, TokenUser) &&
                InitializeAcl(list, sizeof access->list, ACL_REVISION) &&
                AddAccessAllowedAce(list, ACL_REVISION, FILE_ALL_ACCESS, access->user) &&
                InitializeSecurityDescriptor(descriptor, SECURITY_DESCRIPTOR_REVISION) &&
                SetSecurityDescriptorOwner(descriptor, access->user, FALSE) &&
                SetSecurityDescriptorDacl(descriptor, TRUE, list, FALSE) &&
                SetSecurityDescriptorControl(descriptor, SE_DACL_PROTECTED, SE_DACL_PROTECTED);
    return made ? 0 : -EACCES;
}

static bool is_own_sid(PSID sid, TOKEN_INFORMATION_CLASS kind)
{
    DWORD own[SECURITY_MAX_SID_SIZE / sizeof(DWORD)];
    return copy_own_sid(own, kind) && EqualSid(sid, own);
}

static bool copy_owner_sid(DWORD sid[SECURITY_MAX_SID_SIZE / sizeof(DWORD)], int fd)
{
    uint64_t descriptor[64];
    PSID owner = NULL;
    DWORD size = 0;
    BOOL is_default = FALSE;
    return GetKernelObjectSecurity(wake_win32_handle(fd), OWNER_SECURITY_INFORMATION, descriptor,
                                   sizeof descriptor, &size) &&
           GetSecurityDescriptorOwner(descriptor, &owner, &is_default) && owner &&
           CopySid(SECURITY_MAX_SID_SIZE, sid, owner);
}

bool wake_win32_has_owners(int fd)
{
    DWORD flags = 0;
    return !GetVolumeInformationByHandleW(wake_win32_handle(fd), NULL, 0, NULL, NULL, &flags, NULL,
                                          0) ||
           flags & FILE_PERSISTENT_ACLS;
}

/* What an administrator makes by other means belongs to the group of administrators. */
bool wake_win32_is_own_file(int fd)
{
    DWORD owner[SECURITY_MAX_SID_SIZE / sizeof(DWORD)];
    return (copy_owner_sid(owner, fd) &&
            (is_own_sid(owner, TokenUser) || is_own_sid(owner, TokenOwner))) ||
           !wake_win32_has_owners(fd);
}

static bool belongs_to_system(int fd)
{
    DWORD owner[SECURITY_MAX_SID_SIZE / sizeof(DWORD)];
    return copy_owner_sid(owner, fd) && (IsWellKnownSid(owner, WinLocalSystemSid) ||
                                         IsWellKnownSid(owner, WinBuiltinAdministratorsSid));
}

/* One that cannot be examined counts too, since its maker chooses who may do that. */
static bool is_foreign_link(const struct wake_wide_path *path)
{
    DWORD attributes = GetFileAttributesW(path->text);
    if (attributes == INVALID_FILE_ATTRIBUTES || !(attributes & FILE_ATTRIBUTE_REPARSE_POINT))
        return false;
    FILE_ATTRIBUTE_TAG_INFO kind;
    int fd = wake_win32_open(path, READ_CONTROL | FILE_READ_ATTRIBUTES, OPEN_EXISTING,
                             FILE_FLAG_OPEN_REPARSE_POINT | FILE_FLAG_BACKUP_SEMANTICS);
    bool is_foreign = !GetFileInformationByHandleEx(wake_win32_handle(fd), FileAttributeTagInfo,
                                                    &kind, sizeof kind) ||
                      (IsReparseTagNameSurrogate(kind.ReparseTag) && !wake_win32_is_own_file(fd) &&
                       !belongs_to_system(fd));
    wake_file_close(fd);
    return is_foreign;
}

bool wake_win32_has_foreign_link(struct wake_wide_path *path)
{
    bool found = is_foreign_link(path);
    for (wchar_t *slash = wcschr(path->text + wcsspn(path->text, L"\\?"), L'\\');
         !found && slash && (slash = wcschr(slash + 1, L'\\'));) {
        *slash = L'\0';
        found = is_foreign_link(path);
        *slash = L'\\';
    }
    return found;
}

/* The last part of the SID. */
uint32_t wake_own_user(void)
{
    DWORD sid[SECURITY_MAX_SID_SIZE / sizeof(DWORD)];
    if (!copy_own_sid(sid, TokenUser) || !*GetSidSubAuthorityCount(sid))
        return 0;
    return *GetSidSubAuthority(sid, *GetSidSubAuthorityCount(sid) - 1U);
}
