// The context, and the defaults for what the game does not supply.
#include "runtime/internal.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { FILE_NAME_ROOM = 32 };

// aligned_alloc is missing on Windows, so the byte before the block says how far back malloc's pointer is.
static void *default_alloc(void *user, size_t size, size_t align) {
    (void)user;
    unsigned char *block = size <= SIZE_MAX - align ? (unsigned char *)malloc(size + align) : NULL;
    if (!block)
        return NULL;
    size_t gap = align - (uintptr_t)block % align;
    block[gap - 1] = (unsigned char)gap;
    return block + gap;
}

static void default_free(void *user, void *memory, size_t size) {
    (void)user;
    (void)size;
    unsigned char *block = (unsigned char *)memory;
    free(block - block[-1]);
}

static bool default_size(void *user, const char *path, size_t *size) {
    (void)user;
    FILE *file = fopen(path, "rb");
    if (!file)
        return false;
    long end = fseek(file, 0, SEEK_END) == 0 ? ftell(file) : -1;
    fclose(file);
    *size = (size_t)end;
    return end >= 0;
}

static bool default_read(void *user, const char *path, void *bytes, size_t size) {
    (void)user;
    FILE *file = fopen(path, "rb");
    if (!file)
        return false;
    bool whole = fread(bytes, 1, size, file) == size;
    fclose(file);
    return whole;
}

void *pci_alloc(const pc_allocator *allocator, size_t size) {
    return allocator->alloc(allocator->user, size, PCF_MAX_ALIGN);
}

void pci_free(const pc_allocator *allocator, void *memory, size_t size) {
    if (memory)
        allocator->free(allocator->user, memory, size);
}

bool pci_grow(const pc_allocator *allocator, void *memory, size_t old_size, size_t new_size) {
    void *old;
    memcpy(&old, memory, sizeof old);
    unsigned char *grown = (unsigned char *)pci_alloc(allocator, new_size);
    if (!grown)
        return false;
    if (old)
        memcpy(grown, old, old_size);
    memset(grown + old_size, 0, new_size - old_size);
    pci_free(allocator, old, old_size);
    memcpy(memory, &grown, sizeof grown);
    return true;
}

pc_status pci_fail(pc_context *context, pc_status status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(context->error, sizeof context->error, format, arguments);
    va_end(arguments);
    return status;
}

pc_context *pc_context_create(const pc_context_desc *desc) {
    pc_context_desc filled = *desc;
    if (!filled.allocator.alloc)
        filled.allocator = (pc_allocator){default_alloc, default_free, NULL};
    if (!filled.files.read)
        filled.files = (pc_files){default_size, default_read, NULL};
    pc_context *context = (pc_context *)pci_alloc(&filled.allocator, sizeof *context);
    if (context)
        *context = (pc_context){.desc = filled};
    return context;
}

void pc_context_destroy(pc_context *context) {
    if (!context)
        return;
    pc_allocator allocator = context->desc.allocator;
    pci_free_instances(context);
    pci_free_assets(context);
    while (context->mounts) {
        pci_mount *mount = context->mounts;
        context->mounts = mount->earlier;
        pci_free(&allocator, mount, mount->size);
    }
    pci_free(&allocator, context, sizeof *context);
}

const char *pc_error_message(const pc_context *context) {
    return context->error;
}

pc_status pc_mount(pc_context *context, const char *folder) {
    size_t length = strlen(folder);
    size_t size = sizeof(pci_mount) + length + FILE_NAME_ROOM;
    pci_mount *mount = (pci_mount *)pci_alloc(&context->desc.allocator, size);
    if (!mount)
        return pci_fail(context, PC_ERROR_MEMORY, "out of memory while mounting %s", folder);
    memcpy(mount->path, folder, length + 1);
    if (length > 0 && folder[length - 1] != '/')
        mount->path[length++] = '/';
    mount->earlier = context->mounts;
    mount->size = size;
    mount->folder_length = length;
    context->mounts = mount;
    return PC_OK;
}
