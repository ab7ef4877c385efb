// Moving entities into a prefab of their own. This file's references follow them.
#include "base/text.h"
#include "prefab/edit/fields.h"
#include "prefab/edit/units.h"

// The addresses that the extracted entities have in this file from now on.
typedef struct Outside {
    ValueNames names;
    const Units *units;
    Str key;
    bool leads_out;
} Outside;

static Str address_outside(const ValueNames *names, uint32_t number) {
    const Outside *outside = (const Outside *)names;
    const Transaction *transaction = outside->units->transaction;
    const Prefab *prefab = &transaction->resolved;
    Str inner = units_address(outside->units, number - 1);
    return !inner.data          ? prefab_address_below(transaction->arena, prefab, 0, prefab->document, number - 1)
           : str_is(inner, ".") ? outside->key
                                : str_format(transaction->arena, "%.*s/%.*s", STR_ARG(outside->key), STR_ARG(inner));
}

static void note_if_outward(Value *reference, void *user) {
    Outside *outside = user;
    outside->leads_out |= !outside->units->is_inside[reference->entity.number - 1];
}

static void find_outward(Outside *outside, uint32_t entity, OutwardReferences *outward) {
    Arena *arena = outside->units->transaction->arena;
    Components components = prefab_entity_components(&outside->units->transaction->resolved, entity, arena);
    VEC_EACH (const Component, component, &components) {
        for (size_t i = 0; i < component->type->fields.count; i++) {
            const Field *field = &component->type->fields.items[i];
            Buffer json = {.arena = arena};
            outside->leads_out = false;
            value_each_entity(field->type, &component->value.items[i], note_if_outward, outside);
            if (!outside->leads_out)
                continue;
            value_write(&(JsonWriter){.out = &json}, field->type, &component->value.items[i], &outside->names);
            VEC_PUSH(
                arena, outward,
                (OutwardReference){address_outside(&outside->names, entity + 1),
                                   str_format(arena, "%.*s.%.*s", STR_ARG(component->type->name), STR_ARG(field->name)),
                                   buffer_text(&json)});
        }
    }
}

static bool hangs_together(const Units *units) {
    const Prefab *prefab = &units->transaction->resolved;
    for (size_t row = 1; row < prefab->rows.count; row++) {
        uint32_t entity = prefab->rows.items[row];
        if (units->is_inside[entity] != units->is_inside[prefab->entities[entity].parent] &&
            entity != units->list.items[0].entity)
            return false;
    }
    for (size_t i = 0; i < units->list.count; i++)
        if (!units->list.items[i].text)
            return false;
    return true;
}

// What says where the entity is stays with the instance. The rest becomes the new file's root.
static Str split_top(Transaction *transaction, Syntax *top, Syntax *document) {
    Arena *arena = transaction->arena;
    Syntax *entities = syntax_find(document, STR("entities"));
    Syntax *components = syntax_find(top, STR("components"));
    if (components)
        fields_set(transaction->reader, components, STR("Transform.position"), (Str){0});
    Syntax *transform = syntax_find(components, STR("Transform"));
    if (syntax_kind(transform) == JSON_OBJECT && !syntax_first(transform))
        syntax_remove(transform);
    SYNTAX_EACH (member, top)
        if (!str_is(member->key, "name") && (member != components || components->first))
            units_put(document, member->key, member, syntax_value_text(member));
    if (entities) {
        syntax_unlink(entities);
        syntax_link(document, document->last, entities);
    }
    return str_copy(arena, syntax_text(document));
}

static Str instance_text(Transaction *transaction, uint32_t entity, Str name, const Syntax *original) {
    Arena *arena = transaction->arena;
    Prefab *prefab = &transaction->resolved;
    Syntax *instance = syntax_parse(arena, (Str){0}, STR("{}"), transaction->diags);
    for (const Syntax *member = syntax_first((Syntax *)original); member; member = member->next)
        if (str_choice(member->key, (const char *const[]){"name", "parent", "before", NULL}) != NOT_FOUND)
            syntax_add(instance, member->key, syntax_value_text(member), false);
    syntax_add(instance, STR("prefab"), json_quoted(arena, name), false);
    Components components = prefab_entity_components(prefab, entity, arena);
    for (size_t i = 0; i < components.count; i++) {
        const Type *type = components.items[i].type;
        const Value *position = type == prefab->transform_type
                                    ? value_part(arena, &type, &components.items[i].value, STR("position"))
                                    : NULL;
        Buffer json = {.arena = arena};
        if (!position)
            continue;
        value_write(&(JsonWriter){.out = &json}, type, position, NULL);
        fields_set(transaction->reader, syntax_ensure(instance, STR("components"), false), STR("Transform.position"),
                   buffer_text(&json));
    }
    return syntax_value_text(instance);
}

// An override on the instance could not bring back a reference to the outside that leads nowhere.
static bool can_extract(const Units *units, const Addresses *addresses) {
    VEC_EACH (const Address, address, addresses)
        if (address->beyond.size && !units->is_inside[address->target] &&
            (address->role == ADDRESS_VALUE || address->owner != units->list.items[0].entity))
            return transaction_refuse_orphan(units->transaction, json_string(address->item->source));
    return true;
}

// The prefab of an instance is a variant, whose keys cannot be addresses of its base.
static void avoid_base_keys(Units *units) {
    const Document *base = units->list.items[0].nested;
    for (Unit *unit = units->list.items + 1; base && unit < units->list.items + units->list.count; unit++)
        if (document_find(base, unit->key).number != NO_INDEX)
            unit->key = transaction_new_key(units->transaction, unit->key);
}

Str transaction_extract(Transaction *transaction, Str name, OutwardReferences *outward) {
    if (!transaction_current(transaction))
        return (Str){0};
    const Prefab *prefab = &transaction->resolved;
    Units units = units_begin(transaction);
    if (!units_add_selection(&units, true))
        return (Str){0};
    if (!hangs_together(&units)) {
        transaction_refuse(transaction, "a new prefab takes whole instances, with all their entities; unpack first");
        return (Str){0};
    }
    Unit *top = &units.list.items[0];
    Outside outside = {{address_outside}, &units, str_copy(transaction->arena, top->key), false};
    Str instance = instance_text(transaction, top->entity, name, top->text);
    Addresses addresses = addresses_find(transaction, units.is_inside);
    if (!can_extract(&units, &addresses))
        return (Str){0};
    avoid_base_keys(&units);
    top->key = (Str){0};
    units.drops_outside = true;
    for (size_t row = 0; row < prefab->rows.count; row++)
        if (units.is_inside[prefab->rows.items[row]])
            find_outward(&outside, prefab->rows.items[row], outward);
    VEC_EACH (const Address, address, &addresses)
        if (!units.is_inside[address->owner])
            address_rewrite(address, address_outside(&outside.names, address->target + 1));
    Syntax *root = NULL;
    Syntax *document = units_gather(&units, &addresses, &root);
    syntax_set_value(top->text, instance);
    for (size_t i = 1; i < units.list.count; i++)
        syntax_remove(units.list.items[i].text);
    transaction->is_resolved = false;
    return split_top(transaction, root, document);
}
