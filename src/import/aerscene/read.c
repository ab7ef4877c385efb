// The objects, their tree and their places.
#include "import/aerscene/read.h"

#include "base/embedded.h"
#include "base/text.h"
#include "import/aerscene/reading.h"
#include "json/schema.h"

#include <math.h>

EMBEDDED_FILE(aerscene_schema_json);

static const char *const OBJECT_KEYS[] = {"name",  "instanceId", "parent", "tag",        "tags",
                                          "layer", "isActive",   "active", "Properties", NULL};
static const char *const FILE_KEYS[] = {"objects", "object", "Properties", NULL};
static const char *const FILE_LABELS[] = {"name", "tags", "layers", "$schema", NULL};

typedef VEC(Json) Objects; // By entity. The root's is the file.

// Anything else that starts like text gets the parser's error, with its place.
bool aerscene_recognises(Str bytes) {
    const char *content = text_describe_content(bytes);
    return !content || str_starts_with(bytes, "{");
}

static bool fits_schema(Arena *arena, Json root, Diags *diags) {
    Json written =
        json_parse(arena, STR("aerscene.schema.json"), EMBEDDED(aerscene_schema_json), (JsonOptions){0}, diags);
    Schema *schema = json_exists(root) ? schema_load(arena, written, NULL, diags) : NULL;
    return schema && schema_check(schema, root, diags);
}

static int64_t id_in(Json value) {
    int64_t id;
    Number number = json_number(value);
    return number_to_int64(number, &id) ? id : (int64_t)fmax(fmin(number.real, 0x1p62), -0x1p62);
}

// The engine saves -1 without its sign.
static bool is_no_object(int64_t id) {
    return id == -1 || id == UINT32_MAX;
}

// Unity's own JSON has {"instanceID": 12} for a reference.
static uint32_t entity_of(Filler *filler, Json reference) {
    Json id = json_kind(reference) == JSON_OBJECT ? json_get(reference, "instanceID") : reference;
    bool is_id = json_kind(id) == JSON_NUMBER && !is_no_object(id_in(id));
    uint32_t entity = is_id ? id_map_get(&((Reading *)filler)->by_id, (uint64_t)id_in(id)) : NO_INDEX;
    if (entity == NO_INDEX && is_id && id_in(id) != 0)
        diag_report(filler->level->diags, DIAG_REFERENCE_EMPTIED, filler->place,
                    "no object has the instanceId %lld, so this reference to it is empty", (long long)id_in(id));
    return entity;
}

static Str asset_of(Filler *filler, Json reference, const Field *field) {
    (void)filler, (void)field;
    return json_string(reference);
}

static void read_labels(Arena *arena, Json object, LevelEntity *entity) {
    Str tag = json_string(json_get(object, "tag"));
    if (tag.size && !str_is(tag, "Untagged"))
        VEC_PUSH(arena, &entity->tags, tag);
    JSON_EACH (other, json_get(object, "tags"))
        if (!str_equal(json_string(other), tag))
            VEC_PUSH(arena, &entity->tags, json_string(other));
    Str layer = json_string(json_get(object, "layer"));
    entity->layer = str_is(layer, "Default") ? (Str){0} : layer;
    // The second is the spelling of the exporter's own schema.
    Json active = json_get(object, json_exists(json_get(object, "isActive")) ? "isActive" : "active");
    entity->is_active = !json_exists(active) || json_bool(active);
}

static bool add_object(Reading *reading, Json object, Objects *objects) {
    Level *level = reading->level;
    Json id = json_get(object, "instanceId");
    Json name = json_get(object, "name");
    uint32_t first = id_map_add(reading->arena, &reading->by_id, (uint64_t)id_in(id), (uint32_t)objects->count);
    if (first != objects->count) {
        diag_report(level->diags, DIAG_DUPLICATE_KEY, json_place(id), "the object at line %u has this instanceId too",
                    place_line(json_place(json_get(objects->items[first], "instanceId"))));
        diag_note(level->diags, "fix: give one of them another number");
        return false;
    }
    Str key = str_format(reading->arena, "%lld", (long long)id_in(id));
    if (level_add(level, key, json_exists(name) ? json_string(name) : key) == NO_INDEX)
        return false;
    read_labels(reading->arena, object, VEC_LAST(&level->entities));
    VEC_PUSH(reading->arena, objects, object);
    return true;
}

