// The runtime: loads cooked assets, spawns prefabs into a host, and reloads them while the game runs.
//
// It has no globals and no threads. Use a context, with its hosts, from one thread at a time; callbacks come on that
// thread. Views are read-only, so any thread may read one while it is valid.
// In every `_desc` struct, a member left zero takes its default.
#ifndef PRECAST_H
#define PRECAST_H

#include <precast/layout.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum pc_status {
    PC_OK,
    PC_ERROR_MEMORY,   ///< The allocator refused.
    PC_ERROR_MISSING,  ///< No mounted folder or pack has the asset, or there is no such pack.
    PC_ERROR_DAMAGED,  ///< The file is cut, changed or not Precast's.
    PC_ERROR_MISMATCH, ///< The file was cooked for other types, another format version or another base.
    PC_ERROR_HOST,     ///< A host or a spawner failed.
    PC_ERROR_USAGE     ///< The call itself is wrong, such as spawning a mesh.
} pc_status;

// ---- Context

/// Defaults to malloc. `align` is a power of two up to 64; `free` gets the size that `alloc` got.
typedef struct pc_allocator {
    void *(*alloc)(void *user, size_t size, size_t align);
    void (*free)(void *user, void *memory, size_t size);
    void *user;
} pc_allocator;

/// A read that may finish later. It stays valid until pc_end_read.
typedef struct pc_read {
    const char *path;
    uint64_t offset;
    size_t size;
    void *bytes;
} pc_read;

/// Defaults to stdio. Folders need `size`, which returns false if there is no such file, and `read`, which fills
/// exactly `size` bytes.
typedef struct pc_files {
    bool (*size)(void *user, const char *path, size_t *size);
    bool (*read)(void *user, const char *path, void *bytes, size_t size);
    void *user;
    /// All that packs need. Fills exactly `size` bytes, from `offset` on. False if it cannot, as for a folder.
    bool (*read_part)(void *user, const char *path, uint64_t offset, void *bytes, size_t size);
    /// Optional, for pc_request: starts a read, which the game then does in any way, and ends with pc_end_read.
    void (*begin_read)(void *user, const pc_read *read);
    /// Optional: nothing wants that read any more. True if it is stopped, and then it must not be ended.
    bool (*cancel_read)(void *user, const pc_read *read);
} pc_files;

typedef struct pc_context_desc {
    const pc_type *types; ///< Must outlive the context.
    uint32_t type_count;
    pc_allocator allocator;
    pc_files files;
} pc_context_desc;

typedef struct pc_context pc_context;

/// Returns null if memory runs out.
pc_context *pc_context_create(const pc_context_desc *desc);

/// Despawns what is still spawned, so destroy the context before its hosts. Stop all reads first.
void pc_context_destroy(pc_context *context);

/// Explains the last status other than PC_OK: which asset, why, and what to do.
const char *pc_error_message(const pc_context *context);

/// Adds a folder of cooked files, such as "cooked/v1/host", or a pack. The last mounted is searched first.
/// A patch is refused with PC_ERROR_MISMATCH unless its base is mounted. Assets that are loaded stay as they are.
pc_status pc_mount(pc_context *context, const char *path);

// ---- Assets

pc_asset pc_asset_from_name(const char *name);

/// Loads an asset and all that it needs now, or nothing. Each success needs one pc_release.
pc_status pc_acquire(pc_context *context, pc_asset asset);

/// The same, but pc_poll does the loading, and then gives a READY or FAILED event. Release it in both cases.
pc_status pc_request(pc_context *context, pc_asset asset);

/// The last release unloads the asset, or cancels its loading.
void pc_release(pc_context *context, pc_asset asset);

/// Whether an asset that was acquired or requested is loaded, with all that it needs.
bool pc_is_ready(const pc_context *context, pc_asset asset);

/// Ends a read that `begin_read` started. Like every call, it is for the context's thread.
void pc_end_read(pc_context *context, const pc_read *read, bool is_whole);

/// Frees the bytes of a mesh, a shape, a texture or a plain file, once they are uploaded. It stays loaded, but has no
/// view until it changes, or pc_reload names it.
void pc_drop(pc_context *context, pc_asset asset);

/// The name of an asset that is loaded or that a loaded one refers to; otherwise null.
const char *pc_asset_name(const pc_context *context, pc_asset asset);

/// The struct of a loaded data asset, or null if it is not of the type at this index of the layout table.
const void *pc_get_data(const pc_context *context, pc_asset asset, uint32_t type);

/// The bytes of a loaded plain file, aligned to 16; otherwise null.
const void *pc_get_file(const pc_context *context, pc_asset asset, size_t *size);

/// A spreadsheet's rows, in its order.
typedef struct pc_table {
    uint32_t count;
    const void *rows; ///< An array of the row struct.
    const pc_string *keys;
} pc_table;

/// Null unless the asset is a loaded table whose rows are of the type at this index of the layout table.
const pc_table *pc_get_table(const pc_context *context, pc_asset asset, uint32_t type);

/// The row with this key, or null. `table` is a result of pc_get_table, and may be null.
const void *pc_find_row(const pc_table *table, const char *key);

/// The same for the id of a name such as "weapons.csv#row/sword".
const void *pc_get_row(const pc_table *table, pc_asset row);

// ---- Prefabs. Rows are depth first from the root, which is row 0.

typedef struct pc_prefab pc_prefab;

