// The file's labels, and each entity as an object with its id and its place.
#include "export/aerscene.h"

// The tags or the layers, each once.
typedef struct Labels {
    StrVec list;
    StrMap seen;
} Labels;

typedef struct AerFile {
    AerWriting writing;
    bool is_local;
    bool has_root_object;
    size_t sheared_count;
    Labels tags;
    Labels layers;
} AerFile;

// For references in maps, which are written as a prefab has them.
static Str id_as_text(const ValueNames *names, uint32_t number) {
    const AerWriting *writing = (const AerWriting *)names;
    return str_format(writing->scratch, "%lld", (long long)writing->rows[number - 1].id);
}

static bool is_free(Arena *arena, IdMap *taken, int64_t id, uint32_t row) {
    return id != -1 && id != UINT32_MAX && id_map_add(arena, taken, (uint64_t)id, row) == row;
}

// A key that is a number was an instanceId. Any other entity gets one from its id, so it is the same in every export.
static void number_rows(AerWriting *writing) {
    IdMap taken = {0};
    IndexVec unnumbered = {0};
    for (uint32_t row = 0; row < writing->loaded->row_count; row++, arena_reset(writing->scratch)) {
        AerRow *own = &writing->rows[row];
        Number number;
        if (!number_parse(loaded_address(writing->loaded, row), &number) || !number_to_int64(number, &own->id) ||
            !is_free(writing->arena, &taken, own->id, row))
            VEC_PUSH(writing->arena, &unnumbered, row);
    }
    for (size_t i = 0; i < unnumbered.count; i++) {
        uint32_t row = unnumbered.items[i];
        AerRow *own = &writing->rows[row];
        AerRow *parent = &writing->rows[row ? writing->loaded->rows[row].parent : 0];
        own->id = (int64_t)(pc_prefab_entity(writing->loaded->prefab, row).id % (1 << 30)) + 1;
        while (own->role == ROW_OBJECT && !is_free(writing->arena, &taken, own->id, row))
            own->id++;
        own->id = own->role == ROW_OBJECT ? own->id : parent->id;
    }
}

// A matrix that is a turn and a scale has many spellings. Unity's comes first.
static Trs spell(AerFile *file, Matrix matrix, Quat turn) {
    Trs trs;
    matrix = space_matrix(&file->writing.to_unity, matrix);
    if (aerscene_split(&matrix, turn, &trs))
        return trs;
    Trs exact = trs_from_matrix(&matrix);
    bool is_sheared = vec3_length(exact.shear) > 1e-4;
    file->sheared_count += is_sheared;
    return is_sheared ? trs : exact;
}

// From the object above it, which its parent may have gone back into.
static Matrix local_matrix(const AerWriting *writing, uint32_t row) {
    const LoadedRow *rows = writing->loaded->rows;
    Matrix local = matrix_from_trs(&rows[row].local);
    for (row = rows[row].parent; writing->rows[row].role != ROW_OBJECT; row = rows[row].parent)
        local = matrix_multiply(matrix_from_trs(&rows[row].local), local);
    return local;
}

static void write_transform(AerFile *file, uint32_t row, Outline *object) {
    AerWriting *writing = &file->writing;
    const LoadedRow *loaded = &writing->loaded->rows[row];
    Trs parent = row ? writing->rows[loaded->parent].world : TRS_IDENTITY;
    Quat turn = space_rotation(&writing->to_unity, loaded->local.rotation);
    bool is_top = row == 0 || (loaded->parent == 0 && !file->has_root_object);
    Trs pose =
        file->is_local && !is_top
            ? spell(file, local_matrix(writing, row), turn)
            : spell(file, loaded->world, quat_multiply(parent.rotation, aerscene_turn_through(parent.scale, turn)));
    writing->rows[row].world = pose;
    Outline *transform = outline_member(object, STR("transform"));
    json_write_bool(outline_set(transform, STR("exist")), true);
    aer_write_vector(outline_set(transform, STR("position")), pose.position.v, 3);
    aer_write_vector(outline_set(transform, STR("rotation")), pose.rotation.v, 4);
    aer_write_vector(outline_set(transform, STR("scale")), pose.scale.v, 3);
}

static Str add_label(Arena *arena, Labels *labels, Str name) {
    if (str_map_get(&labels->seen, name) == NO_INDEX) {
        VEC_PUSH(arena, &labels->list, str_copy(arena, name));
        str_map_add(arena, &labels->seen, *VEC_LAST(&labels->list), 0);
    }
    return name;
}

static void fill_object(AerFile *file, uint32_t row, Outline *object) {
    AerWriting *writing = &file->writing;
    const pc_prefab *prefab = writing->loaded->prefab;
    pc_entity_info info = pc_prefab_entity(prefab, row);
    uint32_t parent = writing->loaded->rows[row].parent;
    Str layer = str_from(info.layer.name);
    StrVec tags = {0};
    for (uint32_t i = 0; i < info.tag_count; i++)
        VEC_PUSH(writing->scratch, &tags,
                 add_label(writing->arena, &file->tags, str_from(pc_prefab_tag(prefab, row, i).name)));
    json_write_text(outline_set(object, STR("name")), info.name);
    json_write_string(outline_set(object, STR("tag")),
                      tags.count ? tags.items[0] : add_label(writing->arena, &file->tags, STR("Untagged")));
    if (tags.count > 1)
        json_write_strings(outline_set(object, STR("tags")), &tags);
    json_write_string(outline_set(object, STR("layer")),
                      add_label(writing->arena, &file->layers, layer.size ? layer : STR("Default")));
    json_write_int(outline_set(object, STR("instanceId")), writing->rows[row].id);
    json_write_int(outline_set(object, STR("parent")), row ? writing->rows[parent].id : -1);
    json_write_int(outline_set(object, STR("chunkId")), 0);
    json_write_bool(outline_set(object, STR("isActive")), info.active);
    write_transform(file, row, object);
    aer_write_components(writing, row, KEPT_OF_OBJECT, object);
}

