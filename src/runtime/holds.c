// Holding an asset: finding all that it needs, and loading that now or over several polls.
#include "runtime/internal.h"

static pc_status out_of_memory(pc_context *context, pc_asset id) {
    return pci_fail(context, PC_ERROR_MEMORY, "out of memory while loading %s", pci_name(context, id));
}

static bool keep_for(pc_context *context, pci_asset *root, pc_asset id) {
    const pci_asset *known = pci_find_asset(context, id);
    if (known && known->walk == context->walk)
        return true;
    pci_asset *asset =
        pci_reserve(&context->desc.allocator, &root->kept, &root->kept_room, root->kept_count + 1ULL, sizeof(void *))
            ? pci_keep(context, id)
            : NULL;
    if (!asset)
        return false;
    asset->walk = context->walk;
    root->kept[root->kept_count++] = asset;
    return true;
}

static bool keep_needs(pc_context *context, pci_asset *root, const pci_load *load) {
    for (uint32_t i = 0; load && i < pci_header(load)->needs.count; i++)
        if (!pci_needs(load)[i].lazy && !keep_for(context, root, pci_needs(load)[i].asset))
            return false;
    return true;
}

static void keep_only(pc_context *context, pci_asset *root, uint32_t count) {
    while (root->kept_count > count)
        pci_let_go(context, root->kept[--root->kept_count]);
}

static pc_status load_asset(pc_context *context, pci_asset *asset, pci_patience patience) {
    pci_load *loaded;
    if (patience == PCI_READ_NOTHING)
        return pci_fail(context, PC_ERROR_USAGE,
                        "%s is not loaded; call pc_acquire before pc_spawn, or wait for its READY event",
                        pci_name(context, asset->id));
    pc_status status =
        patience == PCI_READ_NOW ? pci_read_now(context, asset->id, &loaded) : pci_read_later(context, asset, &loaded);
    if (!loaded)
        return status;
    if (!pci_adopt_load(context, asset, loaded)) {
        pci_free_load(context, loaded);
        return out_of_memory(context, asset->id);
    }
    asset->disk_seal = loaded->seal;
    pci_abandon_read(context, asset);
    return PC_OK;
}

// Follows the needs as far as they are loaded or can be. `reloaded` counts with its incoming version too.
static pc_status advance(pc_context *context, pci_asset *root, pci_patience patience, const pci_asset *reloaded,
                         bool *is_whole) {
    context->walk++;
    for (uint32_t i = 0; i < root->kept_count; i++)
        root->kept[i]->walk = context->walk;
    *is_whole = keep_for(context, root, root->id);
    if (!*is_whole)
        return out_of_memory(context, root->id);
    for (uint32_t i = 0; i < root->kept_count; i++) {
        pci_asset *asset = root->kept[i];
        pc_status status = asset->load ? PC_OK : load_asset(context, asset, patience);
        if (status != PC_OK)
            return status;
        *is_whole &= asset->load != NULL;
        if (!keep_needs(context, root, asset->load) ||
            (asset == reloaded && !keep_needs(context, root, asset->incoming)))
            return out_of_memory(context, root->id);
    }
    return PC_OK;
}

static void enqueue(pc_context *context, pci_asset *asset) {
    if (asset->is_queued)
        return;
    asset->keepers++;
    asset->is_queued = true;
    asset->next_queued = NULL;
    *(context->queued.first ? &context->queued.last->next_queued : &context->queued.first) = asset;
    context->queued.last = asset;
}

static pc_status complete(pc_context *context, pci_asset *asset, pci_patience patience) {
    uint32_t former_count = asset->kept_count;
    bool is_whole;
    pc_status status = advance(context, asset, patience, NULL, &is_whole);
    if (status == PC_OK)
        asset->state = PCI_READY;
    else
        keep_only(context, asset, former_count);
    return status;
}

