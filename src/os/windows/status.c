// What files and folders are, short of their content.
#include "base/hash.h"
#include "base/path.h"
#include "os/system.h"
#include "os/watch.h"
#include "os/windows/win32.h"

#include <errno.h>
#include <wchar.h>

// Windows counts tenths of a microsecond from 1601.
static int64_t nanoseconds(int64_t ticks) {
    return (int64_t)(((uint64_t)ticks - 116444736000000000) * 100);
}

int64_t disk_now(FileSystem *fs) {
    (void)fs;
    FILETIME time;
    GetSystemTimeAsFileTime(&time);
    return nanoseconds((int64_t)((uint64_t)time.dwHighDateTime << 32 | time.dwLowDateTime));
}

// It keeps nobody from anything.
static HANDLE open_to_look(const wchar_t *path, DWORD flags) {
    if (path)
        return CreateFileW(path, FILE_READ_ATTRIBUTES, SHARE_ALL, NULL, OPEN_EXISTING,
                           FILE_FLAG_BACKUP_SEMANTICS | flags, NULL);
    SetLastError(ERROR_INVALID_NAME);
    return INVALID_HANDLE_VALUE;
}

static uint64_t index_of(const BY_HANDLE_FILE_INFORMATION *details) {
    return (uint64_t)details->nFileIndexHigh << 32 | details->nFileIndexLow;
}

static int read_file_info(HANDLE file, FileInfo *info, BY_HANDLE_FILE_INFORMATION *details) {
    FILE_BASIC_INFO times;
    if (!GetFileInformationByHandle(file, details) ||
        !GetFileInformationByHandleEx(file, FileBasicInfo, &times, sizeof times))
        return last_error();
    bool is_folder = details->dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY;
    int64_t modified = nanoseconds(times.LastWriteTime.QuadPart);
    // FAT keeps no time of change, and none at all for a folder's listing, which so always counts as new.
    int64_t changed = times.ChangeTime.QuadPart ? nanoseconds(times.ChangeTime.QuadPart)
                      : is_folder               ? disk_now(NULL)
                                                : modified;
    uint64_t size = is_folder ? 0 : (uint64_t)details->nFileSizeHigh << 32 | details->nFileSizeLow;
    *info = (FileInfo){{size, modified, changed, index_of(details)},
                       is_folder,
                       .is_read_only = !is_folder && (details->dwFileAttributes & FILE_ATTRIBUTE_READONLY)};
    return 0;
}

static int look_at(Str path, DWORD flags, FileInfo *info, BY_HANDLE_FILE_INFORMATION *details) {
    Arena scratch = {0};
    HANDLE file = open_to_look(long_path(&scratch, path), flags);
    int error = file == INVALID_HANDLE_VALUE ? last_error() : read_file_info(file, info, details);
    if (file != INVALID_HANDLE_VALUE)
        CloseHandle(file);
    arena_free(&scratch);
    return error;
}

int disk_stat(FileSystem *fs, Str path, FileInfo *info) {
    (void)fs;
    return look_at(path, 0, info, &(BY_HANDLE_FILE_INFORMATION){0});
}

// A folder's listing has stamps too, but they lag behind files that are open or have other names.
void disk_stamp_all(FileSystem *fs, Str folder, StampQuery *queries, size_t count) {
    Arena scratch = {0};
    for (size_t i = 0; i < count; i++, arena_reset(&scratch)) {
        FileInfo info = {0};
        queries[i].error = disk_stat(fs, path_join(&scratch, folder, queries[i].path), &info);
        queries[i].stamp = info.stamp;
    }
    arena_free(&scratch);
}

static FolderEntry entry_of(Arena *arena, const WIN32_FIND_DATAW *found) {
    // Other reparse points, such as OneDrive's, are the files themselves.
    return (FolderEntry){text_from_wide(arena, found->cFileName, wcslen(found->cFileName)),
                         (found->dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY) != 0,
                         (found->dwFileAttributes & FILE_ATTRIBUTE_REPARSE_POINT) &&
                             IsReparseTagNameSurrogate(found->dwReserved0)};
}

