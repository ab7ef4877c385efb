// Which entities go back into the object that reading made them for. One that would lose by it is an object itself.
#include "export/aerscene.h"

#include "base/text.h"

static RowRole role_by_address(const AerWriting *writing, uint32_t row) {
    uint32_t parent = writing->loaded->rows[row].parent;
    Str address = loaded_address(writing->loaded, row);
    Str above = loaded_address(writing->loaded, parent);
    Str rest = str_equal(str_prefix(address, above.size), above) ? str_skip(address, above.size) : (Str){0};
    // What a prefab has added below those parts is an object of its own.
    if (writing->rows[parent].role >= ROW_MODEL && str_find_text(address, STR(MODEL_CHILD "/")) != NOT_FOUND)
        return ROW_IN_MODEL;
    return str_is(rest, MODEL_CHILD) ? ROW_MODEL : str_starts_with(rest, COLLIDER_CHILD) ? ROW_COLLIDER : ROW_OBJECT;
}

// Whether it has what reading does not give to such a row.
static bool has_extras(AerWriting *writing, uint32_t row) {
    LoadedAsset *loaded = writing->loaded;
    pc_entity_info info = pc_prefab_entity(loaded->prefab, row);
    RowRole role = writing->rows[row].role;
    bool has_more = !info.active || info.tag_count > 0;
    for (uint32_t i = 0; i < loaded->types->table.count; i++) {
        const Type *type = loaded->types->table.items[i];
        bool is_usual = type->origin != ORIGIN_GAME && (role != ROW_COLLIDER || str_is(type->name, "Transform") ||
                                                        str_is(type->name, "Shear") || str_is(type->name, "Collider"));
        has_more |= !is_usual && pc_world_get(loaded->world, loaded->entities[row], i);
    }
    return has_more;
}

static bool is_changed(const AerWriting *writing, uint32_t row, const char *mark) {
    Str part = str_format(writing->scratch, "%.*s%s", STR_ARG(loaded_address(writing->loaded, row)), mark);
    return str_map_get(&writing->loaded->changed_parts, part) != NO_INDEX;
}

// An .aerscene itself cannot have changed its models.
static bool fits_as_model(AerWriting *writing, uint32_t row) {
    const LoadedRow *loaded = &writing->loaded->rows[row];
    return aer_names_model(writing, loaded->parent) &&
           (str_ends_with_folded(writing->loaded->name, AERSCENE_SUFFIX) ||
            (aerscene_is_identity(&loaded->local) && !is_changed(writing, row, "") && !has_extras(writing, row)));
}

static bool fits_as_collider(AerWriting *writing, uint32_t row) {
    const LoadedRow *loaded = &writing->loaded->rows[row];
    const IndexVec *others = &writing->rows[loaded->parent].colliders;
    ColliderSlot slot = aer_collider_slot(writing, row);
    if (has_extras(writing, row))
        return false;
    if (aer_names_collider(writing, loaded->parent, row))
        return true;
    bool is_free = aerscene_is_identity(&loaded->local) && aer_collider_slot(writing, loaded->parent) != slot;
    for (size_t i = 0; is_free && i < others->count; i++)
        is_free = aer_collider_slot(writing, others->items[i]) != slot;
    return is_free;
}

// A model goes back whole, or not at all: the rows below one that has become an object are objects too.
void aer_assign_roles(AerWriting *writing) {
    for (uint32_t row = 1; row < writing->loaded->row_count; row++, arena_reset(writing->scratch)) {
        AerRow *own = &writing->rows[row];
        AerRow *parent = &writing->rows[writing->loaded->rows[row].parent];
        own->role = role_by_address(writing, row);
        own->has_changed_colliders = is_changed(writing, row, COLLIDER_CHILD);
        if ((own->role == ROW_MODEL && !fits_as_model(writing, row)) ||
            (own->role == ROW_COLLIDER && !fits_as_collider(writing, row)))
            own->role = ROW_OBJECT;
        parent->has_model |= own->role == ROW_MODEL;
        if (own->role == ROW_COLLIDER)
            VEC_PUSH(writing->arena, &parent->colliders, row);
    }
}
