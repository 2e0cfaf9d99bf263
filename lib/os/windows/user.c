/* The process's user, and files that are that user's alone. */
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

/* What an administrator makes by other means belongs to the group of administrators. */
bool wake_win32_is_own_file(int fd)
{
    uint64_t descriptor[64];
    PSID owner = NULL;
    DWORD size = 0;
    BOOL is_default = FALSE;
    return GetKernelObjectSecurity(wake_win32_handle(fd), OWNER_SECURITY_INFORMATION, descriptor,
                                   sizeof descriptor, &size) &&
           GetSecurityDescriptorOwner(descriptor, &owner, &is_default) && owner &&
           (is_own_sid(owner, TokenUser) || is_own_sid(owner, TokenOwner));
}

/* The last part of the SID. */
uint32_t wake_own_user(void)
{
    DWORD sid[SECURITY_MAX_SID_SIZE / sizeof(DWORD)];
    if (!copy_own_sid(sid, TokenUser) || !*GetSidSubAuthorityCount(sid))
        return 0;
    return *GetSidSubAuthority(sid, *GetSidSubAuthorityCount(sid) - 1U);
}
