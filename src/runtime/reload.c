// Giving a loaded asset a new version. It takes the old one's place only once it is open and all its needs are loaded.
#include "runtime/instances.h"

#include <string.h>

static void mark_stale(pc_context *context, pci_asset *asset) {
    if (!asset || !asset->load || asset->is_stale)
        return;
    asset->keepers++;
    asset->is_stale = true;
    asset->next_stale = NULL;
    *(context->stale.first ? &context->stale.last->next_stale : &context->stale.first) = asset;
    context->stale.last = asset;
}

static void ask_mounts(pc_context *context, pci_asset *asset) {
    if (asset && asset->load)
        asset->asks_mounts = true;
    mark_stale(context, asset);
}

void pc_reload(pc_context *context, pc_asset id) {
    pci_asset *named = id ? pci_find_asset(context, id) : NULL;
    // With a seal that no file has, it counts as changed.
    if (named && named->load && named->load->is_dropped)
        named->disk_seal = named->load->seal = 1;
    ask_mounts(context, named);
    for (uint32_t i = 0; !id && i < context->bucket_count; i++)
        for (pci_asset *asset = context->buckets[i]; asset; asset = asset->next_in_bucket)
            ask_mounts(context, asset);
}

// Zero if the bytes do not say. Opening them checks the rest.
static pc_asset asset_in(const unsigned char *bytes, size_t size) {
    pcf_header header;
    if (size < sizeof header || size > UINT32_MAX)
        return 0;
    memcpy(&header, bytes, sizeof header);
    uint64_t name = (uint64_t)header.strings.offset + header.name;
    return name < size && bytes[size - 1] == 0 ? pc_asset_from_name((const char *)bytes + name) : 0;
}

pc_status pc_reload_bytes(pc_context *context, const void *bytes, size_t size) {
    pc_asset id = asset_in((const unsigned char *)bytes, size);
    if (!id)
        return pci_fail(context, PC_ERROR_DAMAGED, "the bytes to reload are no whole cooked file");
    pci_load *load = pci_new_load(context, id, size);
    if (!load)
        return pci_fail(context, PC_ERROR_MEMORY, "out of memory while reloading %s", pci_name(context, id));
    memcpy(load->file, bytes, size);
    pc_status status = pci_open(context, load, "what was given to reload");
    pci_asset *asset = pci_find_asset(context, id);
    if (status != PC_OK || !asset || !asset->load) {
        pci_free_load(context, load);
        return status;
    }
    if (pci_header(load)->kind == PCF_DELTA) {
        load->earlier = asset->deltas;
        asset->deltas = load;
    } else {
        pci_free_load(context, asset->incoming);
        pci_free_load(context, asset->deltas);
        asset->incoming = load;
        asset->deltas = NULL;
    }
    mark_stale(context, asset);
    return status;
}

// From the header alone, where that can be read. Zero if it cannot.
static uint64_t seal_on_disk(pc_context *context, pc_asset id) {
    const pc_files *files = &context->desc.files;
    pci_place place = pci_locate(context, id);
    pcf_header header;
    if (place.entry)
        return place.entry->seal | 1;
    bool is_read =
        place.mount && files->read_part && files->read_part(files->user, place.mount->path, 0, &header, sizeof header);
    return is_read ? pcp_seal(&header) | 1 : 0;
}

static bool has_same_needs(const pci_load *a, const pci_load *b) {
    uint32_t count = pci_header(a)->needs.count;
    bool is_same = count == pci_header(b)->needs.count;
    for (uint32_t i = 0; i < count && is_same; i++)
        is_same = pci_needs(a)[i].asset == pci_needs(b)[i].asset && pci_needs(a)[i].lazy == pci_needs(b)[i].lazy;
    return is_same;
}

static void retire_earlier(pc_context *context, pci_asset *asset) {
    pci_load *earlier = asset->load->earlier;
    uint32_t kind = pci_header(earlier)->kind;
    if (kind == PCF_DATA || kind == PCF_TABLE || (kind == PCF_PREFAB && asset->instances))
        return;
    asset->load->earlier = earlier->earlier;
    earlier->earlier = context->retired;
    context->retired = earlier;
}

