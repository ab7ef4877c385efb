#include "os/secret.h"

#include "os/system.h"
#include "os/windows/win32.h"

#include <aclapi.h>
#include <errno.h>

enum { USER_ROOM = sizeof(TOKEN_USER) + SECURITY_MAX_SID_SIZE, LIST_ROOM = 256 };

static PSID own_user(Arena *arena) {
    TOKEN_USER *user = arena_zeroed(arena, USER_ROOM, 1);
    HANDLE token;
    if (OpenProcessToken(GetCurrentProcess(), TOKEN_QUERY, &token)) {
        GetTokenInformation(token, TokenUser, user, USER_ROOM, &(DWORD){0});
        CloseHandle(token);
    }
    return user->User.Sid;
}

static bool is_only_for(HANDLE file, PSID user) {
    PSID owner = NULL;
    ACL *list = NULL;
    void *descriptor = NULL;
    bool is_secret = user &&
                     GetSecurityInfo(file, SE_FILE_OBJECT, OWNER_SECURITY_INFORMATION | DACL_SECURITY_INFORMATION,
                                     &owner, NULL, &list, NULL, &descriptor) == ERROR_SUCCESS &&
                     owner && list && EqualSid(owner, user);
    for (DWORD i = 0; is_secret && i < list->AceCount; i++) {
        ACCESS_ALLOWED_ACE *entry;
        is_secret = GetAce(list, i, (void **)&entry) &&
                    (entry->Header.AceType == ACCESS_DENIED_ACE_TYPE || EqualSid(&entry->SidStart, user) ||
                     IsWellKnownSid(&entry->SidStart, WinLocalSystemSid));
    }
    LocalFree(descriptor);
    return is_secret;
}

Str os_secret_read(Arena *arena, Str path) {
    char bytes[LONGEST_SECRET];
    DWORD size = 0;
    FileHandle file;
    if (os_disk()->open(os_disk(), path, false, &file) != 0)
        return (Str){0};
    if (is_only_for(AS_HANDLE(file), own_user(arena)))
        ReadFile(AS_HANDLE(file), bytes, sizeof bytes, &size, NULL);
    CloseHandle(AS_HANDLE(file));
    return str_copy(arena, (Str){bytes, size});
}

static HANDLE create_for(Arena *arena, const wchar_t *name, PSID user) {
    SECURITY_DESCRIPTOR descriptor;
    ACL *list = arena_zeroed(arena, LIST_ROOM, 1);
    bool is_described = InitializeSecurityDescriptor(&descriptor, SECURITY_DESCRIPTOR_REVISION) &&
                        InitializeAcl(list, LIST_ROOM, ACL_REVISION) &&
                        AddAccessAllowedAce(list, ACL_REVISION, FILE_ALL_ACCESS, user) &&
                        SetSecurityDescriptorDacl(&descriptor, TRUE, list, FALSE) &&
                        SetSecurityDescriptorOwner(&descriptor, user, FALSE) &&
                        SetSecurityDescriptorControl(&descriptor, SE_DACL_PROTECTED, SE_DACL_PROTECTED);
    SECURITY_ATTRIBUTES security = {sizeof security, &descriptor, FALSE};
    return is_described ? CreateFileW(name, GENERIC_WRITE, 0, &security, CREATE_NEW, FILE_ATTRIBUTE_NORMAL, NULL)
                        : INVALID_HANDLE_VALUE;
}

int os_secret_write(Arena *arena, Str path, Str text) {
    FileSystem *fs = os_disk();
    Str temporary = str_format(arena, TEMPORARY_FORMAT, TEMPORARY_ARGUMENTS(path));
    const wchar_t *name = long_path(arena, temporary);
    PSID user = own_user(arena);
    if (!name || !user)
        return name ? EACCES : EILSEQ;
    fs->remove(fs, temporary);
    HANDLE file = create_for(arena, name, user);
    if (file == INVALID_HANDLE_VALUE)
        return last_error();
    int error = fs->write_at(fs, (FileHandle)file, 0, text);
    CloseHandle(file);
    error = error ? error : os_move(temporary, path);
    if (error)
        fs->remove(fs, temporary);
    return error;
}
