// The folders and packs that assets come from, and the default way to read them.
#include "runtime/internal.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>

enum { FILE_NAME_ROOM = 32 };

// A long has 32 bits on some systems.
static bool skip_bytes(FILE *file, uint64_t count) {
    while (count > 0) {
        long step = count < LONG_MAX ? (long)count : LONG_MAX;
        if (fseek(file, step, SEEK_CUR) != 0)
            return false;
        count -= (uint64_t)step;
    }
    return true;
}

// For a file that is too large for ftell. It halves its way to the last byte, up to 2 TiB.
static uint64_t size_by_probing(FILE *file) {
    uint64_t size = 0;
    for (uint64_t step = (uint64_t)1 << 40; step; step /= 2)
        if (fseek(file, 0, SEEK_SET) == 0 && skip_bytes(file, size + step - 1) && fgetc(file) != EOF)
            size += step;
    return size;
}

static bool default_size(void *user, const char *path, size_t *size) {
    (void)user;
    FILE *file = fopen(path, "rb");
    if (!file)
        return false;
    long end = fseek(file, 0, SEEK_END) == 0 ? ftell(file) : -1;
    // A long of 32 bits may have wrapped.
    bool is_told =
        end >= 0 && (sizeof end >= sizeof(uint64_t) || (fseek(file, end, SEEK_SET) == 0 && fgetc(file) == EOF));
    uint64_t found = is_told ? (uint64_t)end : size_by_probing(file);
    fclose(file);
    *size = (size_t)found;
    return (is_told || found) && *size == found;
}

static bool default_read_part(void *user, const char *path, uint64_t offset, void *bytes, size_t size) {
    (void)user;
    FILE *file = fopen(path, "rb");
    if (!file)
        return false;
    bool whole = skip_bytes(file, offset) && fread(bytes, 1, size, file) == size;
    fclose(file);
    return whole;
}

static bool default_read(void *user, const char *path, void *bytes, size_t size) {
    return default_read_part(user, path, 0, bytes, size);
}

pc_files pci_default_files(void) {
    return (pc_files){default_size, default_read, .read_part = default_read_part};
}

static void free_mount(const pc_allocator *allocator, pci_mount *mount) {
    pci_free(allocator, mount->entries, mount->pack.entry_count * sizeof(pcp_entry));
    pci_free(allocator, mount, mount->size);
}

void pci_free_mounts(pc_context *context) {
    while (context->mounts) {
        pci_mount *mount = context->mounts;
        context->mounts = mount->earlier;
        free_mount(&context->desc.allocator, mount);
    }
}

// The callbacks cannot see folders, so what is no file counts as one, unless its name says that it should be a pack.
static pc_status open_mount(pc_context *context, pci_mount *mount, size_t length) {
    static const char suffix[] = ".pack";
    const pc_files *files = &context->desc.files;
    bool is_named_folder = length == 0 || mount->path[length - 1] == '/';
    bool is_named_pack = length >= strlen(suffix) && strcmp(mount->path + length - strlen(suffix), suffix) == 0;
    char first;
    if (!is_named_folder && files->read_part && files->read_part(files->user, mount->path, 0, &first, 1))
        return pci_open_pack(context, mount);
    if (is_named_pack && !files->read_part)
        return pci_fail(context, PC_ERROR_USAGE, "to mount %s, pc_files needs a read_part callback", mount->path);
    if (is_named_pack || !files->size || !(files->read || files->read_part || files->begin_read))
        return pci_fail(context, PC_ERROR_MISSING, "the pack %s is missing, empty or unreadable", mount->path);
    if (!is_named_folder)
        mount->path[length++] = '/';
    mount->folder_length = length;
    return PC_OK;
}

pc_status pc_mount(pc_context *context, const char *path) {
    size_t length = strlen(path);
    size_t size = sizeof(pci_mount) + length + FILE_NAME_ROOM;
    pci_mount *mount = (pci_mount *)pci_alloc(&context->desc.allocator, size);
    if (!mount)
        return pci_fail(context, PC_ERROR_MEMORY, "out of memory while mounting %s", path);
    *mount = (pci_mount){.earlier = context->mounts, .size = size};
    memcpy(mount->path, path, length + 1);
    pc_status status = open_mount(context, mount, length);
    if (status == PC_OK)
        context->mounts = mount;
    else
        free_mount(&context->desc.allocator, mount);
    return status;
}

pci_place pci_locate(pc_context *context, pc_asset id) {
    const pc_files *files = &context->desc.files;
    for (pci_mount *mount = context->mounts; mount; mount = mount->earlier) {
        pci_place place = {mount, pci_is_pack(mount) ? pci_find_entry(mount, id) : NULL, 0};
        if (place.entry) {
            place.size = place.entry->size;
            return place;
        }
        if (pci_is_pack(mount))
            continue;
        size_t room = mount->size - sizeof *mount - mount->folder_length;
        snprintf(mount->path + mount->folder_length, room, PCF_FILE_NAME, (unsigned long long)id);
        if (files->size(files->user, mount->path, &place.size))
            return place;
    }
    return (pci_place){NULL, NULL, 0};
}
