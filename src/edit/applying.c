// Moving an override into the prefab that it overrides. That file may say other things of the same component, so the
// override goes there value by value.
#include "edit/session.h"
#include "prefab/components.h"
#include "prefab/edit/addresses.h"
#include "prefab/edit/replacing.h"
#include "json/exact.h"

typedef struct Applier {
    ValueNames names; // First, so that its callback finds the rest.
    Arena *arena;
    const Prefab *prefab;
    const Member *instance;
    uint32_t inner; // The entity's number in the nested prefab.
    bool *leads_out;
    Assignments assignments;
    const Component *below; // As the nested prefab has it. May be null.
    Json layer;
    Str orphan;    // A reference that leads nowhere for now, and so would be applied as null.
    Json odd_item; // One whose key cannot be a step of a path.
} Applier;

static Str address_inside(const ValueNames *names, uint32_t number) {
    const Applier *applier = (const Applier *)names;
    uint32_t root = applier->instance->number;
    bool is_inside = number - 1 >= root && number - 1 - root < applier->instance->nested->entity_count;
    *applier->leads_out |= !is_inside;
    return !is_inside || number - 1 == root
               ? STR(".")
               : prefab_address_below(applier->arena, applier->prefab, root, applier->instance->nested, number - 1);
}

static bool is_below(const Applier *applier, Str path) {
    const Type *type = applier->below ? applier->below->type : NULL;
    str_cut(&path, '.');
    return type && value_part(applier->arena, &type, &applier->below->value, path);
}

static void assign(Applier *applier, Str path, Str json) {
    VEC_PUSH(applier->arena, &applier->assignments, (Assignment){applier->inner, path, json});
}

// In a map of plain values, the rest of a path is the key.
static bool is_step(const Type *type, Str key) {
    return key.size &&
           (str_find(key, '.') == NOT_FOUND || (type->is_map && type_map_value(type)->type->kind < TYPE_ARRAY));
}

// `json` is the value's. An object without members adds a component or a keyed item, but must not replace one.
static void add_values(Applier *applier, const Type *type, const Value *value, Str path, Json json) {
    Arena *arena = applier->arena;
    if (type->kind == TYPE_LIST && value && value->state == VALUE_SET) {
        assign(applier, path, replacing_json(arena, type, value, &applier->names));
        return;
    }
    bool has_parts = json_kind(json) == JSON_OBJECT && type->kind >= TYPE_ARRAY && !type->is_rotation;
    if (!has_parts || (!json_count(json) && !is_below(applier, path))) {
        assign(applier, path, json_source(json));
        return;
    }
    JSON_EACH (member, json) {
        const Type *part = type;
        Str key = json_key(member);
        if (!is_step(type, key)) {
            applier->odd_item = member;
            continue;
        }
        const Value *inner = value_part(arena, &part, value, key);
        add_values(applier, part, inner, str_format(arena, "%.*s.%.*s", STR_ARG(path), STR_ARG(key)), member);
    }
}

static void note_if_orphan(const Type *type, const Value *reference, void *user) {
    Applier *applier = user;
    if (value_is_null_reference(type, reference) && !applier->orphan.size)
        applier->orphan = json_string((Json){applier->layer.document, reference->source});
}

// A path that ends at an item of a keyed list has the key already.
static const Value *without_key(Arena *arena, const Component *patch, Str path, const Value *part) {
    const Type *list = patch->type;
    size_t dot = str_find_last(path, '.');
    if (dot == NOT_FOUND || !value_part(arena, &list, &patch->value, str_prefix(path, dot)) ||
        list->kind != TYPE_LIST || !list->key || list->is_map || part->state != VALUE_SET)
        return part;
    Value *item = arena_copy(arena, part, 1, sizeof *part);
    item->items = arena_copy(arena, part->items, part->count, sizeof *part);
    item->items[list->key - list->item->fields.items].state = VALUE_UNSET;
    return item;
}

static void add_component(Applier *applier, const Component *patch, Str path) {
    Str rest = path;
    const Type *type = patch->type;
    Buffer text = {.arena = applier->arena};
    str_cut(&rest, '.');
    const Value *part =
        without_key(applier->arena, patch, rest, value_part(applier->arena, &type, &patch->value, rest));
    value_each_written_reference(type, part, note_if_orphan, applier);
    value_write(&(JsonWriter){.out = &text}, type, part, &applier->names);
    if (!applier->below && patch->value.state != VALUE_REMOVED)
        assign(applier, patch->type->name, STR("{}"));
    add_values(applier, type, part, path, json_parse(applier->arena, path, buffer_text(&text), (JsonOptions){0}, NULL));
}