// A held asset is one of its own keepers, besides being in its own list.
pc_status pci_hold(pc_context *context, pc_asset id, pci_patience patience, pci_asset **held) {
    pci_asset *asset = *held = pci_find_asset(context, id);
    if (asset && asset->state == PCI_READY)
        return PC_OK;
    if (!asset || asset->state == PCI_UNHELD) {
        asset = *held = pci_keep(context, id);
        if (!asset)
            return out_of_memory(context, id);
        asset->state = PCI_PENDING;
    }
    if (patience == PCI_READ_LATER) {
        asset->state = PCI_PENDING;
        enqueue(context, asset);
        return PC_OK;
    }
    pc_status status = complete(context, asset, patience);
    if (status != PC_OK) {
        pci_check_hold(context, asset);
        *held = NULL;
    }
    return status;
}

void pci_check_hold(pc_context *context, pci_asset *asset) {
    if (!asset->instances && asset->load && asset->load->earlier && pci_header(asset->load)->kind == PCF_PREFAB) {
        pci_free_load(context, asset->load->earlier);
        asset->load->earlier = NULL;
    }
    if (asset->requests || asset->instances || asset->state == PCI_UNHELD)
        return;
    asset->state = PCI_UNHELD;
    asset->owes_event = false;
    keep_only(context, asset, 0);
    pci_let_go(context, asset);
}

pc_status pc_acquire(pc_context *context, pc_asset id) {
    pci_asset *asset;
    pc_status status = pci_hold(context, id, PCI_READ_NOW, &asset);
    if (asset)
        asset->requests++;
    return status;
}

pc_status pc_request(pc_context *context, pc_asset id) {
    pci_asset *asset;
    pc_status status = pci_hold(context, id, PCI_READ_LATER, &asset);
    if (!asset)
        return status;
    asset->requests++;
    asset->owes_event = true;
    enqueue(context, asset);
    return PC_OK;
}

void pc_release(pc_context *context, pc_asset id) {
    pci_asset *asset = pci_find_asset(context, id);
    if (!asset || asset->requests == 0)
        return;
    asset->owes_event &= --asset->requests > 0;
    pci_check_hold(context, asset);
}

bool pc_is_ready(const pc_context *context, pc_asset id) {
    const pci_asset *asset = pci_find_asset(context, id);
    return asset && asset->state == PCI_READY;
}

static bool keeps(const pci_asset *root, const pci_asset *asset) {
    for (uint32_t i = 0; i < root->kept_count; i++)
        if (root->kept[i] == asset)
            return true;
    return false;
}

// What only the old version needed stays too, since live components may still name it.
pc_status pci_keep_incoming_needs(pc_context *context, pci_asset *reloaded) {
    pci_asset *roots = NULL;
    for (uint32_t i = 0; i < context->bucket_count; i++)
        for (pci_asset *root = context->buckets[i]; root; root = root->next_in_bucket)
            if (root->state == PCI_READY && keeps(root, reloaded)) {
                root->next_affected = roots;
                roots = root;
            }
    for (; roots; roots = roots->next_affected) {
        uint32_t former_count = roots->kept_count;
        bool is_whole;
        pc_status status = advance(context, roots, PCI_READ_NOW, reloaded, &is_whole);
        if (status != PC_OK) {
            keep_only(context, roots, former_count);
            return status;
        }
    }
    return PC_OK;
}

// False while it has to stay in the queue.
static bool poll_hold(pc_context *context, pci_asset *asset) {
    bool is_whole = true;
    if (asset->state != PCI_UNHELD && !pci_reserve_event(context))
        return false;
    pc_status status = asset->state == PCI_PENDING ? advance(context, asset, PCI_READ_LATER, NULL, &is_whole) : PC_OK;
    if (status != PC_OK) {
        asset->state = PCI_FAILED;
        asset->failure = status;
        pci_add_event(context, PC_EVENT_FAILED, status, asset->id, 0);
        keep_only(context, asset, 0);
    } else if (!is_whole) {
        return false;
    } else if (asset->state != PCI_UNHELD) {
        asset->state = PCI_READY;
        if (asset->owes_event)
            pci_add_event(context, PC_EVENT_READY, PC_OK, asset->id, 0);
    }
    asset->owes_event = false;
    return true;
}

void pci_poll_holds(pc_context *context) {
    pci_asset *next = context->queued.first;
    context->queued.first = NULL;
    while (next) {
        pci_asset *asset = next;
        next = asset->next_queued;
        asset->is_queued = false;
        if (!poll_hold(context, asset))
            enqueue(context, asset);
        pci_let_go(context, asset);
    }
}
