// One instance on its way from one version of its prefab to the next. Only what differs between those is written, so
// what the game has done to it stays.
#ifndef PRECAST_RUNTIME_PATCH_H
#define PRECAST_RUNTIME_PATCH_H

#include "runtime/compare.h"
#include "runtime/instances.h"

enum { PCI_ROW_LIVES = 1, PCI_ROW_IS_NEW = 2, PCI_ROW_HAS_MOVED = 4 };

typedef struct pci_patching {
    pc_context *context;
    const pc_host *host;
    pci_instance *before;
    pci_instance *after;
    uint32_t *old_rows; // By new row, like the next. PCI_NONE if there was none.
    uint8_t *flags;
    bool *stays; // By old row.
    pci_batch *batch;
} pci_patching;

// patch_values.c. Both go on after a failure, so that as much as can be is right.
bool pci_patch_components(pci_patching *patching);
bool pci_patch_spawned(const pci_patching *patching, const pc_spawner *spawner);
// For one row's value, which only `versions` knows the past of. These use none of the arrays above.
bool pci_patch_value(const pci_patching *patching, uint32_t type, const pci_versions *versions, pc_entity entity);
bool pci_respawn(const pci_patching *patching, const pc_spawner *spawner, const pci_versions *versions,
                 pc_entity entity);

#endif
