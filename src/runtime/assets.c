// The table of assets, their versions, and the views that a game gets of them.
#include "runtime/instances.h"
#include "runtime/opening.h"

#include <string.h>

static pci_asset **bucket_of(const pc_context *context, pc_asset id) {
    return &context->buckets[(id ^ (id >> 32)) & (context->bucket_count - 1)];
}

pci_asset *pci_find_asset(const pc_context *context, pc_asset id) {
    pci_asset *asset = context->bucket_count ? *bucket_of(context, id) : NULL;
    while (asset && asset->id != id)
        asset = asset->next_in_bucket;
    return asset;
}

static void insert_asset(pc_context *context, pci_asset *asset) {
    pci_asset **bucket = bucket_of(context, asset->id);
    asset->next_in_bucket = *bucket;
    *bucket = asset;
}

static bool make_room_for_asset(pc_context *context) {
    uint32_t old_count = context->bucket_count;
    if (context->asset_count < old_count)
        return true;
    uint32_t new_count = old_count ? old_count * 2 : 64;
    if (!pci_grow(&context->desc.allocator, &context->buckets, old_count * sizeof(void *), new_count * sizeof(void *)))
        return false;
    context->bucket_count = new_count;
    for (uint32_t i = 0; i < old_count; i++) {
        pci_asset *asset = context->buckets[i];
        context->buckets[i] = NULL;
        while (asset) {
            pci_asset *next = asset->next_in_bucket;
            insert_asset(context, asset);
            asset = next;
        }
    }
    return true;
}

pci_asset *pci_keep(pc_context *context, pc_asset id) {
    pci_asset *asset = pci_find_asset(context, id);
    if (!asset) {
        asset = make_room_for_asset(context) ? (pci_asset *)pci_alloc(&context->desc.allocator, sizeof *asset) : NULL;
        if (!asset)
            return NULL;
        *asset = (pci_asset){.id = id};
        insert_asset(context, asset);
        context->asset_count++;
    }
    asset->keepers++;
    return asset;
}

pci_load *pci_new_load(pc_context *context, pc_asset id, size_t size) {
    pci_load *load = (pci_load *)pci_alloc(&context->desc.allocator, sizeof *load);
    if (!load)
        return NULL;
    *load = (pci_load){id, (unsigned char *)pci_alloc(&context->desc.allocator, size), .file_size = size};
    if (load->file)
        return load;
    pci_free(&context->desc.allocator, load, sizeof *load);
    return NULL;
}

static bool number_prefab(pc_context *context, pc_prefab *prefab) {
    uint32_t *index = &context->first_free_prefab;
    while (*index < context->prefab_room && context->prefabs[*index])
        ++*index;
    if (!pci_reserve(&context->desc.allocator, &context->prefabs, &context->prefab_room, *index + 1ULL, sizeof(void *)))
        return false;
    context->prefabs[*index] = prefab;
    prefab->number = *index + 1;
    return true;
}

bool pci_adopt_load(pc_context *context, pci_asset *asset, pci_load *load) {
    if (pci_header(load)->kind == PCF_PREFAB) {
        if (!number_prefab(context, &load->as.prefab))
            return false;
        load->as.prefab.asset = asset;
    }
    load->earlier = asset->load;
    asset->load = load;
    context->load_count++;
    return true;
}

static void free_prefab(pc_context *context, pc_prefab *prefab) {
    context->prefabs[prefab->number - 1] = NULL;
    if (prefab->number - 1 < context->first_free_prefab)
        context->first_free_prefab = prefab->number - 1;
    pci_pool_free(context, prefab);
    pci_free(&context->desc.allocator, prefab->plan, prefab->plan_size);
}

void pci_free_load(pc_context *context, pci_load *load) {
    while (load) {
        pci_load *earlier = load->earlier;
        if (load->seal && pci_header(load)->kind == PCF_PREFAB && load->as.prefab.number)
            free_prefab(context, &load->as.prefab);
        pci_free(&context->desc.allocator, load->tables, load->tables_size);
        pci_free(&context->desc.allocator, load->file, load->file_size);
        pci_free(&context->desc.allocator, load, sizeof *load);
        load = earlier;
    }
}

static void unload_asset(pc_context *context, pci_asset *asset) {
    pci_asset **link = bucket_of(context, asset->id);
    while (*link != asset)
        link = &(*link)->next_in_bucket;
    *link = asset->next_in_bucket;
    context->asset_count--;
    context->load_count++;
    pci_abandon_read(context, asset);
    pci_free_load(context, asset->load);
    pci_free_load(context, asset->incoming);
    pci_free_load(context, asset->deltas);
    pci_free(&context->desc.allocator, asset->kept, asset->kept_room * sizeof(void *));
    pci_free(&context->desc.allocator, asset, sizeof *asset);
}

