#include "export/loaded.h"

#include "os/runtime_files.h"

static uint32_t number_of_entity(Unpacker *unpacker, pc_entity entity) {
    return entity ? id_map_get(&((LoadedAsset *)unpacker)->rows_by_entity, entity) + 1 : 0;
}

static Str name_of_asset(Unpacker *unpacker, pc_asset asset) {
    return str_from(pc_asset_name(((LoadedAsset *)unpacker)->context, asset));
}

bool loaded_open(LoadedAsset *loaded, Str folder) {
    loaded->unpacker = (Unpacker){loaded->unpacker.arena, number_of_entity, name_of_asset};
    loaded->asset = hash_fnv(loaded->name);
    loaded->context = pc_context_create(&(pc_context_desc){types_runtime_table(loaded->arena, loaded->types),
                                                           .type_count = (uint32_t)loaded->types->table.count,
                                                           .files = os_runtime_files()});
    loaded->world = loaded->context ? pc_world_create(loaded->context) : NULL;
    return loaded->world && pc_mount(loaded->context, str_copy(loaded->arena, folder).data) == PC_OK &&
           pc_acquire(loaded->context, loaded->asset) == PC_OK;
}

void loaded_report_failure(const LoadedAsset *loaded, Diags *diags) {
    diag_report(diags, DIAG_RUNTIME, (Place){0}, "%s",
                loaded->world ? pc_error_message(loaded->context) : "out of memory");
}

void loaded_close(LoadedAsset *loaded) {
    pc_context_destroy(loaded->context);
    pc_world_destroy(loaded->world);
}

Str loaded_address(const LoadedAsset *loaded, uint32_t row) {
    size_t size = pc_prefab_address(loaded->prefab, row, NULL, 0);
    char *address = ARENA_RAW(loaded->unpacker.arena, char, size + 1);
    return (Str){address, pc_prefab_address(loaded->prefab, row, address, size + 1)};
}

static Trs local_transform(LoadedAsset *loaded, uint32_t row) {
    Fields transform = loaded_component(loaded, row, "Transform");
    Fields shear = loaded_component(loaded, row, "Shear");
    Trs local = TRS_IDENTITY;
    fields_numbers(transform, "position", local.position.v, 3);
    fields_numbers(transform, "rotation", local.rotation.v, 4);
    fields_numbers(transform, "scale", local.scale.v, 3);
    local.rotation = quat_normalize(local.rotation);
    local.shear = VEC3(fields_number(shear, "xy", 0), fields_number(shear, "xz", 0), fields_number(shear, "yz", 0));
    return local;
}

static void place_row(LoadedAsset *loaded, uint32_t index) {
    LoadedRow *row = &loaded->rows[index];
    row->parent = number_of_entity(&loaded->unpacker, pc_world_parent(loaded->world, loaded->entities[index])) - 1;
    row->local = local_transform(loaded, index);
    row->world = matrix_from_trs(&row->local);
    if (row->parent == NO_INDEX)
        return;
    row->depth = loaded->rows[row->parent].depth + 1;
    row->world = matrix_multiply(loaded->rows[row->parent].world, row->world);
}

bool loaded_spawn(LoadedAsset *loaded) {
    pc_instance instance;
    uint32_t root_row;
    if (pc_spawn(loaded->context, &(pc_spawn_desc){loaded->asset, .host = pc_world_host(loaded->world)}, &instance) !=
        PC_OK)
        return false;
    loaded->entities = pc_instance_entities(loaded->context, instance, &loaded->row_count);
    loaded->prefab = pc_world_origin(loaded->world, loaded->entities[0], &root_row);
    loaded->rows = ARENA_ARRAY(loaded->arena, LoadedRow, loaded->row_count);
    for (uint32_t row = 0; row < loaded->row_count; row++)
        id_map_add(loaded->arena, &loaded->rows_by_entity, loaded->entities[row], row);
    for (uint32_t row = 0; row < loaded->row_count; row++, arena_reset(loaded->unpacker.arena))
        place_row(loaded, row);
    return true;
}

static const Type *builtin_called(const LoadedAsset *loaded, const char *name) {
    const Type *type = types_find(loaded->types, str_from(name));
    return type && type->origin != ORIGIN_GAME ? type : NULL;
}

static Fields unpacked(LoadedAsset *loaded, const Type *type, const void *bytes) {
    return bytes ? (Fields){type, value_unpack(&loaded->unpacker, type, bytes)} : (Fields){0};
}

Fields loaded_component(LoadedAsset *loaded, uint32_t row, const char *type_name) {
    const Type *type = builtin_called(loaded, type_name);
    return unpacked(loaded, type, type ? pc_world_get(loaded->world, loaded->entities[row], type->index) : NULL);
}

Fields loaded_data(LoadedAsset *loaded, pc_asset asset, const char *type_name) {
    const Type *type = builtin_called(loaded, type_name);
    return unpacked(loaded, type, type ? pc_get_data(loaded->context, asset, type->index) : NULL);
}

Fields fields_get(Fields fields, const char *name) {
    const Field *field = fields.type ? type_find_field(fields.type, str_from(name)) : NULL;
    return field && field->is_cooked ? (Fields){field->type, fields.value.items[field - fields.type->fields.items]}
                                     : (Fields){0};
}

uint32_t fields_count(Fields list) {
    return list.type && list.type->kind >= TYPE_ARRAY ? list.value.count : 0;
}

Fields fields_item(Fields list, uint32_t index) {
    return index < fields_count(list) ? (Fields){type_of_part(list.type, index), list.value.items[index]} : (Fields){0};
}

static double number_of(Fields number, double fallback) {
    if (!number.type || number.type->kind > TYPE_FLOAT)
        return fallback;
    return number.type->kind == TYPE_FLOAT ? number.value.real
           : number.type->is_signed        ? (double)(int64_t)number.value.bits
                                           : (double)number.value.bits;
}

double fields_number(Fields fields, const char *name, double fallback) {
    return number_of(fields_get(fields, name), fallback);
}

void fields_numbers(Fields fields, const char *name, double *numbers, size_t count) {
    Fields list = fields_get(fields, name);
    for (uint32_t i = 0; i < count; i++)
        numbers[i] = number_of(fields_item(list, i), numbers[i]);
}

Str fields_text(Fields fields, const char *name) {
    Fields text = fields_get(fields, name);
    TypeKind kind = text.type ? text.type->kind : TYPE_BOOL;
    for (size_t i = 0; kind == TYPE_ENUM && i < text.type->enumerators.count; i++)
        if (text.type->enumerators.items[i].bits == text.value.bits)
            return text.type->enumerators.items[i].name;
    return kind == TYPE_CHARS || kind == TYPE_STRING || kind == TYPE_ASSET ? text.value.text : (Str){0};
}

uint32_t fields_row(Fields entity) {
    return entity.type && entity.type->kind == TYPE_ENTITY ? entity.value.entity.number - 1 : NO_INDEX;
}