// The exporter can be told to leave an object out, and then its children still name it.
static uint32_t parent_of(Reading *reading, Json object) {
    Json parent = json_get(object, "parent");
    uint32_t entity = is_no_object(id_in(parent)) ? 0 : id_map_get(&reading->by_id, (uint64_t)id_in(parent));
    Diags *diags = reading->level->diags;
    if (entity != NO_INDEX)
        return entity;
    diag_lower_to_warning(diags, diag_report(diags, DIAG_ORPHAN, json_place(parent),
                                             "no object has this instanceId, so its child hangs from the root"));
    diag_note(diags, "fix: export the parent too, or write -1");
    return 0;
}

// Parents first. Empty if they form a loop.
static IndexVec sort_objects(Reading *reading, const Objects *objects) {
    const LevelEntity *entities = reading->level->entities.items;
    uint32_t *met_from = ARENA_ARRAY(reading->arena, uint32_t, objects->count);
    IndexVec sorted = {0};
    IndexVec way = {0};
    for (uint32_t start = 1; start < objects->count; start++) {
        uint32_t at = start;
        for (; at != 0 && !met_from[at]; at = entities[at].parent) {
            met_from[at] = start;
            VEC_PUSH(reading->arena, &way, at);
        }
        if (met_from[at] == start) {
            diag_report(reading->level->diags, DIAG_PARENT_CYCLE, json_place(json_get(objects->items[at], "parent")),
                        "\"%.*s\" is below itself; give it another parent", STR_ARG(entities[at].name));
            return (IndexVec){0};
        }
        while (way.count)
            VEC_PUSH(reading->arena, &sorted, way.items[--way.count]);
    }
    return sorted;
}

static void read_numbers(Json vector, double *numbers, size_t count) {
    for (size_t i = 0; i < count; i++)
        numbers[i] = json_number(json_find(vector, (Str){&"xyzw"[i], 1})).real;
}

// In Precast's space. False if the object has none.
static bool read_pose(Json object, Trs *pose) {
    Json transform = json_get(object, "transform");
    Json exist = json_get(transform, "exist");
    *pose = TRS_IDENTITY;
    if (json_exists(exist) && !json_bool(exist))
        return false;
    read_numbers(json_get(transform, "position"), pose->position.v, 3);
    read_numbers(json_get(transform, "rotation"), pose->rotation.v, 4);
    read_numbers(json_get(transform, "scale"), pose->scale.v, 3);
    pose->position.v[0] = 0 - pose->position.v[0];
    pose->rotation = quat_normalize(aerscene_turn_through(VEC3(-1, 1, 1), pose->rotation));
    return true;
}

// Below a scale of zero no place can be told from another, so such an axis is left as it is.
static Trs relative_to(Trs parent, const Trs *world) {
    Trs local;
    for (size_t axis = 0; axis < 3; axis++)
        parent.scale.v[axis] = parent.scale.v[axis] == 0 ? 1 : parent.scale.v[axis];
    Matrix back = matrix_inverse(matrix_from_trs(&(Trs){.rotation = parent.rotation, .scale = parent.scale}));
    Trs moved = {vec3_subtract(world->position, parent.position), world->rotation, .scale = world->scale};
    Matrix matrix = matrix_multiply(back, matrix_from_trs(&moved));
    Quat turn = aerscene_turn_through(parent.scale, quat_multiply(quat_conjugate(parent.rotation), world->rotation));
    if (!aerscene_split(&matrix, turn, &local))
        return trs_canonical(trs_from_matrix(&matrix));
    Trs clean = trs_canonical((Trs){local.position, local.rotation, .scale = {{1, 1, 1}}});
    clean.scale = local.scale;
    return clean;
}