static pc_status take_incoming(pc_context *context, pci_asset *asset) {
    const char *name = pci_name(context, asset->id);
    if (pci_header(asset->incoming)->kind != pci_header(asset->load)->kind)
        return pci_fail(context, PC_ERROR_MISMATCH, "%s is now another kind of asset; release it and load it again",
                        name);
    pc_status status = has_same_needs(asset->load, asset->incoming) ? PC_OK : pci_keep_incoming_needs(context, asset);
    if (status != PC_OK)
        return status;
    if (!pci_adopt_load(context, asset, asset->incoming))
        return pci_fail(context, PC_ERROR_MEMORY, "out of memory while reloading %s", name);
    asset->incoming = NULL;
    retire_earlier(context, asset);
    return PC_OK;
}

// An instance that cannot follow stays at its own version, from which the next reload starts.
static void patch_instances(pc_context *context, const pci_asset *asset) {
    for (uint32_t i = 0; i < context->slot_count && asset->instances; i++) {
        pc_instance id = pci_id_of_slot(context, i);
        const pci_instance *instance = pci_find_instance(context, id);
        pc_status status = instance && instance->prefab->asset == asset ? pci_patch(context, id) : PC_OK;
        if (status != PC_OK && pci_reserve_event(context))
            pci_add_event(context, PC_EVENT_FAILED, status, asset->id, id);
    }
}

// A game may ask for a reload every frame, and should hear of each fault once.
static void refuse(pc_context *context, pci_asset *asset, pc_status status) {
    uint64_t fault = pcf_fnv(PCF_FNV_START, context->error, strlen(context->error));
    if (fault != asset->refused)
        pci_add_event(context, PC_EVENT_FAILED, status, asset->id, 0);
    asset->refused = fault;
}

// Returns whether there is a new version.
static bool reload_whole(pc_context *context, pci_asset *asset) {
    uint64_t disk_seal = asset->incoming ? asset->disk_seal : seal_on_disk(context, asset->id);
    pc_status status = PC_OK;
    if (disk_seal != asset->disk_seal) {
        status = pci_read_now(context, asset->id, &asset->incoming);
        disk_seal = asset->incoming ? asset->incoming->seal : 0;
        if (disk_seal == asset->disk_seal) {
            pci_free_load(context, asset->incoming);
            asset->incoming = NULL;
        }
    }
    bool has_changed = asset->incoming && asset->incoming->seal != asset->load->seal;
    status = has_changed ? take_incoming(context, asset) : status;
    pci_free_load(context, asset->incoming);
    asset->incoming = NULL;
    if (status != PC_OK) {
        refuse(context, asset, status);
        return false;
    }
    asset->disk_seal = disk_seal;
    asset->refused = 0;
    return has_changed;
}

// A delta is for the version that is loaded, whatever the file has become.
static void reload(pc_context *context, pci_asset *asset) {
    bool is_new = (asset->incoming || asset->asks_mounts) && reload_whole(context, asset);
    asset->asks_mounts = false;
    if (is_new) {
        pci_add_event(context, PC_EVENT_CHANGED, PC_OK, asset->id, 0);
        patch_instances(context, asset);
    }
    if (asset->deltas && pci_apply_deltas(context, asset) && !is_new && pci_reserve_event(context))
        pci_add_event(context, PC_EVENT_CHANGED, PC_OK, asset->id, 0);
}

// Prefabs come last, so that their spawners see the new meshes and data.
void pci_poll_reloads(pc_context *context) {
    pci_asset *prefabs = NULL;
    pci_asset *next = context->stale.first;
    context->stale.first = NULL;
    for (int round = 0; round < 2; round++, next = prefabs)
        while (next) {
            pci_asset *asset = next;
            next = asset->next_stale;
            if (round == 0 && pci_header(asset->load)->kind == PCF_PREFAB) {
                asset->next_stale = prefabs;
                prefabs = asset;
                continue;
            }
            asset->is_stale = false;
            if (!pci_reserve_event(context))
                mark_stale(context, asset);
            else if (asset->keepers > 1)
                reload(context, asset);
            pci_let_go(context, asset);
        }
}
