// A model's prefab as the objects that Unity makes of it, so that overrides apply to it as to any other prefab.
//
// They are written as Unity's text, from the generated prefab, with a "key" on each GameObject and an "asset" in each
// reference. Unity's ids for them come from a table in the .meta, or else from hashes of their names.
#include "base/hash.h"
#include "import/shapes/shapes.h"
#include "import/unity/model.h"
#include "import/unity/unity.h"

typedef enum Slot {
    SLOT_GAME_OBJECT = 1,
    SLOT_TRANSFORM,
    SLOT_FILTER,
    SLOT_RENDERER,
    SLOT_COLLIDER,
    SLOT_ANIMATOR,
    SLOT_COUNT
} Slot;

static void begin_object(Buffer *text, UnityClass class_id, const char *class_name, size_t entity, Slot slot) {
    buffer_format(text, "--- !u!%d &%zu\n%s:\n", class_id, entity * SLOT_COUNT + slot, class_name);
    if (slot != SLOT_GAME_OBJECT)
        buffer_format(text, "  m_GameObject: {fileID: %zu}\n", entity * SLOT_COUNT + SLOT_GAME_OBJECT);
}

static void add_asset(Buffer *text, const char *lead, Str asset) {
    buffer_format(text, "  %s {fileID: %d, asset: %.*s}\n", lead, asset.size > 0,
                  STR_ARG(json_quoted(text->arena, asset)));
}

static void add_vector(Buffer *text, const char *key, Json list, const char *signs) {
    size_t axis = 0;
    buffer_format(text, "  %s: {", key);
    for (Json number = json_first(list); number.node && signs[axis]; number = json_next(number), axis++) {
        buffer_format(text, "%s%c: ", axis ? ", " : "", "xyzw"[axis]);
        buffer_add_double(text, signs[axis] == '-' ? 0 - json_number(number).real : json_number(number).real);
    }
    buffer_add_text(text, "}\n");
}

static void add_mesh(Buffer *text, Reader *reader, size_t entity, Json components) {
    Json mesh = json_get(components, "Mesh");
    Str asset = json_string(json_get(mesh, "asset"));
    StrVec slots = reader->find_asset(reader, asset).slots;
    bool is_skinned = json_exists(json_get(components, "Skin"));
    if (is_skinned)
        begin_object(text, UNITY_SKINNED_MESH_RENDERER, "SkinnedMeshRenderer", entity, SLOT_RENDERER);
    else
        begin_object(text, UNITY_MESH_FILTER, "MeshFilter", entity, SLOT_FILTER);
    add_asset(text, "m_Mesh:", asset);
    if (!is_skinned)
        begin_object(text, UNITY_MESH_RENDERER, "MeshRenderer", entity, SLOT_RENDERER);
    buffer_add_text(text, "  m_Materials:\n");
    for (size_t i = 0; i < slots.count; i++)
        add_asset(text, "-", json_string(json_find(json_get(mesh, "materials"), slots.items[i])));
    if (!str_is(json_string(json_get(json_get(components, "Collider"), "shape")), "PC_SHAPE_MESH"))
        return;
    begin_object(text, UNITY_MESH_COLLIDER, "MeshCollider", entity, SLOT_COLLIDER);
    add_asset(text, "m_Mesh:", asset);
}

static void add_entity(Buffer *text, Reader *reader, size_t index, Json entity, size_t parent) {
    Json components = json_get(entity, "components");
    Json transform = json_get(components, "Transform");
    Str name = json_exists(json_get(entity, "name")) ? json_string(json_get(entity, "name")) : json_key(entity);
    begin_object(text, UNITY_GAME_OBJECT, "GameObject", index, SLOT_GAME_OBJECT);
    buffer_format(text, "  key: %.*s\n  m_Name: %.*s\n  m_IsActive: %d\n",
                  STR_ARG(json_quoted(text->arena, json_key(entity))), STR_ARG(json_quoted(text->arena, name)),
                  !json_exists(json_get(entity, "active")) || json_bool(json_get(entity, "active")));
    begin_object(text, UNITY_TRANSFORM, "Transform", index, SLOT_TRANSFORM);
    buffer_format(text, "  m_Father: {fileID: %zu}\n", index ? parent * SLOT_COUNT + SLOT_TRANSFORM : 0);
    add_vector(text, "m_LocalPosition", json_get(transform, "position"), "-++");
    add_vector(text, "m_LocalRotation", json_get(transform, "rotation"), "+--+");
    add_vector(text, "m_LocalScale", json_get(transform, "scale"), "+++");
    if (json_exists(json_get(components, "Mesh")))
        add_mesh(text, reader, index, components);
    if (index == 0)
        begin_object(text, UNITY_ANIMATOR, "Animator", index, SLOT_ANIMATOR);
}