/// Null unless the asset is a loaded prefab.
const pc_prefab *pc_get_prefab(const pc_context *context, pc_asset asset);

uint32_t pc_prefab_count(const pc_prefab *prefab);

/// A tag or layer.
typedef struct pc_label {
    const char *name;
    int32_t index; ///< In the settings' list, or -1 if they have none.
} pc_label;

typedef struct pc_entity_info {
    uint64_t id; ///< The hash of the address: the same on every build.
    const char *name;
    bool active; ///< The entity's own flag.
    pc_label layer;
    uint32_t tag_count;
} pc_entity_info;

pc_entity_info pc_prefab_entity(const pc_prefab *prefab, uint32_t row);

pc_label pc_prefab_tag(const pc_prefab *prefab, uint32_t row, uint32_t tag);

/// Returns the address's length, and writes it with a final zero if `size` is greater than that.
size_t pc_prefab_address(const pc_prefab *prefab, uint32_t row, char *address, size_t size);

// ---- Spawning

/// The game's ECS and its spawners. <precast/world.h> has one, and <precast/host.h> says how to write one.
typedef struct pc_host pc_host;

/// One spawned copy of a prefab. Zero is null, and an id is not used again.
typedef uint64_t pc_instance;

typedef struct pc_spawn_desc {
    pc_asset prefab;        ///< Must be ready, unless the spawn is gradual. Each instance keeps it loaded.
    const pc_host *host;    ///< Must outlive the instances.
    uint32_t count;         ///< Of copies. Defaults to one.
    pc_entity parent;       ///< Of each copy's root.
    const void *transforms; ///< The game's Transform struct for each copy's root, in place of the prefab's.
    uint64_t key;           ///< The game's own lasting name for the first copy. The others count up from it.
    bool skips_inactive;    ///< Inactive entities and those below them are not made, and their handles are zero.
    bool is_gradual;        ///< pc_poll loads the prefab and does the work, then gives a SPAWNED or FAILED event.
    pc_instance replaces;   ///< Is despawned once the first copy is whole, as when switching scenes.
} pc_spawn_desc;

/// Spawns every copy whole, or nothing. `instances` gets one id for each, or else zeros; but if it holds `replaces`,
/// a failure leaves that.
pc_status pc_spawn(pc_context *context, const pc_spawn_desc *desc, pc_instance *instances);

/// Also cancels a gradual spawn. From a host's or spawner's callback, it takes effect when the outer call ends.
void pc_despawn(pc_context *context, pc_instance instance);

/// The instance's entities by row, destroyed ones included. Null until it is whole, and once it is despawned.
/// This and the next are valid until the instance is reloaded.
const pc_entity *pc_instance_entities(const pc_context *context, pc_instance instance, uint32_t *count);

const pc_prefab *pc_instance_prefab(const pc_context *context, pc_instance instance);

/// The living entity at an address such as "red_car/carBody", or zero. The root is ".".
pc_entity pc_instance_find(const pc_context *context, pc_instance instance, const char *address);

// ---- Saved games. An instance's key and an entity's id mean the same after a restart, a rebuild and a re-export.

typedef struct pc_identity {
    uint64_t key;
    uint64_t id;
    pc_instance instance; ///< For this run only. Zero if the entity is of no instance.
} pc_identity;

/// The first call builds an index, which is then kept up.
pc_status pc_identify(pc_context *context, const pc_host *host, pc_entity entity, pc_identity *identity);

/// Both give zero if there is none.
pc_instance pc_instance_with_key(const pc_context *context, uint64_t key);
pc_entity pc_instance_find_id(const pc_context *context, pc_instance instance, uint64_t id);

// ---- Polling and hot reload

typedef enum pc_event_kind {
    PC_EVENT_READY,   ///< A requested asset.
    PC_EVENT_SPAWNED, ///< A gradual instance is whole.
    PC_EVENT_CHANGED, ///< An asset was reloaded, and so were its instances. Get its view again.
    PC_EVENT_FAILED   ///< Any of those. A gradual instance is then gone, and a reload leaves the last good version.
} pc_event_kind;

typedef struct pc_event {
    pc_event_kind kind;
    pc_status status;
    pc_asset asset;
    pc_instance instance; ///< If it is about one.
    const char *message;  ///< Why it failed; otherwise empty.
} pc_event;

/// Valid until the next poll.
typedef struct pc_events {
    uint32_t count;
    const pc_event *items;
} pc_events;

/// Call it once a frame. It takes in finished reads, reloads, and goes on with gradual spawns for `budget` steps,
/// or to their end if that is zero. An entity takes two steps, and one more for each of the host's spawners.
pc_events pc_poll(pc_context *context, uint32_t budget);

/// The next poll reloads the asset if its file has changed; with zero, every loaded asset. In live entities it writes
/// only the fields that differ between the two versions. The old view of a mesh or file lasts until the poll after
/// that, and other old data as long as the asset has instances or, for data and tables, stays loaded.
void pc_reload(pc_context *context, pc_asset asset);

/// The same from a cooked file's bytes, which are copied. Nothing happens unless that asset is loaded. The editor and
/// the live link also give it deltas: a prefab's few new numbers, which cost the same however large the prefab is.
pc_status pc_reload_bytes(pc_context *context, const void *bytes, size_t size);

#ifdef __cplusplus
}
#endif

#endif
