// Which components and fields differ between the live entities and the version that they were spawned from.
#include "builder/lift.h"

typedef struct Differ {
    Save *save;
    Lifter lifter;
    // What is being compared:
    uint32_t subject;
    const Type *component;
    bool is_sheared;
} Differ;

static bool is_folded_with_shear(const Differ *differ, Str path) {
    Str name = differ->component->name;
    return differ->is_sheared &&
           (str_is(name, "Shear") || (str_is(name, "Transform") && path.size && !str_starts_with(path, "position")));
}

Str difference_path(Arena *arena, const Difference *change) {
    Str name = change->component->name;
    return change->path.size ? str_format(arena, "%.*s.%.*s", STR_ARG(name), STR_ARG(change->path)) : name;
}

static void add_change(Differ *differ, Difference change) {
    Save *save = differ->save;
    Str path = change.path;
    const char *fault = path.size && change.after ? lifted_fault(change.type, change.after) : NULL;
    change.subject = differ->subject;
    change.component = differ->component;
    if (is_folded_with_shear(differ, path))
        fault = "in this platform's space, a Shear is mixed with the rotation and the scale";
    if (fault)
        save_leave_out(save, differ->subject, difference_path(save->arena, &change), fault);
    else
        VEC_PUSH(save->arena, &save->changes, change);
}

static bool has_plain_keys(const Type *list, const Value *value) {
    bool is_plain = list->key && list->key->type->kind == TYPE_STRING;
    for (size_t i = 0; is_plain && i < value->count; i++) {
        Str key = value_key(list, &value->items[i])->text;
        is_plain = key.size && str_find(key, '.') == NOT_FOUND;
    }
    return is_plain;
}

// By key, a null would take the item out.
static bool maps_to_null(const Type *list, const Value *item) {
    const Field *mapped = list->is_map ? type_map_value(list) : NULL;
    if (!mapped)
        return false;
    const Value *value = &item->items[mapped - list->item->fields.items];
    return mapped->type->kind == TYPE_ANY ? json_kind(value->any) <= JSON_NULL
                                          : value_is_null_reference(mapped->type, value);
}

// Changes by key keep the order, and put new items last.
static bool keys_can_say(Arena *arena, const Type *list, const Value *before, const Value *after) {
    if (!has_plain_keys(list, before) || !has_plain_keys(list, after))
        return false;
    IdMap places = {0};
    for (uint32_t i = 0; i < before->count; i++)
        id_map_add(arena, &places, value_key_hash(list, &before->items[i]), i);
    uint32_t next = 0;
    for (uint32_t i = 0; i < after->count; i++) {
        uint32_t place = id_map_add(arena, &places, value_key_hash(list, &after->items[i]), before->count + i);
        bool was_null = place < before->count && maps_to_null(list, &before->items[place]);
        if (place < next || (maps_to_null(list, &after->items[i]) && !was_null))
            return false;
        next = place + 1;
    }
    return true;
}

// The smaller a change, the more of the file and of a nested prefab stays in force.
static bool goes_by_parts(Arena *arena, const Type *type, const Value *before, const Value *after) {
    if (type->kind < TYPE_ARRAY || type->is_rotation || !before)
        return false;
    if (type->kind == TYPE_LIST)
        return keys_can_say(arena, type, before, after);
    for (size_t i = 0; type->kind == TYPE_ARRAY && i < after->count; i++)
        if (values_match(arena, type->item, &before->items[i], &after->items[i], 0))
            return true;
    return type->kind == TYPE_STRUCT;
}

static Str step_to_part(Arena *arena, const Type *type, size_t index) {
    return type->kind == TYPE_STRUCT ? type->fields.items[index].name
           : type_is_vector(type)    ? (Str){&"xyzw"[index], 1}
                                     : str_format(arena, "%zu", index);
}

static void compare(Differ *differ, Str path, const Type *type, const Value *before, const Value *after);

// Either item may be null.
static void compare_item(Differ *differ, Str path, const Type *list, const Value *before, const Value *after) {
    Str key = value_key(list, before ? before : after)->text;
    Str inner = str_format(differ->save->arena, "%.*s.%.*s", STR_ARG(path), STR_ARG(key));
    const Field *mapped = list->is_map ? type_map_value(list) : NULL;
    const Type *type = mapped ? mapped->type : list->item;
    before = mapped && before ? &before->items[mapped - list->item->fields.items] : before;
    after = mapped && after ? &after->items[mapped - list->item->fields.items] : after;
    if (before && after)
        compare(differ, inner, type, before, after);
    else
        add_change(differ, (Difference){.path = inner, .type = type, .before = before, .after = after, .list = list});
}