// ---- Ids

typedef struct Numbering {
    UnityPrefab *prefab;
    Arena *arena;
    StrMap table; // From a class's number and a name.
    VEC(int64_t) table_ids;
    StrMap repeats;
    IndexVec repeat_counts;
} Numbering;

static Str table_key(Arena *arena, int64_t class_id, Str name) {
    return str_format(arena, "%lld %.*s", (long long)class_id, STR_ARG(name));
}

// Before 2019 it is a map from ids to names, and an id is its class times 100,000, plus a little.
static void read_table(Numbering *numbering, const Yaml *importer) {
    enum { IDS_PER_CLASS = 100000 };
    YAML_EACH (entry, yaml_get_either(importer, "internalIDToNameTable", "fileIDToRecycleName")) {
        const Yaml *first = yaml_item(yaml_get(entry, "first"), 0);
        const Yaml *keyed = first ? first : entry;
        int64_t key = yaml_integer(&(Yaml){.text = keyed->key, .size = keyed->key_size});
        Str text = table_key(numbering->arena, first ? key : key / IDS_PER_CLASS,
                             yaml_text(first ? yaml_get(entry, "second") : entry));
        str_map_add(numbering->arena, &numbering->table, text, (uint32_t)numbering->table_ids.count);
        VEC_PUSH(numbering->arena, &numbering->table_ids, first ? yaml_integer(first) : key);
    }
}

// Zero if it has none.
static int64_t id_in_table(const Numbering *numbering, uint32_t class_id, Str name) {
    uint32_t index = str_map_get(&numbering->table, table_key(numbering->arena, class_id, name));
    return index == NO_INDEX ? 0 : numbering->table_ids.items[index];
}

// Each repeat of one text counts up.
static int64_t id_by_hash(Numbering *numbering, Str class_name, Str key) {
    Arena *arena = numbering->arena;
    Str text = str_format(arena, "Type:%.*s->%.*s", STR_ARG(class_name), STR_ARG(key));
    uint32_t index = str_map_add(arena, &numbering->repeats, text, (uint32_t)numbering->repeat_counts.count);
    if (index == numbering->repeat_counts.count)
        VEC_PUSH(arena, &numbering->repeat_counts, 0);
    return (int64_t)hash_xxh64(str_format(arena, "%.*s%u", STR_ARG(text), numbering->repeat_counts.items[index]++));
}

static void add_part(Numbering *numbering, UnityClass class_id, const char *class_name, Str name, Str asset) {
    UnityPrefab *prefab = numbering->prefab;
    const int64_t ids[] = {id_in_table(numbering, class_id, name), id_by_hash(numbering, str_from(class_name), name)};
    for (size_t i = 0; i < COUNT_OF(ids); i++)
        if (ids[i])
            id_map_add(numbering->arena, &prefab->parts_by_id, (uint64_t)ids[i], (uint32_t)prefab->parts.count);
    VEC_PUSH(numbering->arena, &prefab->parts, asset);
}

// A mesh goes by its node's name, even where that node has become the root.
static void add_parts(Numbering *numbering, Json entity, Str node_name) {
    Json components = json_get(entity, "components");
    Json mesh = json_get(components, "Mesh");
    if (json_exists(mesh))
        add_part(numbering, UNITY_MESH, "Mesh", node_name, json_string(json_get(mesh, "asset")));
    JSON_EACH (slot, json_get(mesh, "materials"))
        add_part(numbering, UNITY_MATERIAL, "Material", key_step_name(numbering->arena, json_key(slot)),
                 json_string(slot));
    // Unity makes one up for a group of an OBJ file that has none.
    if (json_exists(mesh) && str_ends_with_folded(numbering->prefab->level->name, ".obj"))
        add_part(numbering, UNITY_MATERIAL, "Material", str_format(numbering->arena, "%.*sMat", STR_ARG(node_name)),
                 STR(SHAPES_MATERIAL));
    JSON_EACH (clip, json_get(json_get(components, "Animator"), "clips"))
        add_part(numbering, UNITY_ANIMATION_CLIP, "AnimationClip", key_step_name(numbering->arena, json_key(clip)),
                 json_string(clip));
}

