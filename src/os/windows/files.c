// Windows refuses to open, replace or remove a file while another program holds it, and virus scanners, indexers and
// games all do for a moment. So each such step is tried again for a while. Our own handles share everything.
#include "base/path.h"
#include "os/program.h"
#include "os/system.h"
#include "os/windows/win32.h"

#include <aclapi.h>
#include <errno.h>
#include <wchar.h>

enum { LONGEST_PAUSE = 1024, LARGEST_TRANSFER = 1 << 26 };
// From Windows 10 on, NTFS can replace a file that is open for sharing, as Linux does.
enum { RENAME_INFO_EX = 22, REPLACE_IF_EXISTS = 1, POSIX_SEMANTICS = 2 };

// The pauses add up to two seconds.
static bool waits_for_holder(int error, DWORD *pause) {
    if (error != ETXTBSY || *pause > LONGEST_PAUSE)
        return false;
    Sleep(*pause);
    *pause *= 2;
    return true;
}

static bool has_attribute(const wchar_t *name, DWORD attribute) {
    DWORD attributes = GetFileAttributesW(name);
    return attributes != INVALID_FILE_ATTRIBUTES && (attributes & attribute);
}

static void make_folders_for(Arena *arena, Str path) {
    Str folder = path_folder(path);
    const wchar_t *name = folder.size && folder.size < path.size ? long_path(arena, folder) : NULL;
    if (!name || CreateDirectoryW(name, NULL) || GetLastError() != ERROR_PATH_NOT_FOUND)
        return;
    make_folders_for(arena, folder);
    CreateDirectoryW(name, NULL);
}

static int open_name(const wchar_t *name, DWORD access, DWORD disposition, FileHandle *file) {
    int error;
    DWORD pause = 1;
    do {
        *file = (FileHandle)CreateFileW(name, access, SHARE_ALL, NULL, disposition, FILE_ATTRIBUTE_NORMAL, NULL);
        error = *file != NO_FILE ? 0 : disposition == OPEN_ALWAYS && was_being_removed() ? ETXTBSY : last_error();
    } while (waits_for_holder(error, &pause));
    return error == EACCES && has_attribute(name, FILE_ATTRIBUTE_DIRECTORY) ? EISDIR : error;
}

static int disk_open(FileSystem *fs, Str path, bool for_writing, FileHandle *file) {
    (void)fs;
    Arena scratch = {0};
    const wchar_t *name = long_path(&scratch, path);
    DWORD access = for_writing ? GENERIC_READ | GENERIC_WRITE : GENERIC_READ;
    *file = NO_FILE;
    int error = name ? open_name(name, access, for_writing ? OPEN_ALWAYS : OPEN_EXISTING, file) : EILSEQ;
    if (error == ENOENT && for_writing) {
        make_folders_for(&scratch, path_normalize(&scratch, path));
        error = open_name(name, access, OPEN_ALWAYS, file);
    }
    arena_free(&scratch);
    return error;
}

static void disk_close(FileSystem *fs, FileHandle file) {
    (void)fs;
    CloseHandle(AS_HANDLE(file));
}

static OVERLAPPED place_at(uint64_t offset) {
    return (OVERLAPPED){.Offset = (DWORD)offset, .OffsetHigh = (DWORD)(offset >> 32)};
}

// It stops at the file's end.
static int read_up_to(FileHandle file, uint64_t offset, char *bytes, size_t size, size_t *done) {
    DWORD got = 1;
    for (*done = 0; *done < size && got; *done += got) {
        OVERLAPPED place = place_at(offset + *done);
        if (!ReadFile(AS_HANDLE(file), bytes + *done, (DWORD)MIN(size - *done, LARGEST_TRANSFER), &got, &place))
            return GetLastError() == ERROR_HANDLE_EOF ? 0 : last_error();
    }
    return 0;
}

static int disk_read_at(FileSystem *fs, FileHandle file, uint64_t offset, void *bytes, size_t size) {
    (void)fs;
    size_t done;
    int error = read_up_to(file, offset, bytes, size, &done);
    return error || done == size ? error : EIO;
}

static int disk_write_at(FileSystem *fs, FileHandle file, uint64_t offset, Str bytes) {
    (void)fs;
    DWORD put = 0;
    for (size_t done = 0; done < bytes.size; done += put) {
        OVERLAPPED place = place_at(offset + done);
        if (!WriteFile(AS_HANDLE(file), bytes.data + done, (DWORD)MIN(bytes.size - done, LARGEST_TRANSFER), &put,
                       &place))
            return last_error();
    }
    return 0;
}

