#include "util/os/win32/files/access.h"

#include "util/os/win32/problem.h"

#include <aclapi.h>

typedef union user {
    TOKEN_USER token;
    char room[sizeof(TOKEN_USER) + SECURITY_MAX_SID_SIZE];
} user;

static int find_user(user *me)
{
    HANDLE token;
    DWORD size;
    int problem = stack__win32_outcome(OpenProcessToken(GetCurrentProcess(), TOKEN_QUERY, &token));
    if (problem)
        return problem;
    problem = stack__win32_outcome(GetTokenInformation(token, TokenUser, me, sizeof *me, &size));
    CloseHandle(token);
    return problem;
}

int stack__win32_privacy_init(stack__win32_privacy *privacy, bool folder)
{
    SECURITY_DESCRIPTOR *descriptor = &privacy->descriptor;
    privacy->attributes = (SECURITY_ATTRIBUTES){sizeof privacy->attributes, descriptor, FALSE};
    user me = {0};
    int problem = find_user(&me);
    return problem
               ? problem
               : stack__win32_outcome(
                     InitializeAcl(&privacy->list, sizeof privacy->room, ACL_REVISION) &&
                     AddAccessAllowedAceEx(&privacy->list, ACL_REVISION,
                                           folder ? OBJECT_INHERIT_ACE | CONTAINER_INHERIT_ACE : 0,
                                           FILE_ALL_ACCESS, me.token.User.Sid) &&
                     InitializeSecurityDescriptor(descriptor, SECURITY_DESCRIPTOR_REVISION) &&
                     SetSecurityDescriptorDacl(descriptor, TRUE, &privacy->list, FALSE) &&
                     SetSecurityDescriptorControl(descriptor, SE_DACL_PROTECTED,
                                                  SE_DACL_PROTECTED));
}

static bool admits_others(PACL list, PSID owner)
{
    user me = {0};
    if (!list || find_user(&me) != 0)
        return true;
    void *entry;
    for (DWORD i = 0; GetAce(list, i, &entry); i++) {
        ACCESS_ALLOWED_ACE *grant = entry;
        PSID who = &grant->SidStart;
        if (grant->Header.AceType == ACCESS_ALLOWED_ACE_TYPE &&
            !(grant->Header.AceFlags & INHERIT_ONLY_ACE) && !EqualSid(who, me.token.User.Sid) &&
            !(owner && EqualSid(who, owner)) && !IsWellKnownSid(who, WinLocalSystemSid) &&
            !IsWellKnownSid(who, WinBuiltinAdministratorsSid))
            return true;
    }
    return false;
}

stack__win32_audience stack__win32_audience_of(HANDLE file)
{
    PSID owner = NULL;
    PACL list = NULL;
    PSECURITY_DESCRIPTOR descriptor = NULL;
    if (GetSecurityInfo(file, SE_FILE_OBJECT,
                        OWNER_SECURITY_INFORMATION | DACL_SECURITY_INFORMATION, &owner, NULL, &list,
                        NULL, &descriptor) != ERROR_SUCCESS)
        return STACK__WIN32_SHARED;
    void *first;
    bool inherits =
        list && GetAce(list, 0, &first) && ((const ACE_HEADER *)first)->AceFlags & INHERITED_ACE;
    stack__win32_audience audience = admits_others(list, owner) ? STACK__WIN32_SHARED
                                     : inherits                 ? STACK__WIN32_UNSHARED
                                                                : STACK__WIN32_PRIVATE;
    LocalFree(descriptor);
    return audience;
}
