// What the files that check one kind of cooked file share.
#ifndef PRECAST_RUNTIME_OPENING_H
#define PRECAST_RUNTIME_OPENING_H

#include "runtime/internal.h"

typedef struct pci_opening {
    pc_context *context;
    pci_load *load;
    const pcf_header *header;
    const char *name;
    size_t used; // Patched data must lie past this, so that patching changes nothing that is checked already.
    uint32_t entity_count;
    bool has_inactive;
    size_t entity_lists_end; // Of the last list that holds entities.
} pci_opening;

pc_status pci_damaged(const pci_opening *opening, const char *what);

// Null unless the items are aligned, follow all that was claimed before, and end before the strings.
void *pci_claim(pci_opening *opening, uint64_t offset, uint64_t count, size_t item_size, size_t align);

#define PCI_CLAIM(opening, span, T) ((const T *)pci_claim(opening, (span).offset, (span).count, sizeof(T), _Alignof(T)))
#define PCI_CLAIM_BODY(opening, T) ((const T *)pci_claim(opening, sizeof(pcf_header), 1, sizeof(T), _Alignof(T)))

static inline bool pci_is_string(const pci_opening *opening, uint32_t offset) {
    return offset < opening->header->strings.count;
}

// Gives the load its `tables`, which are not cleared.
pc_status pci_allocate_tables(pci_opening *opening, size_t size);

// One for each kind that has a file of its own. Such a kind's view is at the start of its `tables`.
pc_status pci_open_mesh(pci_opening *opening);
pc_status pci_open_shape(pci_opening *opening);
pc_status pci_open_skeleton(pci_opening *opening);
pc_status pci_open_clip(pci_opening *opening);
pc_status pci_open_texture(pci_opening *opening);

// Null unless the asset is loaded, of that kind, and not dropped.
const void *pci_find_view(const pc_context *context, pc_asset id, pcf_kind kind);

#endif
