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

static Str first_unseen(const SaveEdit *edit, const Type *type, const Value *value) {
    if (value->state != VALUE_SET)
        return (Str){0};
    if (type->kind == TYPE_ENTITY)
        return unseen_entity(edit, value);
    if (type->kind == TYPE_ASSET)
        return value->text.size && absences_include(edit->found.library.absences, value->text) ? value->text : (Str){0};
    Str name = {0};
    for (size_t i = 0; type->kind >= TYPE_ARRAY && i < value->count && !name.size; i++)
        name = first_unseen(edit, type_of_part(type, i), &value->items[i]);
    return name;
}

Str unseen_reference_in(const SaveEdit *edit, const Difference *change, SourcePart source) {
    if (!source.value || !change->path.size || !change->after || change->type->kind < TYPE_ARRAY)
        return (Str){0};
    return first_unseen(edit, source.type, source.value);
}