static bool gather(Editor *editor, Applier *applier, uint32_t entity, Str path) {
    const Layer *layer = editor_own_layer(editor, entity);
    Str rest = path;
    if (!editor_file_sets(editor, entity, path, applier->arena) || str_is(path, "parent"))
        return editor_refuse(editor, "\"%.*s\" is no override that can be applied", STR_ARG(path));
    applier->layer = layer->json;
    if (layer_fact(layer, path)) {
        assign(applier, path, json_source(layer_value(layer, *layer_fact(layer, path))));
    } else {
        const Type *type = types_find(editor->workspace->types, str_cut(&rest, '.'));
        Prefab prefab = prefab_borrow(applier->prefab, applier->arena);
        Components below = prefab_inner_components(&prefab, entity, 1, applier->arena);
        applier->below = components_find(&below, type);
        add_component(applier, components_find(&layer->components, type), path);
    }
    if (applier->orphan.size)
        return editor_refuse(editor, "\"%.*s\" leads nowhere for now, so settle it first", STR_ARG(applier->orphan));
    if (json_exists(applier->odd_item))
        return editor_refuse(
            editor, "the key \"%.*s\" is empty or has a dot, so its item cannot be applied; move it to %.*s by hand",
            STR_ARG(json_key(applier->odd_item)), STR_ARG(applier->instance->nested->name));
    return !*applier->leads_out ||
           editor_refuse(editor, "this refers to an entity outside %.*s", STR_ARG(applier->instance->nested->name));
}

// What applying could change: the name, and the component of the path. The order of a map's keys does not count.
static Digest digest_of_entity(Editor *editor, Arena *arena, uint64_t id, Str path) {
    uint32_t entity = editor_number(editor, id);
    Components components = editor_components(editor, entity, arena);
    const Component *component =
        components_find(&components, types_find(editor->workspace->types, str_cut(&path, '.')));
    Str text = component ? editor_value_text(editor, component->type, &component->value, arena) : STR("null");
    return digest_join(digest_of(prefab_entity_facts(&editor->stage->prefab, entity).name),
                       json_digest(json_parse(arena, (Str){0}, text, (JsonOptions){0}, NULL)));
}

static bool apply(Editor *editor, Arena *arena, uint64_t id, Str path) {
    uint32_t entity = editor_expect_entity(editor, id);
    if (entity == NO_INDEX)
        return false;
    const Prefab *prefab = &editor->stage->prefab;
    const Member *instance = document_holder_of(prefab->document, entity);
    if (!instance->nested)
        return editor_refuse(editor, "this entity is of no nested prefab");
    Applier applier = {{address_inside},           arena, prefab, instance, entity - instance->number,
                       .leads_out = &(bool){false}};
    Str name = str_copy(arena, instance->nested->name);
    Digest before = digest_of_entity(editor, arena, id, path);
    Stage *nested = editor_open_file(editor, name) && gather(editor, &applier, entity, path)
                        ? stage_open(editor->workspace, name, editor->said)
                        : NULL;
    const char *label = str_format(arena, "Apply %.*s", STR_ARG(path)).data;
    bool is_done = nested && editor_assign_in(editor, nested, label, &applier.assignments, false);
    stage_close(nested);
    if (!is_done || !editor_assign(editor, label, &(Assignments){&(Assignment){id, .path = path}, 1, 1}, false))
        return false;
    return digest_equal(before, digest_of_entity(editor, arena, id, path)) ||
           editor_refuse(editor,
                         "applying %.*s would change its value here, so the override stays; open %.*s and set it there",
                         STR_ARG(path), STR_ARG(name));
}

bool editor_apply_override(Editor *editor, uint64_t id, Str path) {
    Arena arena = {0};
    editor_end_step(editor);
    bool is_done = apply(editor, &arena, id, str_copy(&arena, path));
    if (!is_done)
        editor_cancel_step(editor);
    arena_free(&arena);
    return is_done;
}