int disk_list(FileSystem *fs, Arena *arena, Str folder, FolderListing *listing) {
    Arena scratch = {0};
    WIN32_FIND_DATAW found;
    FileInfo info = {0};
    *listing = (FolderListing){0};
    int error = disk_stat(fs, folder, &info);
    if (error || !info.is_folder)
        return error ? error : ENOTDIR;
    HANDLE search = FindFirstFileExW(long_path(&scratch, path_join(&scratch, folder, STR("*"))), FindExInfoBasic,
                                     &found, FindExSearchNameMatch, NULL, FIND_FIRST_EX_LARGE_FETCH);
    for (bool has_more = search != INVALID_HANDLE_VALUE; has_more; has_more = FindNextFileW(search, &found))
        if (wcscmp(found.cFileName, L".") != 0 && wcscmp(found.cFileName, L"..") != 0)
            VEC_PUSH(arena, listing, entry_of(arena, &found));
    error = GetLastError() == ERROR_NO_MORE_FILES || GetLastError() == ERROR_FILE_NOT_FOUND ? 0 : last_error();
    if (search != INVALID_HANDLE_VALUE)
        FindClose(search);
    arena_free(&scratch);
    VEC_SORT(listing, str_compare_items);
    return error;
}

Str os_real_path(Arena *arena, Str path) {
    Arena scratch = {0};
    const wchar_t *name = long_path(&scratch, path);
    HANDLE file = open_to_look(name, 0);
    Str real = {0};
    if (file != INVALID_HANDLE_VALUE) {
        DWORD room = GetFinalPathNameByHandleW(file, NULL, 0, 0) + 1;
        wchar_t *final = ARENA_ARRAY(&scratch, wchar_t, room);
        // Some RAM disks cannot tell.
        DWORD count = GetFinalPathNameByHandleW(file, final, room, 0);
        real = path_normalize(arena, path_from_wide(&scratch, count && count < room ? final : name));
        CloseHandle(file);
    }
    arena_free(&scratch);
    return real;
}

static bool differ_in_case(Arena *arena, Str a, Str b) {
    return !str_equal(a, b) &&
           CompareStringOrdinal(wide_from(arena, a), -1, wide_from(arena, b), -1, TRUE) == CSTR_EQUAL;
}

// A link leads to another name altogether, which says nothing of its own.
bool os_is_misspelt(Str folder, Str path) {
    Arena scratch = {0};
    Str real = {0};
    bool is_misspelt = false;
    for (; path.size && !path_is_absolute(path) && !is_misspelt; path = path_folder(path)) {
        bool follows = real.size && str_equal(path_file_name(real), path_file_name(path));
        real = follows ? real : os_real_path(&scratch, path_join(&scratch, folder, path));
        is_misspelt = differ_in_case(&scratch, path_file_name(real), path_file_name(path));
        real = path_folder(real);
    }
    arena_free(&scratch);
    return is_misspelt;
}

PathState os_path_state(Str path) {
    PathState state = {0};
    BY_HANDLE_FILE_INFORMATION details = {0};
    state.error = look_at(path, FILE_FLAG_OPEN_REPARSE_POINT, &state.info, &details);
    state.is_link = !state.error && (details.dwFileAttributes & FILE_ATTRIBUTE_REPARSE_POINT);
    state.error = state.is_link ? look_at(path, 0, &state.info, &details) : state.error;
    if (state.error)
        return (PathState){state.is_link, .error = state.error};
    uint64_t identity[] = {details.dwVolumeSerialNumber, index_of(&details)};
    state.identity = hash_quick((Str){(const char *)identity, sizeof identity});
    state.has_other_names = !state.info.is_folder && details.nNumberOfLinks > 1;
    return state;
}

bool system_is_file(Str path, FileHandle file) {
    FileInfo info;
    BY_HANDLE_FILE_INFORMATION named = {0};
    BY_HANDLE_FILE_INFORMATION opened;
    return look_at(path, FILE_FLAG_OPEN_REPARSE_POINT, &info, &named) == 0 &&
           GetFileInformationByHandle(AS_HANDLE(file), &opened) && index_of(&named) == index_of(&opened);
}

bool system_is_ordinary_file(Str path) {
    FileInfo info = {0};
    return disk_stat(NULL, path, &info) == 0 && !info.is_folder;
}