// Files do not say reliably which of the two generations of hashes they use, and an object can have both.
static void number_objects(Numbering *numbering) {
    UnityPrefab *prefab = numbering->prefab;
    const Level *level = prefab->level;
    Str *paths = ARENA_ARRAY(numbering->arena, Str, level->entities.count);
    for (size_t row = 0; row < level->rows.count; row++) {
        const LevelEntity *entity = &level->entities.items[level->rows.items[row]];
        paths[level->rows.items[row]] =
            row ? str_format(numbering->arena, "%.*s/%.*s", STR_ARG(paths[entity->parent]), STR_ARG(entity->name))
                : STR("//RootNode/root");
    }
    prefab->by_id = (IdMap){0};
    prefab->ids.count = 0;
    for (uint32_t i = 0; i < prefab->objects.count; i++) {
        const UnityObject *object = &prefab->objects.items[i];
        Str class_name = yaml_key(&object->body);
        Str name = object->entity ? level->entities.items[object->entity].name : STR("//RootNode");
        Str path = object->class_id == UNITY_GAME_OBJECT
                       ? paths[object->entity]
                       : str_format(numbering->arena, "%.*s/%.*s", STR_ARG(paths[object->entity]), STR_ARG(class_name));
        if (id_in_table(numbering, object->class_id, name))
            unity_add_id(prefab, id_in_table(numbering, object->class_id, name), i);
        unity_add_id(prefab, id_by_hash(numbering, class_name, path), i);
        unity_add_id(prefab, id_by_hash(numbering, class_name, name), i);
    }
}

static bool write_objects(UnityPrefab *prefab, Json document) {
    Arena *arena = prefab->unity->arena;
    Buffer text = {.arena = arena};
    StrMap indices = {0};
    add_entity(&text, prefab->unity->reader, 0, document, 0);
    JSON_EACH (entity, json_get(document, "entities")) {
        uint32_t parent = str_map_get(&indices, json_string(json_get(entity, "parent")));
        uint32_t index = str_map_add(arena, &indices, json_key(entity), (uint32_t)indices.count + 1);
        add_entity(&text, prefab->unity->reader, index, entity, parent == NO_INDEX ? 0 : parent);
    }
    return yaml_parse(arena, prefab->file.file, buffer_text(&text), prefab->level->diags, &prefab->file);
}

bool unity_expand_model(UnityPrefab *prefab) {
    Unity *unity = prefab->unity;
    Found found = unity->reader->read_document(unity->reader, prefab->level->name);
    if (found.outcome != OUTCOME_FOUND || !found.generated)
        return false;
    Json document = json_parse(unity->arena, found.file, found.bytes,
                               (JsonOptions){.generated = true, .allow_duplicates = true}, NULL);
    // The model's prefab has had its own exclusions.
    prefab->level->rules = ARENA_NEW(unity->arena, TranslateRules);
    if (!write_objects(prefab, document) || !unity_expand(prefab, false))
        return false;
    Numbering numbering = {prefab, .arena = unity->arena};
    YamlFile meta;
    const Yaml *importer;
    unity_read_meta(unity->arena, unity->reader, prefab->level->name, prefab->level->diags, &meta, &importer);
    prefab->has_unknown_ids = !importer || !str_is(yaml_key(importer), "ModelImporter");
    read_table(&numbering, importer);
    number_objects(&numbering);
    add_part(&numbering, UNITY_MATERIAL, "Material", STR(UNNAMED_MATERIAL), STR(SHAPES_MATERIAL));
    add_parts(&numbering, document, key_step_name(unity->arena, json_string(json_get(document, GENERATED_ROOT))));
    JSON_EACH (entity, json_get(document, "entities"))
        add_parts(&numbering, entity, json_string(json_get(entity, "name")));
    return true;
}
