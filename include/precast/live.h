// Connects a game to `precast watch`, so that it follows every save and every unsaved edit. Link precast::live.
//
// It has no threads, and connects again by itself whenever the watcher comes back. Call it on the context's thread, and
// never from a host's or a spawner's callback. It takes its memory from malloc.
#ifndef PRECAST_LIVE_H
#define PRECAST_LIVE_H

#include <precast/precast.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct pc_live_desc {
    const char *project;  ///< The project's own folder. Defaults to the current one.
    const char *platform; ///< Defaults to "host".
    const char *address;  ///< In place of those two, in numbers: "192.168.1.5:7400" or "[::1]:7400".
    const char *token;    ///< With `address`.
} pc_live_desc;

typedef struct pc_live pc_live;

/// It does not wait for a connection. Returns null if memory runs out.
pc_live *pc_live_create(const pc_live_desc *desc);

/// After the contexts that have its files or its types. It waits up to ten seconds for a save. It accepts null.
void pc_live_destroy(pc_live *live);

/// Its texts are never null, and are valid until the link is next used.
typedef struct pc_live_state {
    bool has_news; ///< Something below has changed since the last poll.
    bool is_connected;
    bool is_busy;         ///< A build is running, or something that the game asked for is not yet answered.
    uint32_t error_count; ///< These three are of the last build.
    uint32_t warning_count;
    const char *report;  ///< As the command prints it, with files and lines.
    const char *trouble; ///< Why there is no connection, or why a change was refused. Empty if all is well.
} pc_live_state;

/// Call it once a frame, before pc_poll. It never waits. It tells the watcher what the context has loaded, and hands
/// new versions to pc_reload_bytes. A link serves one context at a time, which may be null.
pc_live_state pc_live_poll(pc_live *live, pc_context *context);

/// For a game's start: waits so long at most until it is connected and not busy, and returns whether it is.
bool pc_live_wait(pc_live *live, uint32_t milliseconds);

/// For a game that sleeps between frames: a socket that has input when a poll has work. Ask after each poll,
/// and poll again first if the context has loaded something since.
/// It is -1 while the link is connecting or sending; then poll a few times a second.
intptr_t pc_live_handle(const pc_live *live);

// ---- Assets

/// For the pc_context_desc of a game that has no cooked folder. Mount any name, such as "live". Each read waits for the
/// watcher, as it would for a disk, and fails if there is no connection.
pc_files pc_live_files(pc_live *live);

/// Keeps an asset cooked though the `roots` do not reach it. The link is busy until it is. False if memory runs out.
bool pc_live_want(pc_live *live, const char *name);

// ---- Changes. These give false if there is no connection. The link is busy until the watcher has answered.

/// Sets a value of a prefab, unsaved, in every connected game. `entity` is an id, as in pc_identity. `path` is such as
/// "Health.max", and `json` is what the file would say, in the sources' space. It is dropped if the connection ends.
bool pc_live_set(pc_live *live, const char *prefab, uint64_t entity, const char *path, const char *json);

/// Writes all that this game has set into the prefabs' files. After a connection has taken unsaved values along,
/// `trouble` says so, and this gives false until one is set again.
bool pc_live_save(pc_live *live);

// ---- Types, for the player, which has no generated header. These may change with any release.

typedef enum pc_member_kind {
    PC_MEMBER_BOOL,
    PC_MEMBER_INT,
    PC_MEMBER_UINT,
    PC_MEMBER_FLOAT, ///< Or a double, by its size.
    PC_MEMBER_ENUM,  ///< The parts of these two are the enumerators.
    PC_MEMBER_FLAGS,
    PC_MEMBER_CHARS, ///< char[size]
    PC_MEMBER_STRING,
    PC_MEMBER_ENTITY,
    PC_MEMBER_ASSET,
    PC_MEMBER_VALUE,
    PC_MEMBER_ARRAY, ///< The one part of these two is the item.
    PC_MEMBER_LIST,
    PC_MEMBER_STRUCT ///< The parts are the fields. A vector of the game's own has x, y, z and w, in that order.
} pc_member_kind;

typedef struct pc_member {
    const char *name;
    pc_member_kind kind;
    uint32_t offset; ///< In the struct that has it.
    uint32_t size;
    uint32_t part_count;
    const struct pc_member *parts;
    uint64_t bits; ///< Of an enumerator.
} pc_member;

typedef struct pc_live_types {
    const pc_type *types; ///< These two are for pc_context_desc.
    uint32_t type_count;
    const pc_member *structs; ///< One for each type.
    const bool *are_builtin;  ///< For each: it is a built-in, or stands in for the one of its name.
    double space[16];         ///< Takes a point of the sources to the platform's. Row by row.
} pc_live_types;

/// Null until the watcher has sent them, which the first call asks for: call it, then pc_live_wait, then call it again.
/// They last as long as the link. When the project's types change, it returns another pointer.
const pc_live_types *pc_live_get_types(pc_live *live);

/// The part with this name. Null if there is none, or if `member` is null.
const pc_member *pc_member_find(const pc_member *member, const char *name);

/// Reads a number, boolean or enum of any size from the struct that has `member`. `index` chooses among an array's
/// items or a vector's axes, and is otherwise zero. Gives `fallback` if `member` is null or has no such number.
double pc_member_number(const pc_member *member, const void *holder, uint32_t index, double fallback);

#ifdef __cplusplus
}
#endif

#endif
