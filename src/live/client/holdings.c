// The watcher sends only what a game has loaded, and only if its version differs.
#include "live/client/link.h"

#include "runtime/internal.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

// Zero for one that is no file's version, or is about to be replaced.
static uint64_t checksum_of(const pci_asset *asset) {
    return asset->load->seal == 1 || asset->incoming || asset->deltas ? 0 : pci_header(asset->load)->checksum;
}

static void forget_unloaded(pcl_holdings *holdings, pcl_line *line, const pc_context *context) {
    size_t kept = 0;
    for (size_t i = 0; i < holdings->count; i++) {
        const pci_asset *asset = pci_find_asset(context, holdings->ids[i]);
        char id[sizeof(uint64_t) * 2 + 1];
        if (asset && asset->link_mark == holdings->mark) {
            holdings->ids[kept++] = asset->id;
        } else if (!asset || !asset->load) {
            snprintf(id, sizeof id, "%016" PRIx64, holdings->ids[i]);
            pcl_put(line, "forget", id, NULL, 0);
        }
    }
    holdings->count = kept;
}

static void announce(pcl_holdings *holdings, pcl_line *line, pci_asset *asset) {
    char argument[PCL_LONGEST_HEAD];
    snprintf(argument, sizeof argument, "%016" PRIx64 " %s", checksum_of(asset),
             pci_string(asset->load, pci_header(asset->load)->name));
    pcl_put(line, "have", argument, NULL, 0);
    asset->link_mark = holdings->mark;
    holdings->ids[holdings->count++] = asset->id;
}

void pcl_doubt_refused(pcl_holdings *holdings, pc_context *context) {
    for (size_t i = 0; holdings->context == context && i < holdings->count; i++) {
        pci_asset *asset = pci_find_asset(context, holdings->ids[i]);
        if (asset && asset->refused) {
            asset->link_mark = 0;
            holdings->load_count = 0;
        }
    }
}

void pcl_announce(pcl_holdings *holdings, pcl_line *line, pc_context *context) {
    // A new context may lie where a former one did.
    bool is_known = holdings->mark && holdings->context == context && holdings->mark <= context->link_count;
    if (is_known && holdings->load_count == context->load_count)
        return;
    if (holdings->room < context->asset_count) {
        pc_asset *ids = realloc(holdings->ids, 2 * (size_t)context->asset_count * sizeof *ids);
        if (!ids)
            return;
        holdings->ids = ids;
        holdings->room = 2 * (size_t)context->asset_count;
    }
    if (!is_known)
        holdings->mark = ++context->link_count;
    holdings->context = context;
    holdings->load_count = context->load_count;
    forget_unloaded(holdings, line, context);
    for (uint32_t i = 0; i < context->bucket_count; i++)
        for (pci_asset *asset = context->buckets[i]; asset; asset = asset->next_in_bucket)
            if (asset->load && asset->link_mark != holdings->mark)
                announce(holdings, line, asset);
}