static void place_objects(Reading *reading, const Objects *objects, const IndexVec *sorted) {
    Level *level = reading->level;
    Trs *worlds = ARENA_RAW(reading->arena, Trs, objects->count);
    worlds[0] = TRS_IDENTITY;
    for (size_t i = 0; i < sorted->count; i++) {
        uint32_t index = sorted->items[i];
        LevelEntity *entity = &level->entities.items[index];
        if (!read_pose(objects->items[index], &worlds[index]))
            worlds[index] = worlds[entity->parent];
        else if (entity->parent == 0 || level->rules->transforms == TRANSFORMS_LOCAL)
            entity->local = worlds[index];
        else
            entity->local = relative_to(worlds[entity->parent], &worlds[index]);
        Matrix matrix = matrix_from_trs(&entity->local);
        if (!matrix_is_sound(&matrix))
            diag_report(level->diags, DIAG_OUT_OF_RANGE, json_key_place(json_get(objects->items[index], "transform")),
                        "this transform, taken from its parent's, is too large for a float");
    }
}

static void read_object(Reading *reading, uint32_t entity, Json json) {
    Kept kept;
    Object object = {reading, entity, .kept = &kept};
    kept_open(&kept, reading->arena, KEPT_OF_OBJECT);
    reading->level->counting_for = entity;
    JSON_EACH (member, json)
        if (str_choice(json_key(member), OBJECT_KEYS) == NOT_FOUND &&
            !(str_is(json_key(member), "chunkId") && json_number(member).real == 0))
            object_read_member(&object, member);
    kept_close(&object, json_get(json, "Properties"));
}

// What stands beside the objects, such as "dirLight", is the root's.
static void read_root(Reading *reading, Json file) {
    Object root = {reading, 0, .kept = &reading->of_file};
    reading->level->counting_for = 0;
    JSON_EACH (member, file) {
        if (str_choice(json_key(member), FILE_LABELS) != NOT_FOUND)
            kept_add(root.kept, (Str){0}, member);
        else if (str_choice(json_key(member), FILE_KEYS) == NOT_FOUND)
            object_read_member(&root, member);
    }
    if (reading->level->rules->transforms == TRANSFORMS_LOCAL)
        json_write_text(json_member(&root.kept->writer, KEPT_TRANSFORMS), "local");
    kept_close(&root, json_get(file, "Properties"));
}

static bool read_tree(Reading *reading, Json file, Objects *objects) {
    Json list = json_get(file, json_exists(json_get(file, "objects")) ? "objects" : "object");
    level_add(reading->level, (Str){0}, (Str){0});
    VEC_PUSH(reading->arena, objects, file);
    JSON_EACH (object, list)
        if (!add_object(reading, object, objects))
            return false;
    for (size_t i = 1; i < objects->count; i++)
        reading->level->entities.items[i].parent = parent_of(reading, objects->items[i]);
    IndexVec sorted = sort_objects(reading, objects);
    place_objects(reading, objects, &sorted);
    return sorted.count + 1 == objects->count;
}

Str aerscene_translate(Translation *translation) {
    Arena *arena = translation->arena;
    Level *level = level_create(translation, translation->name, translation->file);
    Reading reading = {{level, AERSCENE_AXES, .entity_of = entity_of, .asset_of = asset_of},
                       arena,
                       level,
                       .reader = translation->reader};
    Json file = json_parse(arena, translation->file, translation->bytes, (JsonOptions){0}, translation->diags);
    Objects objects = {0};
    if (!fits_schema(arena, file, translation->diags) || !read_tree(&reading, file, &objects))
        return (Str){0};
    kept_open(&reading.of_file, arena, KEPT_OF_FILE);
    for (uint32_t i = 1; i < objects.count; i++)
        read_object(&reading, i, objects.items[i]);
    read_root(&reading, file);
    return level_finish(level) && !translation->diags->error_count ? level_write(level) : (Str){0};
}
