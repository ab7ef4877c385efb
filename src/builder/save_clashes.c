// The source may have changed since the instance was loaded. No such edit is overwritten without a word.
#include "builder/save_edits.h"

// Converting to a platform's space and back rounds a little.
#define SPACE_TOLERANCE 1e-6

static void warn_of_replacing(const Editor *editor, uint32_t subject, Str what, Str lost) {
    const Save *save = editor->save;
    diag_report(save->diags, DIAG_EDIT_PARTIAL, place_of_file(save->file),
                "%.*s of \"%.*s\" was changed in the sources too, and the game's change replaces that", STR_ARG(what),
                STR_ARG(save->subjects.items[subject].label));
    diag_note(save->diags, "it was: %.*s", STR_ARG(lost));
}

// A reload cannot apply an edit to what the game has taken away, and the version from before it is gone.
static bool may_hide_edits(const Editor *editor) {
    return editor->save->instance->flags & PCI_HAS_MISSED_EDITS;
}

static void warn_of_removing(const Editor *editor, uint32_t subject, Str what, Str lost) {
    const Save *save = editor->save;
    diag_report(save->diags, DIAG_EDIT_PARTIAL, place_of_file(save->file),
                "%.*s of \"%.*s\" may have been changed in the sources since the game took it away, and is removed",
                STR_ARG(what), STR_ARG(save->subjects.items[subject].label));
    diag_note(save->diags, "it was: %.*s", STR_ARG(lost));
}

void clash_check_parent(const Editor *editor, uint32_t row) {
    const Save *save = editor->save;
    uint32_t parent = editor->found.entities[editor->numbers[row]].parent;
    if (editor->rows[parent] != save->instance->prefab->entities[row].parent &&
        editor->rows[parent] != save->subjects.items[row].parent)
        warn_of_replacing(editor, row, STR("the parent"), prefab_entity_address(save->arena, &editor->found, parent));
}

static void renumber(Value *reference, void *user) {
    uint32_t row = ((const Editor *)user)->rows[reference->entity.number - 1];
    reference->entity.number = row == PCI_NONE ? NO_INDEX : row + 1;
}

typedef struct SourceNames {
    ValueNames names;
    const Editor *editor;
} SourceNames;

static Str source_address(const ValueNames *names, uint32_t number) {
    const Editor *editor = ((const SourceNames *)names)->editor;
    return prefab_entity_address(editor->save->arena, &editor->found, number - 1);
}

static Str source_json(const Editor *editor, const Type *type, const Value *value) {
    return value_json(editor->save->arena, type, value, &(SourceNames){{source_address}, editor}.names);
}

void clash_check_value(Editor *editor, const Difference *change, SourcePart source, Str path) {
    Arena *arena = editor->save->arena;
    const Type *type = source.type;
    const Value *now = source.value;
    Str lost = now ? source_json(editor, type, now) : STR("removed");
    if (now)
        value_each_entity(change->component, &source.component->value, renumber, editor);
    if (now && !change->path.size && !change->after && may_hide_edits(editor)) {
        if (!values_match(arena, type, now, &type->initial, 0) || type != editor->found.transform_type)
            warn_of_removing(editor, change->subject, path, lost);
        return;
    }
    const Value *sides[] = {change->before, change->after};
    for (size_t i = 0; i < COUNT_OF(sides); i++)
        if (now && sides[i] ? values_match(arena, change->type, now, sides[i], SPACE_TOLERANCE) : !now && !sides[i])
            return;
    // The change that adds a component has spoken for its fields.
    if (change->before || change->list || !change->path.size)
        warn_of_replacing(editor, change->subject, path, lost);
}

void clash_check_new_components(Editor *editor, uint32_t row) {
    const Save *save = editor->save;
    const pc_prefab *loaded = save->instance->prefab;
    Components now = prefab_entity_components(&editor->found, editor->numbers[row], save->arena);
    for (const Component *component = now.items; component && component < now.items + now.count; component++) {
        bool is_new = true;
        for (const pci_column *column = loaded->columns; column && column < loaded->columns + loaded->column_count;
             column++)
            is_new &= !str_is(component->type->name, save->context->desc.types[column->type].name) ||
                      !pci_value_at(save->context, column, row);
        if (is_new)
            warn_of_replacing(editor, row, component->type->name,
                              source_json(editor, component->type, &component->value));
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

void clash_check_labels(const Editor *editor, uint32_t row) {
    Arena *arena = editor->save->arena;
    if (row == 0)
        return;
    EntityFacts facts = prefab_entity_facts(&editor->found, editor->numbers[row]);
    uint32_t parent = editor->found.entities[editor->numbers[row]].parent;
    Str lost = str_format(arena, "name \"%.*s\", parent \"%.*s\", layer \"%.*s\", tags %.*s%s", STR_ARG(facts.name),
                          STR_ARG(prefab_entity_address(arena, &editor->found, parent)), STR_ARG(facts.layer),
                          STR_ARG(json_exists(facts.tags) ? json_compact(arena, facts.tags) : STR("[]")),
                          facts.active ? "" : ", inactive");
    if (may_hide_edits(editor))
        warn_of_removing(editor, row, STR("the name, place or a label"), lost);
    else if (!has_loaded_labels(editor->save->instance->prefab, row, facts) ||
             editor->rows[parent] != editor->save->instance->prefab->entities[row].parent)
        warn_of_replacing(editor, row, STR("the name, place or a label"), lost);
}

// A removal takes a subtree or a whole instance, which may hold more than the game has destroyed.
void clash_check_survivors(const Editor *editor, const Prefab *result) {
    const Save *save = editor->save;
    IdMap left = {0};
    for (size_t i = 0; i < result->rows.count; i++)
        id_map_add(save->arena, &left, prefab_entity_id(result, result->rows.items[i]), 0);
    for (size_t i = 0; i < editor->found.rows.count; i++) {
        uint32_t number = editor->found.rows.items[i];
        uint32_t row = editor->rows[number];
        if ((row == PCI_NONE ? prefab_entity_is_spare(&editor->found, number) : !save->subjects.items[row].is_alive) ||
            id_map_get(&left, prefab_entity_id(&editor->found, number)) != NO_INDEX)
            continue;
        diag_report(save->diags, DIAG_EDIT_REFUSED, place_of_file(save->file),
                    "nothing is saved: \"%.*s\" would go with an entity that the game destroyed",
                    STR_ARG(prefab_entity_address(save->arena, &editor->found, number)));
        diag_note(save->diags, "fix: destroy it too, or leave the destroyed one out of the save");
    }
}
