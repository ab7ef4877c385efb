// What the runtime's files share. Names start with pci_, since they link into the game.
#ifndef PRECAST_RUNTIME_INTERNAL_H
#define PRECAST_RUNTIME_INTERNAL_H

#include <precast/host.h>

#include "runtime/pack_format.h"

#define PCI_NONE UINT32_MAX

#if defined(__GNUC__)
#define PCI_PREFETCH(address) __builtin_prefetch(address, 1)
#else
#define PCI_PREFETCH(address) ((void)(address))
#endif

typedef struct pci_asset pci_asset;
typedef struct pci_instance pci_instance;

typedef struct pci_column {
    uint32_t type;
    uint32_t count;
    const uint32_t *rows;
    const void *values;
    // Lists that hold entities are copied for each instance. Each keeps its distance from `lists`, past `own_lists`.
    const unsigned char *lists;
    size_t own_lists;
} pci_column;

// Instances of one prefab have one size, so they are cut from slabs.
typedef struct pci_pool {
    struct pci_slab *slabs;
    pci_instance *free;
    size_t stride;
    size_t made;
    size_t free_count;
} pci_pool;

struct pc_prefab {
    const char *strings;
    const pcf_entity *entities;
    const uint32_t *rows_by_id;
    const pcf_scope *scopes;
    const pcf_label *tags;
    const pci_column *columns;
    const bool *hidden; // By row: it, or one above it, is inactive. Null if none is.
    uint32_t entity_count;
    uint32_t column_count;
    size_t list_bytes;
    pci_asset *asset;
    uint32_t number; // Its place in the context's `prefabs`, plus one.
    pci_pool pool;
    void *plan; // The built-in world's.
    size_t plan_size;
};

typedef struct pci_table {
    pc_table view;
    pc_asset id;
    uint32_t type;
    uint32_t row_size;
    const pcf_row *index;
} pci_table;

// One version of an asset.
typedef struct pci_load {
    pc_asset id;
    unsigned char *file;
    size_t file_size;
    void *tables; // What the view below points to besides the file.
    size_t tables_size;
    uint64_t seal;   // Stands for the file. It is odd once that is open, and zero before.
    bool is_dropped; // Only the header, the needs and the strings are left.
    struct pci_load *earlier;
    union {
        pc_prefab prefab;
        pci_column data;
        pcf_span bytes;
        pci_table table;
    } as;
} pci_load;

typedef enum pci_hold_state { PCI_UNHELD, PCI_PENDING, PCI_READY, PCI_FAILED } pci_hold_state;

struct pci_asset {
    pc_asset id;
    pci_asset *next_in_bucket;
    pci_load *load; // Null until it is read.
    struct pci_read *read;
    uint32_t keepers; // Held assets that need it, itself included; and queues that it is in.
    uint64_t walk;    // The last one that reached it.

    // A held asset keeps a list of all that it reaches. Assets may need each other in a circle, so counting references
    // edge by edge would leak.
    uint32_t requests;
    uint32_t instances;
    pci_hold_state state;
    pc_status failure;
    pci_asset **kept;
    uint32_t kept_count;
    uint32_t kept_room;
    bool owes_event;
    bool is_queued;
    pci_asset *next_queued;

    pci_load *incoming; // While it is reloaded, or until a poll takes in offered bytes.
    pci_load *deltas;   // Those offered since, newest first.
    uint64_t disk_seal; // Of the file that a mount last gave.
    uint64_t refused;   // Stands for the failure that was last reported.
    uint64_t link_mark; // Of the live link that has told the watcher of it.
    bool is_stale;
    bool asks_mounts; // pc_reload has made it stale, and not just offered bytes.
    pci_asset *next_stale;
    pci_asset *next_affected;
};

enum { PCI_SKIPS_INACTIVE = 1, PCI_IS_PLACED = 2, PCI_IS_FILLED = 4, PCI_IS_WHOLE = 8, PCI_HAS_MISSED_EDITS = 16 };

struct pci_instance {
    pc_prefab *prefab;
    const pc_host *host;
    pci_instance *earlier; // Its memory before a reload, where lists may still lie. In a pool, the next free one.
    uint64_t flags;
    pc_entity handles[]; // A zero and then one for each row, so that a cooked reference is an index. Lists follow.
};

typedef struct pci_slot {
    pci_instance *instance; // Null while the slot is free, or waits for its prefab.
    struct pci_task *task;  // While it is spawned gradually.
    uint64_t key;
    uint32_t generation; // Odd while it is in use.
    uint32_t next;       // Among the free or the doomed ones: an index plus one, or PCI_NONE for the last doomed one.
} pci_slot;

// Entries are never removed, so one counts only if the slot agrees.
typedef struct pci_index {
    struct pci_entry *entries;
    size_t capacity;
    size_t used;
} pci_index;

typedef struct pci_mount {
    struct pci_mount *earlier;
    size_t size;
    size_t folder_length;
    pcp_header pack; // Zero for a folder.
    pcp_entry *entries;
    struct pci_mount *base;  // Of a patch.
    struct pci_mount *patch; // The one that has this as its base.
    char path[];             // Behind a folder's there is room for a file name.
} pci_mount;

typedef struct pci_queue {
    pci_asset *first;
    pci_asset *last;
} pci_queue;

struct pc_context {
    pc_context_desc desc;
    uint32_t transform_type; // Both may be PCI_NONE.
    uint32_t shear_type;
    size_t largest_type;
    pci_mount *mounts;