void pci_let_go(pc_context *context, pci_asset *asset) {
    if (--asset->keepers == 0)
        unload_asset(context, asset);
}

void pci_free_assets(pc_context *context) {
    for (uint32_t i = 0; i < context->bucket_count; i++)
        while (context->buckets[i])
            unload_asset(context, context->buckets[i]);
    pci_free_load(context, context->retired);
    pci_free(&context->desc.allocator, context->buckets, context->bucket_count * sizeof(void *));
    pci_free(&context->desc.allocator, context->prefabs, context->prefab_room * sizeof(void *));
}

pc_asset pc_asset_from_name(const char *name) {
    return name && *name ? pcf_fnv(PCF_FNV_START, name, strlen(name)) : 0;
}

static const char *name_of_need(const pci_load *load, pc_asset id) {
    const pcf_need *needs = pci_needs(load);
    uint32_t low = 0;
    uint32_t high = pci_header(load)->needs.count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (needs[middle].asset == id)
            return pci_string(load, needs[middle].name);
        if (needs[middle].asset < id)
            low = middle + 1;
        else
            high = middle;
    }
    return NULL;
}

const char *pc_asset_name(const pc_context *context, pc_asset id) {
    const pci_asset *known = pci_find_asset(context, id);
    if (known && known->load)
        return pci_string(known->load, pci_header(known->load)->name);
    const char *name = NULL;
    for (uint32_t i = 0; id && i < context->bucket_count && !name; i++)
        for (const pci_asset *asset = context->buckets[i]; asset && !name; asset = asset->next_in_bucket) {
            name = asset->load ? name_of_need(asset->load, id) : NULL;
            name = !name && asset->incoming ? name_of_need(asset->incoming, id) : name;
        }
    return name;
}

const char *pci_name(const pc_context *context, pc_asset id) {
    const char *name = pc_asset_name(context, id);
    return name ? name : "the asset";
}

const pci_load *pci_find_load(const pc_context *context, pc_asset id, pcf_kind kind) {
    const pci_asset *asset = pci_find_asset(context, id);
    const pci_load *load = asset ? asset->load : NULL;
    return load && pci_header(load)->kind == kind && !load->is_dropped ? load : NULL;
}

const void *pc_get_data(const pc_context *context, pc_asset id, uint32_t type) {
    const pci_load *load = pci_find_load(context, id, PCF_DATA);
    return load && load->as.data.type == type ? load->as.data.values : NULL;
}

const pc_prefab *pc_get_prefab(const pc_context *context, pc_asset id) {
    const pci_load *load = pci_find_load(context, id, PCF_PREFAB);
    return load ? &load->as.prefab : NULL;
}

const void *pci_find_view(const pc_context *context, pc_asset id, pcf_kind kind) {
    const pci_load *load = pci_find_load(context, id, kind);
    return load ? load->tables : NULL;
}

const void *pc_get_file(const pc_context *context, pc_asset id, size_t *size) {
    const pci_load *load = pci_find_load(context, id, PCF_FILE);
    *size = load ? load->as.bytes.count : 0;
    return load ? load->file + load->as.bytes.offset : NULL;
}

// Without memory for the little that stays, it keeps all.
void pc_drop(pc_context *context, pc_asset id) {
    if (!pci_find_load(context, id, PCF_MESH) && !pci_find_load(context, id, PCF_SHAPE) &&
        !pci_find_load(context, id, PCF_TEXTURE) && !pci_find_load(context, id, PCF_FILE))
        return;
    pci_load *load = pci_find_asset(context, id)->load;
    pcf_header header = *pci_header(load);
    size_t need_bytes = header.needs.count * sizeof(pcf_need);
    size_t size = sizeof header + need_bytes + header.strings.count;
    unsigned char *rest = (unsigned char *)pci_alloc(&context->desc.allocator, size);
    if (!rest)
        return;
    memcpy(rest + sizeof header, pci_needs(load), need_bytes);
    memcpy(rest + sizeof header + need_bytes, pci_string(load, 0), header.strings.count);
    header.needs.offset = sizeof header;
    header.strings.offset = (uint32_t)(sizeof header + need_bytes);
    memcpy(rest, &header, sizeof header);
    pci_free(&context->desc.allocator, load->tables, load->tables_size);
    pci_free(&context->desc.allocator, load->file, load->file_size);
    *load = (pci_load){id, rest, size, .seal = load->seal, .is_dropped = true, .earlier = load->earlier};
}