static Str write_objects(AerFile *file) {
    AerWriting *writing = &file->writing;
    Buffer text = {.arena = writing->arena};
    JsonWriter writer = {.out = &text, .spread_depth = 3, .depth = 1, .after_key = true};
    json_begin_array(&writer);
    for (uint32_t row = 0; row < writing->loaded->row_count; row++, arena_reset(writing->scratch)) {
        Outline object = {.arena = writing->scratch};
        if (writing->rows[row].role != ROW_OBJECT || (row == 0 && !file->has_root_object)) {
            write_transform(file, row, &object);
            continue;
        }
        fill_object(file, row, &object);
        outline_write(&writer, &object);
    }
    json_end_array(&writer);
    return buffer_text(&text);
}

// Those of every file that the prefab nests count, the outermost first.
static void read_file_properties(AerFile *file, uint32_t row, bool *has_local_source) {
    AerWriting *writing = &file->writing;
    Fields properties = aer_properties(writing, row);
    for (uint32_t i = 0; i < fields_count(properties); i++) {
        Str name = fields_text(fields_item(properties, i), "name");
        Json value = fields_get(fields_item(properties, i), "value").value.any;
        Labels *labels = str_is(name, KEPT_OF_FILE "tags")     ? &file->tags
                         : str_is(name, KEPT_OF_FILE "layers") ? &file->layers
                                                               : NULL;
        JSON_EACH (label, labels ? value : (Json){0})
            add_label(writing->arena, labels, json_string(label));
        *has_local_source |= str_is(name, KEPT_TRANSFORMS);
        if (str_starts_with(name, KEPT_SPELLING) && json_string(value).size) {
            str_map_add(writing->arena, &writing->spellings, str_skip(name, strlen(KEPT_SPELLING)),
                        (uint32_t)writing->spelt.count);
            VEC_PUSH(writing->arena, &writing->spelt, str_copy(writing->arena, json_string(value)));
        }
    }
}

// Other components of the root stand beside the objects, but the format has no place there for these.
static bool needs_root_object(LoadedAsset *loaded) {
    return loaded_component(loaded, 0, "Mesh").type || loaded_component(loaded, 0, "Collider").type ||
           loaded_component(loaded, 0, "RigidBody").type;
}

static Str write_file(AerFile *file) {
    AerWriting *writing = &file->writing;
    Str objects = write_objects(file);
    Outline top = {.arena = writing->scratch};
    json_write_text(outline_set(&top, STR("name")), pc_prefab_entity(writing->loaded->prefab, 0).name);
    if (!file->has_root_object)
        aer_write_components(writing, 0, KEPT_OF_FILE, &top);
    json_write_strings(outline_set(&top, STR("tags")), &file->tags.list);
    json_write_strings(outline_set(&top, STR("layers")), &file->layers.list);
    json_write_raw(outline_set(&top, STR("objects")), objects);
    Buffer text = {.arena = writing->arena};
    outline_write(&(JsonWriter){.out = &text, .spread_depth = 1}, &top);
    buffer_add_char(&text, '\n');
    return buffer_text(&text);
}

Str export_aerscene(LoadedAsset *loaded, TransformSpace transforms, Diags *diags) {
    Space back = space_inverse(loaded->space);
    Space to_unity = {matrix_multiply(AERSCENE_AXES, back.axes), back.units_per_metre};
    AerFile file = {{{id_as_text},
                     loaded->arena,
                     loaded->unpacker.arena,
                     diags,
                     loaded,
                     to_unity,
                     .rows = ARENA_ARRAY(loaded->arena, AerRow, loaded->row_count)},
                    .has_root_object = needs_root_object(loaded)};
    size_t errors = diags->error_count;
    bool has_local_source = false;
    for (uint32_t row = 0; row < loaded->row_count; row++, arena_reset(file.writing.scratch))
        read_file_properties(&file, row, &has_local_source);
    file.is_local = transforms == TRANSFORMS_USUAL ? has_local_source : transforms == TRANSFORMS_LOCAL;
    aer_assign_roles(&file.writing);
    number_rows(&file.writing);
    // No object stands for it, so its children, and references to it, name none.
    if (!file.has_root_object)
        file.writing.rows[0].id = -1;
    Str text = write_file(&file);
    if (file.sheared_count)
        diag_report(diags, DIAG_SCENE_SKIPPED, (Place){0},
                    "an .aerscene holds no shear, so %zu of the objects lose theirs", file.sheared_count);
    return diags->error_count == errors ? text : (Str){0};
}
