#include "editor/view_types.h"

#include "prefab/components.h"

static const Field *find_field(const Workspace *workspace, const char *name, const char *path) {
    const Type *type = builtin_type(workspace->reader, name);
    const Field *field = NULL;
    for (Str rest = str_from(path); rest.size; type = field->type) {
        type = type && type->kind == TYPE_LIST ? type->item : type;
        field = type ? type_find_field(type, str_cut(&rest, '.')) : NULL;
        if (!field || !field->is_cooked)
            return NULL;
    }
    return field;
}

// From the start of the type, or of the last list's item.
static uint32_t offset_of(const Workspace *workspace, const char *name, const char *path) {
    const Type *type = builtin_type(workspace->reader, name);
    uint32_t offset = 0;
    for (Str rest = str_from(path); rest.size;) {
        const Field *field = type_find_field(type->kind == TYPE_LIST ? type->item : type, str_cut(&rest, '.'));
        offset = (type->kind == TYPE_LIST ? 0 : offset) + field->offset;
        type = field->type;
    }
    return offset;
}

static bool look_up_field(void *user, const char *name, const char *path, ViewField *found) {
    const Field *field = find_field(user, name, path);
    if (!field)
        return false;
    const Type *type = field->type;
    bool is_vector = type_is_vector(type) || type_has_axes(type);
    const Type *leaf = is_vector ? type_of_part(type, 0) : type;
    uint32_t offset = offset_of(user, name, path);
    *found = (ViewField){leaf->kind == TYPE_FLOAT    ? VIEW_FIELD_FLOAT
                         : leaf->kind == TYPE_STRING ? VIEW_FIELD_STRING
                         : leaf->kind == TYPE_LIST   ? VIEW_FIELD_LIST
                         : leaf->is_signed           ? VIEW_FIELD_SIGNED
                                                     : VIEW_FIELD_UNSIGNED,
                         leaf->kind == TYPE_LIST ? leaf->item->size : leaf->size,
                         !is_vector                  ? 1
                         : type->kind == TYPE_STRUCT ? (uint32_t)type->fields.count
                                                     : type->count,
                         {offset}};
    for (size_t i = 0; is_vector && i < found->count; i++)
        found->offsets[i] =
            offset + (type->kind == TYPE_STRUCT ? type->fields.items[i].offset : type_item_offset(type, i));
    return true;
}

static bool look_up_enumerator(void *user, const char *name, const char *path, const char *word, int64_t *value) {
    const Field *field = find_field(user, name, path);
    const Enumerator *found = field ? type_find_enumerator(field->type, str_from(word)) : NULL;
    *value = found ? (int64_t)found->bits : 0;
    return found != NULL;
}

static const pc_layout *copy_layout(Arena *arena, const pc_layout *layout) {
    pc_layout *copy = arena_copy(arena, layout, 1, sizeof *layout);
    pc_slot *slots = arena_copy(arena, layout->slots, layout->slot_count, sizeof(pc_slot));
    for (uint32_t i = 0; i < layout->slot_count; i++)
        slots[i].item = slots[i].item ? copy_layout(arena, slots[i].item) : NULL;
    copy->slots = slots;
    copy->fields = arena_copy(arena, layout->fields, layout->field_count, sizeof(pc_field));
    return copy;
}

ViewDesc view_desc_of(Arena *arena, const Workspace *workspace) {
    size_t count = workspace->types->table.count;
    pc_type *table = arena_copy(arena, types_runtime_table(arena, workspace->types), count, sizeof(pc_type));
    for (size_t i = 0; i < count; i++)
        table[i].layout = copy_layout(arena, table[i].layout);
    ViewDesc desc = {table,
                     (uint32_t)count,
                     {look_up_field, look_up_enumerator, (void *)workspace},
                     .folder = str_copy(arena, workspace->cooked_folder).data};
    const Space *space = workspace->project.space;
    for (size_t i = 0; space && i < 9; i++)
        desc.axes[i] = (float)space->axes.m[i / 3][i % 3];
    desc.units_per_metre = space ? (float)space->units_per_metre : 1;
    return desc;
}

Digest view_desc_digest(const Workspace *workspace) {
    const Space *space = workspace->project.space;
    Digest digest = space ? digest_of((Str){(const char *)space, sizeof *space}) : (Digest){1, 1};
    for (size_t i = 0; i < workspace->types->table.count; i++)
        digest = digest_join(digest, workspace->types->table.items[i]->digest);
    return digest;
}
