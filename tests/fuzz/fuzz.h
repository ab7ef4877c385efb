// What the targets share. Each takes one input as deep as the product would, and aborts if a promise is broken.
#pragma once

#include "unit/unit.h"

#include "pipeline/pipeline.h"

#include <precast/world.h>

// Each returns whether the input was accepted as sound.
// clang-format off
#define FUZZ_TARGETS(X) \
    X(json) X(prefab) X(identity) X(fbx) X(gltf) X(unity) X(ifc) X(sheet) \
    X(cooked) X(pack) X(cache) X(live) X(live_client) X(manifest) X(types) X(settings) \
    X(o3de) X(aerscene) X(image) X(package) X(depfile) X(state) X(lz4)
// clang-format on

#define DECLARE_TARGET(name) bool fuzz_##name(Arena *arena, Str input);
FUZZ_TARGETS(DECLARE_TARGET)

// Seeds of the formats that only Precast itself writes.
void seed_cooked(Arena *arena, StrVec *seeds);
void seed_cache(Arena *arena, StrVec *seeds);
void seed_live_client(Arena *arena, StrVec *seeds);

// parts.c. An input may hold several files or messages, each after a line "@@@ NAME". So a mutation spoils no size.
#define PART_MARK "\n@@@ "

typedef struct Part {
    Str name; // Empty for the first.
    Str bytes;
} Part;

typedef VEC(Part) InputParts;

// There is at least one. Each has an allocation of its own.
InputParts split_parts(Arena *arena, Str input);

// disk.c. The only disk that the product sees.
#define ROOT "/fuzz"
#define COOKED ROOT "/cooked/v1/host"
#define LOCAL_CACHE ROOT "/.cache/precast"

// Copies a real folder to ROOT.
void disk_load(Str folder);
// Makes the present files those that disk_restore brings back.
void disk_keep(void);
void disk_restore(void);
void disk_put(Str path, Str bytes);
// Null if there is none.
Str disk_get(Str path);
// The files below a folder, in the order of their first writing.
StrVec disk_paths(Arena *arena, const char *folder);

// project.c. The project of seeds.py, which is built before any input runs.
#define LEVEL "level.prefab.json"

typedef struct Built {
    Project project;
    Diags *diags;
    const TypeSet *types; // Null if they have errors.
    BuildCounts counts;
} Built;

void project_prepare(Str folder);
const Built *project_base(void);
// Without names, it builds everything.
Built project_build(Arena *arena, const StrVec *names);
// Adds the parts as files, the first as this asset, and builds them. What builds has to load and spawn.
bool project_try(Arena *arena, const InputParts *parts, const char *first);
// The same for one scene file, if its reader takes it.
bool project_try_scene(Arena *arena, Str bytes, const char *name);
// Whether each part that is named so, like the first, is JSON.
bool parts_are_json(Arena *arena, const InputParts *parts, const char *ending);

// game.c
typedef struct Game {
    const TypeSet *types;
    pc_context *context;
    pc_world *world;
    VEC(pc_instance) instances;
    Arena *arena;
} Game;

Game game_open(Arena *arena, const TypeSet *types);
// Without a TypeSet, so it can be given nothing to read.
Game game_open_bare(Arena *arena, const pc_type *types, uint32_t count);
// Loads it, spawns it if it is a prefab, and reads all of it.
pc_status game_play(Game *game, pc_asset asset);
// Polls, and reads all that is spawned. False if something failed.
bool game_frame(Game *game);
void game_close(Game *game);
// A copy with the right size and checksum.
Str cooked_mended(Arena *arena, Str bytes);

// sockets.c. A connection is two buffers.
enum { SOCKET_COUNT = 2 };

typedef struct FakeSocket {
    Buffer incoming;
    size_t taken;
    Buffer sent;
    bool is_waiting; // To be accepted.
    bool is_closed;
} FakeSocket;

typedef struct Network {
    FakeSocket sockets[SOCKET_COUNT];
    void (*on_wait)(struct Network *network);
    double clock;
} Network;

void network_use(Arena *arena, Network *network);
// A part called "VERB ARGUMENT" arrives as a message, and one without a name as it is.
void socket_deliver(FakeSocket *socket, Part part);

// targets/live.c. Returns all that the first client was sent.
Str live_serve(Arena *arena, Str input);
