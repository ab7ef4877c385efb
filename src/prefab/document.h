// A prefab file, read and checked, with its addresses turned into numbers.
//
// Entities are numbered in the order of the file: the root is zero, a variant's base follows, and each entity is
// followed by all that its own prefab brings. So an instance maps its numbers by adding an offset, and the size of a
// prefab is known before anything is expanded.
#pragma once

#include "prefab/mention.h"
#include "types/types.h"

enum { PREFAB_MAX_ENTITIES = 2000000, PREFAB_MAX_LAYERS = 16000000, PREFAB_MAX_NESTING = 1000, PREFAB_MAX_TAGS = 255 };
#define PREFAB_MAX_BYTES ((uint64_t)1 << 31)

// A generated prefab may have one of these members: a second document that refines it, entity by entity. The first is
// that document, and the second says which prefab of which manifest file is.
#define GENERATED_SCRIPT "$script"
#define GENERATED_MANIFEST "$manifest"

// The keys of its entities whose meshes are merged into another's.
#define GENERATED_MERGED "$merged"

// The key of the node that is its root, if one is.
#define GENERATED_ROOT "$root"

// A member of a generated entity that is cooked only if something else needs it.
#define GENERATED_SPARE "$spare"

// Texts that are not saved yet, and stand in for their files.
typedef struct Overlay {
    Str (*text_of)(struct Overlay *overlay, Arena *arena, Str name); // Null if it has none of that name.
} Overlay;

typedef struct PrefabRules {
    bool orphans_warn;
    const StrVec *tags; // Null if any name will do.
    const StrVec *layers;
    Listener *listener;  // May be null.
    const Found *draft;  // Stands in for the document of its name. May be null.
    Overlay *overlay;    // Comes after that. May be null.
    bool ignores_limits; // For values that have been cooked: a @min or @max is in the sources' space.
} PrefabRules;

// Its entities are the document's numbers, plus one.
typedef struct Component {
    const Type *type;
    Value value;
} Component;

typedef VEC(Component) Components;
typedef struct Document Document;

// All that one object of the file says about one entity. What it does not say is null.
typedef struct Layer {
    const Document *document;
    Json json;
    uint32_t target;
    uint32_t parent;         // NO_INDEX if it sets none.
    uint32_t parent_at_need; // The instance's root, for when the parent is an orphan.
    uint32_t before;         // The sibling that it precedes. Zero if it names none.
    bool is_override;
    bool is_refinement; // By a manifest or a script, of what the scene gave.
    bool is_spare;
    const JsonNode *name, *active, *tags, *layer, *parent_address, *remove;
    Components components;
} Layer;

typedef struct Member {
    Str key;
    Json json;
    Json base;              // What the scene gave, if `json` refines that.
    const Document *nested; // May be null.
    uint32_t number;
    bool is_broken; // Its prefab could not be read, so nothing is known of what is inside.
} Member;

struct Document {
    Str name;
    Str file;
    Str scene; // That it is generated from.
    Json json;
    Str root_key;
    Reader *reader; // For a generated prefab's former paths.
    bool generated;
    bool is_translated;
    bool is_placeholder; // It stands in for a missing prefab, whose name it has.
    bool is_open;        // Still being read; meeting it again is a loop.
    bool has_errors;
    Member root;
    VEC(Member) members;
    StrMap keys;
    IdMap merged; // By number.
    VEC(Layer) layers;
    IndexVec referred; // The numbers that its entity fields name.
    // With all that it nests:
    uint32_t nesting;
    uint64_t entity_count;
    uint64_t layer_count;
    uint64_t byte_estimate;
};

// Reads each document once, however often it is placed.
typedef struct Library {
    Arena *arena;
    Reader *reader;
    Diags *diags;
    PrefabRules rules;
    struct Absences *absences; // Null if a missing asset is an error in any build.
    StrMap by_name;
    VEC(Document *) documents;
    VEC(Document *) open;
    VEC(struct NamePaths *) name_paths;
    IdMap name_path_indices; // By a document's address.
} Library;

// The reader's document, or the text that the rules put in its place.
Found library_read(Library *library, Str name);

// Null if it cannot be read at all. `place` is where it was asked for.
const Document *library_load(Library *library, Str name, Place place);

// How far an address got.
typedef struct Lookup {
    uint32_t number;          // NO_INDEX if there is no such entity.
    uint32_t instance;        // The innermost instance on the way.
    const Document *searched; // Its document. Null if that is broken.
    Str rest;                 // What was looked for there.
} Lookup;

Lookup document_find(const Document *document, Str address);

static inline Json layer_value(const Layer *layer, const JsonNode *node) {
    return (Json){layer->json.document, node};
}

// layers.c. Needs every member's number.
void document_read_layers(Library *library, Document *document);
// Adds the layers of one member, which need not be the document's own yet.
void document_read_member(Library *library, Document *document, const Member *member);
// The "tags" and "layer" of an entity, against the project's lists.
void labels_check(const PrefabRules *rules, Json entity, Diags *diags);
