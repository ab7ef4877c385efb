// A reference that was cooked as null or as a placeholder must not be written back as one, along with its neighbours.
#include "builder/save_edits.h"
#include "prefab/placeholders.h"

static Str unseen_entity(const SaveEdit *edit, const Value *reference) {
    uint32_t row = reference->entity.number ? edit->rows[reference->entity.number - 1] : PCI_NONE;
    bool is_skipped = row != PCI_NONE && !edit->save->subjects.items[row].handle;
    return reference->entity.document && (!reference->entity.number || is_skipped)
               ? json_string((Json){reference->entity.document, reference->source})
               : (Str){0};
}

// A lost part has no name in its value, only in the layer that wrote it.
static Str unseen_asset(const SaveEdit *edit, uint32_t entity, const Value *reference) {
    const Prefab *found = &edit->found;
    if (reference->text.size)
        return absences_include(found->library.absences, reference->text) ? reference->text : (Str){0};
    for (uint32_t i = found->entities[entity].first_applied; i != NO_INDEX; i = found->applied.items[i].next) {
        const JsonDocument *document = found->applied.items[i].layer->json.document;
        if ((uintptr_t)reference->source - (uintptr_t)document->nodes.items < document->nodes.count * sizeof(JsonNode))
            return json_string((Json){document, reference->source});
    }
    return (Str){0};
}

// A slot that the mesh has lost is not among the values at all.
static Str unseen_slot(const SaveEdit *edit, uint32_t entity) {
    Prefab found = prefab_borrow(&edit->found, edit->save->arena);
    prefab_inner_components(&found, entity, 0, edit->save->arena);
    VEC_EACH (const Diagnostic, said, &found.library.diags->list)
        if (said->code == DIAG_ORPHAN)
            return said->address;
    return (Str){0};
}

static Str first_unseen(const SaveEdit *edit, uint32_t entity, const Type *type, const Value *value) {
    if (value->state != VALUE_SET)
        return (Str){0};
    if (type->kind == TYPE_ENTITY)
        return unseen_entity(edit, value);
    if (type->kind == TYPE_ASSET)
        return unseen_asset(edit, entity, value);
    Str name = {0};
    for (size_t i = 0; type->kind >= TYPE_ARRAY && i < value->count && !name.size; i++)
        name = first_unseen(edit, entity, type_of_part(type, i), &value->items[i]);
    return name;
}

Str unseen_reference_in(const SaveEdit *edit, const Difference *change, SourcePart source) {
    if (!source.value || !change->path.size || !change->after || change->type->kind < TYPE_ARRAY)
        return (Str){0};
    uint32_t entity = edit->numbers[change->subject];
    Str slot = change->component == edit->found.mesh_type && change->type->key ? unseen_slot(edit, entity) : (Str){0};
    return slot.size ? slot : first_unseen(edit, entity, source.type, source.value);
}