static int read_open_file(FileHandle file, Arena *arena, Str *bytes) {
    LARGE_INTEGER size;
    size_t done;
    if (!GetFileSizeEx(AS_HANDLE(file), &size))
        return last_error();
    if ((uint64_t)size.QuadPart > MAX_FILE_SIZE)
        return EFBIG;
    char *data = ARENA_RAW(arena, char, (size_t)size.QuadPart + 1);
    int error = read_up_to(file, 0, data, (size_t)size.QuadPart, &done);
    data[done] = 0;
    if (!error)
        *bytes = (Str){data, done};
    return error;
}

static int disk_read(FileSystem *fs, Arena *arena, Str path, Str *bytes) {
    FileHandle file;
    int error = disk_open(fs, path, false, &file);
    if (error)
        return error;
    error = read_open_file(file, arena, bytes);
    disk_close(fs, file);
    return error;
}

static bool rename_as_posix(Arena *arena, const wchar_t *from, const wchar_t *to) {
    HANDLE file = CreateFileW(from, DELETE | SYNCHRONIZE, SHARE_ALL, NULL, OPEN_EXISTING,
                              FILE_FLAG_OPEN_REPARSE_POINT | FILE_FLAG_WRITE_THROUGH, NULL);
    if (file == INVALID_HANDLE_VALUE)
        return false;
    size_t name_size = wcslen(to) * sizeof *to;
    FILE_RENAME_INFO *request = arena_zeroed(arena, sizeof *request + name_size, 1);
    memcpy(request, &(DWORD){REPLACE_IF_EXISTS | POSIX_SEMANTICS}, sizeof(DWORD));
    request->FileNameLength = (DWORD)name_size;
    memcpy((char *)request + offsetof(FILE_RENAME_INFO, FileName), to, name_size);
    bool is_renamed = SetFileInformationByHandle(file, (FILE_INFO_BY_HANDLE_CLASS)RENAME_INFO_EX, request,
                                                 (DWORD)(sizeof *request + name_size));
    CloseHandle(file);
    return is_renamed;
}

// Windows says "access denied" of a file that is open, too.
static int why_refused(const wchar_t *name) {
    int error = last_error();
    DWORD attributes = GetFileAttributesW(name);
    if (attributes == INVALID_FILE_ATTRIBUTES)
        return was_being_removed() ? ETXTBSY : error;
    if (error != EACCES || (attributes & FILE_ATTRIBUTE_READONLY))
        return error;
    return attributes & FILE_ATTRIBUTE_DIRECTORY ? EISDIR : ETXTBSY;
}

static int replace(Arena *arena, Str from, Str to, Durability durability) {
    const wchar_t *source = long_path(arena, from);
    const wchar_t *target = long_path(arena, to);
    DWORD flags = MOVEFILE_REPLACE_EXISTING | (durability == WRITE_DURABLY ? MOVEFILE_WRITE_THROUGH : 0);
    DWORD pause = 1;
    int error;
    if (!source || !target)
        return EILSEQ;
    do {
        error = MoveFileExW(source, target, flags) ? 0 : why_refused(target);
        error = error == ETXTBSY && rename_as_posix(arena, source, target) ? 0 : error;
    } while (waits_for_holder(error, &pause));
    return error;
}

// As on Linux, a read-only file can be removed, and a link to a folder is no folder.
static int remove_name(const wchar_t *name) {
    if (has_attribute(name, FILE_ATTRIBUTE_DIRECTORY))
        return !has_attribute(name, FILE_ATTRIBUTE_REPARSE_POINT) ? EISDIR : RemoveDirectoryW(name) ? 0 : last_error();
    if (has_attribute(name, FILE_ATTRIBUTE_READONLY))
        SetFileAttributesW(name, FILE_ATTRIBUTE_NORMAL);
    return DeleteFileW(name) ? 0 : last_error();
}

static int disk_remove(FileSystem *fs, Str path) {
    (void)fs;
    Arena scratch = {0};
    const wchar_t *name = long_path(&scratch, path);
    DWORD pause = 1;
    int error;
    do
        error = name ? remove_name(name) : EILSEQ;
    while (waits_for_holder(error, &pause));
    arena_free(&scratch);
    return error;
}

static int open_temporary(Str path, FileLock *lock) {
    int error = os_lock(path, false, lock);
    if (!error && lock->held && system_is_file(path, lock->handle))
        return system_truncate(lock->handle);
    return error ? error : EBUSY;
}

static bool has_own_entries(ACL *list) {
    ACE_HEADER *entry;
    for (DWORD i = 0; list && i < list->AceCount; i++)
        if (GetAce(list, i, (void **)&entry) && !(entry->AceFlags & INHERITED_ACE))
            return true;
    return false;
}