    pci_asset **buckets;
    uint32_t bucket_count;
    uint32_t asset_count;
    uint64_t walk;
    uint64_t load_count; // Of all loads and unloads. This and the next are for the live link.
    uint64_t link_count;
    pci_queue queued; // Held assets that a poll has to load or to report.
    pci_queue stale;
    struct pci_read *reads;
    pci_load *retired; // Until the next poll.
    pc_prefab **prefabs;
    uint32_t prefab_room;
    uint32_t first_free_prefab; // No lower one is free.
    uint64_t world_count;

    pci_slot *slots;
    uint32_t slot_count;
    uint32_t free_slot_count;
    uint32_t first_free_slot; // Both an index plus one.
    uint32_t first_doomed_slot;
    uint32_t depth; // Of calls that are inside a host's or a spawner's callback.
    pci_index by_key;
    pci_index by_entity;
    struct pci_task *first_task;
    struct pci_task *last_task;
    struct pci_batch *spare_batch;

    pc_event *events;
    uint32_t event_count;
    uint32_t event_room;
    char error[512];
};

static inline size_t pci_align_up(size_t size, size_t align) {
    return (size + align - 1) & ~(align - 1);
}

static inline const pcf_header *pci_header(const pci_load *load) {
    return (const pcf_header *)(const void *)load->file;
}

static inline const pcf_need *pci_needs(const pci_load *load) {
    return (const pcf_need *)(const void *)(load->file + pci_header(load)->needs.offset);
}

static inline const char *pci_string(const pci_load *load, uint32_t offset) {
    return (const char *)load->file + pci_header(load)->strings.offset + offset;
}

static inline bool pci_is_pack(const pci_mount *mount) {
    return mount->pack.content != 0;
}

// context.c
void *pci_alloc(const pc_allocator *allocator, size_t size);
void pci_free(const pc_allocator *allocator, void *memory, size_t size);
// Moves `*memory` to a larger block and zeroes the new part. On failure it stays as it was.
bool pci_grow(const pc_allocator *allocator, void *memory, size_t old_size, size_t new_size);
// The same for an array that has to hold `wanted` items.
bool pci_reserve(const pc_allocator *allocator, void *items, uint32_t *room, uint64_t wanted, size_t item_size);
// Sets the context's message and returns `status`.
pc_status pci_fail(pc_context *context, pc_status status, const char *format, ...);

// mounts.c
pc_files pci_default_files(void);
void pci_free_mounts(pc_context *context);

typedef struct pci_place {
    const pci_mount *mount; // Null if none has the asset. A folder's path is that of the file until the next search.
    const pcp_entry *entry; // Null in a folder.
    size_t size;
} pci_place;

pci_place pci_locate(pc_context *context, pc_asset id);

// pack.c. The first fills a mount that has only its path, and is not among the context's yet.
pc_status pci_open_pack(pc_context *context, pci_mount *mount);
// Null if the pack lacks the asset, or a patch replaces or removes it.
const pcp_entry *pci_find_entry(const pci_mount *mount, pc_asset id);

// open.c: checks the file, patches its pointers and fills its view.
pc_status pci_open(pc_context *context, pci_load *load, const char *path);

// assets.c
pci_asset *pci_find_asset(const pc_context *context, pc_asset id);
// Null unless it is loaded, of that kind, and not dropped.
const pci_load *pci_find_load(const pc_context *context, pc_asset id, pcf_kind kind);
// Finds or adds it, and counts one more keeper. Null if memory runs out.
pci_asset *pci_keep(pc_context *context, pc_asset id);
void pci_let_go(pc_context *context, pci_asset *asset);
// For messages.
const char *pci_name(const pc_context *context, pc_asset id);
// With room for its file. Null if memory runs out.
pci_load *pci_new_load(pc_context *context, pc_asset id, size_t size);
// Makes an open one the asset's, in front of those before it.
bool pci_adopt_load(pc_context *context, pci_asset *asset, pci_load *load);
// With all its earlier ones.
void pci_free_load(pc_context *context, pci_load *load);
void pci_free_assets(pc_context *context);

// reads.c
pc_status pci_read_now(pc_context *context, pc_asset id, pci_load **load);
// Starts the asset's read, or ends it if the bytes are there. `load` stays null while they are not.
pc_status pci_read_later(pc_context *context, pci_asset *asset, pci_load **load);
void pci_abandon_read(pc_context *context, pci_asset *asset);
void pci_free_reads(pc_context *context);

// holds.c
typedef enum pci_patience { PCI_READ_NOW, PCI_READ_LATER, PCI_READ_NOTHING } pci_patience;

// Call pci_check_hold once the counts of requests and instances are right. With PCI_READ_LATER, a poll does the rest.
pc_status pci_hold(pc_context *context, pc_asset id, pci_patience patience, pci_asset **asset);
void pci_check_hold(pc_context *context, pci_asset *asset);
// Makes every held asset that reaches this one keep the needs of its incoming version too.
pc_status pci_keep_incoming_needs(pc_context *context, pci_asset *asset);
void pci_poll_holds(pc_context *context);

// reload.c
void pci_poll_reloads(pc_context *context);

// poll.c. Work that may end in an event starts only if there is room for that.
bool pci_reserve_event(pc_context *context);
// A failure's message is the context's.
void pci_add_event(pc_context *context, pc_event_kind kind, pc_status status, pc_asset asset, pc_instance instance);
void pci_free_events(pc_context *context);

#endif
