#include "player/live_view.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static const pc_member *find_struct(const pc_live_types *types, const char *name) {
    for (uint32_t i = 0; i < types->type_count; i++)
        if (types->are_builtin[i] && strcmp(types->types[i].name, name) == 0)
            return &types->structs[i];
    return NULL;
}

// The offset is from the type's start, or from that of the last list's item on the way.
static const pc_member *find_member(const pc_live_types *types, const char *type, const char *path, uint32_t *offset) {
    const pc_member *member = find_struct(types, type);
    *offset = 0;
    while (member && *path) {
        char name[64];
        size_t length = strcspn(path, ".");
        snprintf(name, sizeof name, "%.*s", (int)length, path);
        path += length + (path[length] == '.');
        if (member->kind == PC_MEMBER_LIST) {
            member = member->parts;
            *offset = 0;
        }
        member = pc_member_find(member, name);
        *offset += member ? member->offset : 0;
    }
    return member;
}

static bool find_kind(const pc_member *member, ViewFieldKind *kind) {
    bool is_signed = member->kind == PC_MEMBER_INT ||
                     (member->kind == PC_MEMBER_ENUM && member->part_count && member->parts->kind == PC_MEMBER_INT);
    *kind = member->kind == PC_MEMBER_FLOAT    ? VIEW_FIELD_FLOAT
            : member->kind == PC_MEMBER_STRING ? VIEW_FIELD_STRING
            : member->kind == PC_MEMBER_LIST   ? VIEW_FIELD_LIST
            : is_signed                        ? VIEW_FIELD_SIGNED
                                               : VIEW_FIELD_UNSIGNED;
    return member->kind != PC_MEMBER_CHARS && member->kind != PC_MEMBER_VALUE && member->kind != PC_MEMBER_ARRAY &&
           member->kind != PC_MEMBER_STRUCT;
}

static bool find_field(void *user, const char *type, const char *path, ViewField *field) {
    uint32_t offset;
    const pc_member *member = find_member(user, type, path, &offset);
    if (!member)
        return false;
    bool is_array = member->kind == PC_MEMBER_ARRAY, is_struct = member->kind == PC_MEMBER_STRUCT;
    bool has_parts = is_array || is_struct || member->kind == PC_MEMBER_LIST;
    if (has_parts && (!member->part_count || !member->parts->size))
        return false;
    uint32_t count = is_array ? member->size / member->parts->size : is_struct ? member->part_count : 1;
    *field = (ViewField){.size = has_parts ? member->parts->size : member->size, .count = count < 4 ? count : 4};
    for (uint32_t i = 0; i < field->count; i++)
        field->offsets[i] = offset + (is_struct ? member->parts[i].offset : i * field->size);
    return find_kind(is_array || is_struct ? member->parts : member, &field->kind);
}

static bool find_enumerator(void *user, const char *type, const char *path, const char *name, int64_t *value) {
    uint32_t offset;
    const pc_member *enumerator = pc_member_find(find_member(user, type, path, &offset), name);
    if (enumerator)
        *value = (int64_t)enumerator->bits;
    return enumerator != NULL;
}

View *live_view_create(pc_live *live, const pc_live_types *types) {
    double units = fabs(types->space[0] + types->space[1] + types->space[2]);
    ViewDesc desc = {types->types,
                     types->type_count,
                     {find_field, find_enumerator, (void *)types},
                     pc_live_files(live),
                     "live",
                     .units_per_metre = (float)units};
    for (int i = 0; i < 9; i++)
        desc.axes[i] = (float)(types->space[i / 3 * 4 + i % 3] / units);
    return view_create(&desc);
}
