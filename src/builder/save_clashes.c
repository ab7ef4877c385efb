// The source may have changed since the instance was loaded. No such edit is overwritten without a word.
#include "builder/save_edits.h"

// Converting to a platform's space and back rounds a little.
#define SPACE_TOLERANCE 1e-6

static void warn_of_replacing(const SaveEdit *edit, uint32_t subject, Str what, Str lost) {
    const Save *save = edit->save;
    diag_report(save->diags, DIAG_EDIT_PARTIAL, place_of_file(save->file),
                "%.*s of \"%.*s\" was changed in the sources too, and the game's change replaces that", STR_ARG(what),
                STR_ARG(save->subjects.items[subject].label));
    diag_note(save->diags, "it was: %.*s", STR_ARG(lost));
}

// A reload cannot apply an edit to what the game has taken away, and the version from before it is gone.
static bool may_hide_edits(const SaveEdit *edit) {
    return edit->save->instance->flags & PCI_HAS_MISSED_EDITS;
}

static void warn_of_removing(const SaveEdit *edit, uint32_t subject, Str what, Str lost) {
    const Save *save = edit->save;
    diag_report(save->diags, DIAG_EDIT_PARTIAL, place_of_file(save->file),
                "%.*s of \"%.*s\" may have been changed in the sources since the game took it away, and is removed",
                STR_ARG(what), STR_ARG(save->subjects.items[subject].label));
    diag_note(save->diags, "it was: %.*s", STR_ARG(lost));
}

void clash_check_parent(const SaveEdit *edit, uint32_t row) {
    const Save *save = edit->save;
    uint32_t parent = edit->found.entities[edit->numbers[row]].parent;
    if (edit->rows[parent] != save->instance->prefab->entities[row].parent &&
        edit->rows[parent] != save->subjects.items[row].parent)
        warn_of_replacing(edit, row, STR("the parent"), prefab_entity_address(save->arena, &edit->found, parent));
}

static void renumber(Value *reference, void *user) {
    uint32_t row = ((const SaveEdit *)user)->rows[reference->entity.number - 1];
    reference->entity.number = row == PCI_NONE ? NO_INDEX : row + 1;
}

typedef struct SourceNames {
    ValueNames names;
    const SaveEdit *edit;
} SourceNames;

static Str source_address(const ValueNames *names, uint32_t number) {
    const SaveEdit *edit = ((const SourceNames *)names)->edit;
    return prefab_entity_address(edit->save->arena, &edit->found, number - 1);
}

static Str source_json(const SaveEdit *edit, const Type *type, const Value *value) {
    return value_json(edit->save->arena, type, value, &(SourceNames){{source_address}, edit}.names);
}

void clash_check_value(SaveEdit *edit, const Difference *change, SourcePart source, Str path) {
    Arena *arena = edit->save->arena;
    const Type *type = source.type;
    const Value *now = source.value;
    Str lost = now ? source_json(edit, type, now) : STR("removed");
    if (now)
        value_each_entity(change->component, &source.component->value, renumber, edit);
    if (now && !change->path.size && !change->after && may_hide_edits(edit)) {
        if (!values_match(arena, type, now, &type->initial, 0) || type != edit->found.transform_type)
            warn_of_removing(edit, change->subject, path, lost);
        return;
    }
    const Value *sides[] = {change->before, change->after};
    for (size_t i = 0; i < COUNT_OF(sides); i++)
        if (now && sides[i] ? values_match(arena, change->type, now, sides[i], SPACE_TOLERANCE) : !now && !sides[i])
            return;
    // The change that adds a component has spoken for its fields.
    if (change->before || change->list || !change->path.size)
        warn_of_replacing(edit, change->subject, path, lost);
}

void clash_check_new_components(SaveEdit *edit, uint32_t row) {
    const Save *save = edit->save;
    const pc_prefab *loaded = save->instance->prefab;
    Components now = prefab_entity_components(&edit->found, edit->numbers[row], save->arena);
    VEC_EACH (const Component, component, &now) {
        bool is_new = true;
        for (const pci_column *column = loaded->columns; column && column < loaded->columns + loaded->column_count;
             column++)
            is_new &= !str_is(component->type->name, save->context->desc.types[column->type].name) ||
                      !pci_value_at(save->context, column, row);
        if (is_new)
            warn_of_replacing(edit, row, component->type->name, source_json(edit, component->type, &component->value));
    }
}

static bool has_loaded_labels(const pc_prefab *loaded, uint32_t row, EntityFacts facts) {
    pc_entity_info info = pc_prefab_entity(loaded, row);
    bool is_same = str_is(facts.name, info.name) && facts.active == info.active &&
                   str_is(facts.layer, info.layer.name) && json_count(facts.tags) == info.tag_count;
    uint32_t index = 0;
    JSON_EACH (tag, facts.tags)
        is_same &= str_is(json_string(tag), pc_prefab_tag(loaded, row, index++).name);
    return is_same;
}

void clash_check_labels(const SaveEdit *edit, uint32_t row) {
    Arena *arena = edit->save->arena;
    if (row == 0)
        return;
    EntityFacts facts = prefab_entity_facts(&edit->found, edit->numbers[row]);
    uint32_t parent = edit->found.entities[edit->numbers[row]].parent;
    Str lost = str_format(arena, "name \"%.*s\", parent \"%.*s\", layer \"%.*s\", tags %.*s%s", STR_ARG(facts.name),
                          STR_ARG(prefab_entity_address(arena, &edit->found, parent)), STR_ARG(facts.layer),
                          STR_ARG(json_exists(facts.tags) ? json_compact(arena, facts.tags) : STR("[]")),
                          facts.active ? "" : ", inactive");
    if (may_hide_edits(edit))
        warn_of_removing(edit, row, STR("the name, place or a label"), lost);
    else if (!has_loaded_labels(edit->save->instance->prefab, row, facts) ||
             edit->rows[parent] != edit->save->instance->prefab->entities[row].parent)
        warn_of_replacing(edit, row, STR("the name, place or a label"), lost);
}

// A removal takes a subtree or a whole instance, which may hold more than the game has destroyed.
void clash_check_survivors(const SaveEdit *edit, const Prefab *result) {
    const Save *save = edit->save;
    IdMap left = {0};
    for (size_t i = 0; i < result->rows.count; i++)
        id_map_add(save->arena, &left, prefab_entity_id(result, result->rows.items[i]), 0);
    for (size_t i = 0; i < edit->found.rows.count; i++) {
        uint32_t number = edit->found.rows.items[i];
        uint32_t row = edit->rows[number];
        if ((row == PCI_NONE ? prefab_entity_is_spare(&edit->found, number) : !save->subjects.items[row].is_alive) ||
            id_map_get(&left, prefab_entity_id(&edit->found, number)) != NO_INDEX)
            continue;
        diag_report(save->diags, DIAG_EDIT_REFUSED, place_of_file(save->file),
                    "nothing is saved: \"%.*s\" would go with an entity that the game destroyed",
                    STR_ARG(prefab_entity_address(save->arena, &edit->found, number)));
        diag_note(save->diags, "fix: destroy it too, or leave the destroyed one out of the save");
    }
}