// A new file has only what its folder hands down. ReplaceFileW would keep the rest, but leaves a moment without a file.
static void copy_permissions(const wchar_t *from, const wchar_t *to) {
    ACL *list = NULL;
    void *descriptor = NULL;
    SECURITY_DESCRIPTOR_CONTROL control = 0;
    if (GetNamedSecurityInfoW(from, SE_FILE_OBJECT, DACL_SECURITY_INFORMATION, NULL, NULL, &list, NULL, &descriptor))
        return;
    // Without the request, the copy would no longer follow its folder's list.
    if (GetSecurityDescriptorControl(descriptor, &control, &(DWORD){0}) && control & SE_DACL_AUTO_INHERITED)
        SetSecurityDescriptorControl(descriptor, SE_DACL_AUTO_INHERIT_REQ, SE_DACL_AUTO_INHERIT_REQ);
    if (has_own_entries(list))
        SetFileSecurityW(to, DACL_SECURITY_INFORMATION, descriptor);
    LocalFree(descriptor);
}

// If another writer has the usual temporary file, it takes one of its own.
static int disk_write(FileSystem *fs, Str path, Str bytes, Durability durability) {
    Arena scratch = {0};
    FileLock lock;
    Str real = durability == WRITE_DURABLY ? os_real_path(&scratch, path) : (Str){0};
    path = real.size ? real : path_normalize(&scratch, path);
    Str temporary = str_format(&scratch, TEMPORARY_FORMAT, TEMPORARY_ARGUMENTS(path));
    int error = open_temporary(temporary, &lock);
    if (error) {
        os_unlock(&lock);
        temporary = str_format(&scratch, TEMPORARY_FORMAT, TEMPORARY_ARGUMENTS(path) ^ os_random());
        error = open_temporary(temporary, &lock);
    }
    if (!error && real.size)
        copy_permissions(long_path(&scratch, real), long_path(&scratch, temporary));
    error = error ? error : disk_write_at(fs, lock.handle, 0, bytes);
    error = error || durability == WRITE_QUICKLY ? error : system_sync(lock.handle);
    error = error ? error : replace(&scratch, temporary, path, durability);
    if (error)
        disk_remove(fs, temporary);
    os_unlock(&lock);
    arena_free(&scratch);
    return error;
}

FileSystem *os_disk(void) {
    static const FileSystem disk = {disk_stat,      disk_read, disk_write,   disk_remove,   disk_list, disk_now,
                                    disk_stamp_all, disk_open, disk_read_at, disk_write_at, disk_close};
    return (FileSystem *)&disk;
}

int os_change_folder(Str folder) {
    Arena scratch = {0};
    const wchar_t *name = plain_path(&scratch, folder);
    int error = !name ? EILSEQ : SetCurrentDirectoryW(name) ? 0 : last_error();
    arena_free(&scratch);
    return error;
}

void os_touch(Str path) {
    Arena scratch = {0};
    const wchar_t *name = long_path(&scratch, path);
    FileHandle file;
    FILETIME now;
    GetSystemTimeAsFileTime(&now);
    if (name && open_name(name, FILE_WRITE_ATTRIBUTES, OPEN_EXISTING, &file) == 0) {
        SetFileTime(AS_HANDLE(file), NULL, &now, &now);
        disk_close(NULL, file);
    }
    arena_free(&scratch);
}

// Windows goes by the name.
int os_make_executable(Str path) {
    return disk_stat(NULL, path, &(FileInfo){0});
}

int os_remove_folder(Str path) {
    Arena scratch = {0};
    const wchar_t *name = long_path(&scratch, path);
    int error = !name ? EILSEQ : RemoveDirectoryW(name) ? 0 : last_error();
    arena_free(&scratch);
    return error;
}

int os_move(Str from, Str to) {
    Arena scratch = {0};
    make_folders_for(&scratch, path_normalize(&scratch, to));
    int error = replace(&scratch, from, to, WRITE_DURABLY);
    // Some file systems take a change of case for none.
    if (!error && str_equal_folded(from, to) && os_is_misspelt(path_folder(to), path_file_name(to))) {
        Str between = str_format(&scratch, "%.*s.moving", STR_ARG(to));
        error = replace(&scratch, from, between, WRITE_DURABLY);
        error = error ? error : replace(&scratch, between, to, WRITE_DURABLY);
    }
    arena_free(&scratch);
    return error;
}

int system_truncate(FileHandle file) {
    FILE_END_OF_FILE_INFO end = {0};
    return SetFileInformationByHandle(AS_HANDLE(file), FileEndOfFileInfo, &end, sizeof end) ? 0 : last_error();
}

int system_sync(FileHandle file) {
    return FlushFileBuffers(AS_HANDLE(file)) ? 0 : last_error();
}
