// From a mount to an open version of an asset, at once or through a read that the game ends later.
#include "runtime/internal.h"

#include <string.h>

typedef enum ReadState { READ_OPEN, READ_WHOLE, READ_FAILED } ReadState;

typedef struct pci_read {
    pc_read view;
    struct pci_read *next;
    struct pci_read **link; // What points to this one.
    size_t size;
    ReadState state;
    bool is_abandoned;
    pci_load *load;
    pcp_entry entry; // Zero in a folder.
    char path[];
} pci_read;

static bool is_compressed(const pci_read *read) {
    return read->entry.stored_size < read->entry.size;
}

static void free_read(pc_context *context, pci_read *read) {
    *read->link = read->next;
    if (read->next)
        read->next->link = read->link;
    if (is_compressed(read))
        pci_free(&context->desc.allocator, read->view.bytes, read->view.size);
    pci_free_load(context, read->load);
    pci_free(&context->desc.allocator, read, read->size);
}

static pci_read *new_read(pc_context *context, pc_asset id, pci_place place) {
    size_t path_size = strlen(place.mount->path) + 1;
    pci_read *read = (pci_read *)pci_alloc(&context->desc.allocator, sizeof *read + path_size);
    if (!read)
        return NULL;
    *read = (pci_read){.next = context->reads, .link = &context->reads, .size = sizeof *read + path_size};
    if (read->next)
        read->next->link = &read->next;
    context->reads = read;
    if (place.entry)
        read->entry = *place.entry;
    read->view = (pc_read){(const char *)memcpy(read->path, place.mount->path, path_size), read->entry.offset,
                           place.entry ? read->entry.stored_size : place.size, NULL};
    read->load = pci_new_load(context, id, place.size);
    if (read->load)
        read->view.bytes =
            is_compressed(read) ? pci_alloc(&context->desc.allocator, read->view.size) : read->load->file;
    if (read->view.bytes)
        return read;
    free_read(context, read);
    return NULL;
}

static pc_status prepare(pc_context *context, pc_asset id, pci_read **read) {
    pci_place place = pci_locate(context, id);
    *read = NULL;
    if (!place.mount)
        return pci_fail(context, PC_ERROR_MISSING,
                        "no mounted folder or pack has %s (" PCF_FILE_NAME "); check the name and run precast build",
                        pci_name(context, id), (unsigned long long)id);
    if (place.size < sizeof(pcf_header) || place.size > UINT32_MAX)
        return pci_fail(context, PC_ERROR_DAMAGED, "%s is no whole cooked file; run precast build", place.mount->path);
    *read = new_read(context, id, place);
    return *read ? PC_OK : pci_fail(context, PC_ERROR_MEMORY, "out of memory while loading %s", place.mount->path);
}

static pc_status unpack_and_open(pc_context *context, const pci_read *read) {
    pci_load *load = read->load;
    if (!read->entry.size)
        return read->state == READ_WHOLE
                   ? pci_open(context, load, read->path)
                   : pci_fail(context, PC_ERROR_DAMAGED, "%s could not be read to its end", read->path);
    if (read->state == READ_WHOLE &&
        (!is_compressed(read) ||
         pcp_decompress((const unsigned char *)read->view.bytes, read->view.size, load->file, load->file_size)) &&
        read->entry.seal == pcp_seal(load->file))
        return pci_open(context, load, read->path);
    return pci_fail(context, PC_ERROR_DAMAGED,
                    "%s is damaged (an entry differs from its index); copy it or pack it again", read->path);
}

static pc_status finish_read(pc_context *context, pci_read *read, pci_load **load) {
    pc_status status = unpack_and_open(context, read);
    if (status == PC_OK) {
        *load = read->load;
        read->load = NULL;
    }
    free_read(context, read);
    return status;
}

pc_status pci_read_now(pc_context *context, pc_asset id, pci_load **load) {
    const pc_files *files = &context->desc.files;
    pci_read *read;
    *load = NULL;
    if (!files->read && !files->read_part)
        return pci_fail(context, PC_ERROR_USAGE, "to load %s at once, pc_files needs a read callback",
                        pci_name(context, id));
    pc_status status = prepare(context, id, &read);
    if (!read)
        return status;
    const pc_read *view = &read->view;
    bool is_whole = read->entry.size || !files->read
                        ? files->read_part(files->user, view->path, view->offset, view->bytes, view->size)
                        : files->read(files->user, view->path, view->bytes, view->size);
    read->state = is_whole ? READ_WHOLE : READ_FAILED;
    return finish_read(context, read, load);
}

pc_status pci_read_later(pc_context *context, pci_asset *asset, pci_load **load) {
    const pc_files *files = &context->desc.files;
    *load = NULL;
    if (!files->begin_read)
        return pci_read_now(context, asset->id, load);
    if (!asset->read) {
        pc_status status = prepare(context, asset->id, &asset->read);
        if (!asset->read)
            return status;
        files->begin_read(files->user, &asset->read->view);
    }
    pci_read *read = asset->read;
    if (read->state == READ_OPEN)
        return PC_OK;
    asset->read = NULL;
    return finish_read(context, read, load);
}

void pc_end_read(pc_context *context, const pc_read *view, bool is_whole) {
    pci_read *read = (pci_read *)view;
    read->state = is_whole ? READ_WHOLE : READ_FAILED;
    if (read->is_abandoned)
        free_read(context, read);
}

// Its bytes may still be written, so they stay until the game has ended or stopped it.
void pci_abandon_read(pc_context *context, pci_asset *asset) {
    const pc_files *files = &context->desc.files;
    pci_read *read = asset->read;
    if (!read)
        return;
    asset->read = NULL;
    bool is_stopped = read->state == READ_OPEN && files->cancel_read && files->cancel_read(files->user, &read->view);
    read->is_abandoned = true;
    if (is_stopped || read->state != READ_OPEN)
        free_read(context, read);
}

void pci_free_reads(pc_context *context) {
    while (context->reads)
        free_read(context, context->reads);
}