static void compare_by_key(Differ *differ, Str path, const Type *list, const Value *before, const Value *after) {
    uint32_t next = 0;
    VEC_EACH (const Value, old, before) {
        bool stays =
            next < after->count && str_equal(value_key(list, old)->text, value_key(list, &after->items[next])->text);
        compare_item(differ, path, list, old, stays ? &after->items[next++] : NULL);
    }
    while (next < after->count)
        compare_item(differ, path, list, NULL, &after->items[next++]);
}

static void compare(Differ *differ, Str path, const Type *type, const Value *before, const Value *after) {
    Arena *arena = differ->save->arena;
    if (after->state == VALUE_UNSET || (before && values_match(arena, type, before, after, 0)))
        return;
    if (path.size && !goes_by_parts(arena, type, before, after)) {
        add_change(differ, (Difference){.path = path, .type = type, .before = before, .after = after});
        return;
    }
    if (type->kind == TYPE_LIST && before) {
        compare_by_key(differ, path, type, before, after);
        return;
    }
    for (size_t i = 0; i < after->count; i++) {
        Str step = step_to_part(arena, type, i);
        Str inner = path.size ? str_format(arena, "%.*s.%.*s", STR_ARG(path), STR_ARG(step)) : step;
        compare(differ, inner, type_of_part(type, i), before ? &before->items[i] : NULL, &after->items[i]);
    }
}

static void compare_component(Differ *differ, const void *cooked, const void *live) {
    const Type *type = differ->component;
    const Value *before = lift(&differ->lifter, type, cooked, true);
    const Value *after = lift(&differ->lifter, type, live, false);
    if (!before || !after)
        add_change(differ, (Difference){.type = type, .before = before, .after = after});
    // Below an addition there are only the defaults. Below a row there may be values that the file has switched off.
    if (differ->subject >= differ->save->row_count)
        before = &type->initial;
    if (after)
        compare(differ, (Str){0}, type, before, after);
}

static const Type *type_like_the_games(const Save *save, const TypeSet *types, uint32_t index) {
    const pc_type *wanted = &save->context->desc.types[index];
    const Type *type = types_find(types, str_from(wanted->name));
    if (type && type->fingerprint == wanted->fingerprint)
        return type;
    diag_report(save->diags, DIAG_EDIT_REFUSED, place_of_file(save->file),
                "%s has changed since the game was compiled, so its values cannot be read", wanted->name);
    diag_note(save->diags, "fix: undo that change to the type, or save the other types only");
    return NULL;
}

static bool has_shear(const Save *save, pc_entity entity) {
    const pc_host *host = save->instance->host;
    uint32_t type = save->context->shear_type;
    return save->project->space && type != PCI_NONE && host->read(host->user, type, entity, NULL);
}

static void gather_type(Differ *differ, const TypeSet *types, uint32_t index) {
    Save *save = differ->save;
    const pc_host *host = save->instance->host;
    const pci_column *column = pci_find_column(save->instance->prefab, index);
    const pc_layout *layout = pci_layout(save->context, index);
    bool is_transform = index == save->context->transform_type;
    char *room = ARENA_ARRAY(save->arena, char, layout->size + PCF_MAX_ALIGN);
    room += (0 - (uintptr_t)room) % PCF_MAX_ALIGN;
    differ->component = NULL;
    for (uint32_t i = is_transform && (save->instance->flags & PCI_IS_PLACED); i < save->subjects.count; i++) {
        const Subject *subject = &save->subjects.items[i];
        if (!subject->is_removed && !(subject->is_alive && subject->is_chosen))
            continue;
        const void *cooked = i < save->row_count ? pci_value_at(save->context, column, i) : NULL;
        differ->is_sheared = subject->is_alive && (is_transform || index == save->context->shear_type) &&
                             has_shear(save, subject->handle);
        const void *live = subject->is_alive && host->read(host->user, index, subject->handle, room) ? room : NULL;
        // A file's entity has a Transform unless it says otherwise.
        if (!cooked && !live && !(is_transform && i >= save->row_count))
            continue;
        if (cooked && live && !layout->slot_count && memcmp(cooked, live, layout->size) == 0)
            continue;
        if (!differ->component && !(differ->component = type_like_the_games(save, types, index)))
            return;
        differ->subject = i;
        compare_component(differ, cooked, live);
    }
}

void save_gather_values(Save *save, const TypeSet *types) {
    Differ differ = {save, .lifter = lifter_for(save)};
    const pc_save_desc *desc = save->desc;
    for (uint32_t index = 0; index < save->context->desc.type_count; index++) {
        bool is_wanted = !desc->types;
        for (uint32_t i = 0; desc->types && i < desc->type_count; i++)
            is_wanted |= desc->types[i] == index;
        if (is_wanted)
            gather_type(&differ, types, index);
    }
    for (uint32_t i = 0; desc->types && i < desc->type_count; i++)
        if (desc->types[i] >= save->context->desc.type_count)
            diag_report(save->diags, DIAG_EDIT_PARTIAL, place_of_file(save->file),
                        "types[%u] is not saved: it is not in the layout table", i);
}
