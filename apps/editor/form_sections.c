#include "editor/form.h"

#include "prefab/components.h"

Value value_clone(Arena *arena, const Type *type, const Value *value) {
    Value clone = *value;
    if (type->kind < TYPE_ARRAY)
        return clone;
    clone.items = ARENA_RAW(arena, Value, value->count);
    for (size_t i = 0; i < value->count; i++)
        clone.items[i] = value_clone(arena, type_of_part(type, i), &value->items[i]);
    return clone;
}

static bool have_same_parts(const Type *type, const Value *a, const Value *b) {
    for (size_t i = 0; type->key && a->count == b->count && i < a->count; i++) {
        if (value_key_hash(type, &a->items[i]) != value_key_hash(type, &b->items[i]))
            return false;
    }
    return a->count == b->count;
}

static bool leaves_differ(const Type *type, const Value *a, const Value *b) {
    switch (type->kind) {
    case TYPE_FLOAT: return type->size == sizeof(float) ? (float)a->real != (float)b->real : a->real != b->real;
    case TYPE_CHARS:
    case TYPE_STRING:
    case TYPE_ASSET: return !str_equal(a->text, b->text);
    case TYPE_ENTITY: return a->entity.number != b->entity.number;
    case TYPE_ANY: return !str_equal(json_source(a->any), json_source(b->any));
    default: return a->bits != b->bits;
    }
}

static void mix_in(Arena *arena, Mix *mix, const Type *type, const Value *first, const Value *other) {
    mix->bits |= type->kind == TYPE_FLAGS ? first->bits ^ other->bits : 0;
    if (mix->differs && !mix->parts)
        return;
    if (type->kind < TYPE_ARRAY) {
        mix->differs = leaves_differ(type, first, other);
    } else if (!have_same_parts(type, first, other)) {
        *mix = (Mix){.differs = true, .bits = UINT64_MAX};
    } else {
        mix->parts = mix->parts ? mix->parts : ARENA_ARRAY(arena, Mix, first->count);
        for (size_t i = 0; i < first->count; i++) {
            mix_in(arena, &mix->parts[i], type_of_part(type, i), &first->items[i], &other->items[i]);
            mix->differs |= mix->parts[i].differs;
        }
    }
}

static void add_section(Inspector *inspector, const Component *component) {
    Section section = {component->type, .value = value_clone(&inspector->arena, component->type, &component->value)};
    VEC_PUSH(&inspector->arena, &inspector->sections, section);
}

static void compare_with(App *app, uint32_t entity, EntityFacts first, Arena *scratch) {
    Inspector *inspector = app->inspector;
    EntityFacts facts = prefab_entity_facts(app_prefab(app), entity);
    inspector->names_differ |= !str_equal(facts.name, first.name);
    inspector->actives_differ |= facts.active != first.active;
    inspector->layers_differ |= !str_equal(facts.layer, first.layer);
    inspector->tags_differ |= !str_equal(json_compact(scratch, facts.tags), json_compact(scratch, first.tags));
    Components components = editor_components(app->editor, entity, scratch);
    size_t kept = 0;
    for (size_t i = 0; i < inspector->sections.count; i++) {
        Section *section = &inspector->sections.items[i];
        const Component *other = components_find(&components, section->type);
        if (other) {
            mix_in(&inspector->arena, &section->mix, section->type, &section->value, &other->value);
            inspector->sections.items[kept++] = *section;
        }
    }
    inspector->has_partial_components |= kept < MAX(inspector->sections.count, components.count);
    inspector->sections.count = kept;
}

static void read_selection(App *app) {
    Inspector *inspector = app->inspector;
    Editor *editor = app->editor;
    const Prefab *prefab = app_prefab(app);
    inspector->entity = editor_number(editor, app_active(app));
    inspector->marks = editor_marks(editor, inspector->entity);
    inspector->has_base = inspector->marks.source != NULL;
    Components components = editor_components(editor, inspector->entity, &inspector->arena);
    // Every entity has a place, even if no file gives it one.
    const Component *place = components_find(&components, prefab->transform_type);
    if (prefab->transform_type)
        add_section(inspector, place ? place : &(Component){prefab->transform_type, prefab->transform_type->initial});
    for (size_t i = 0; i < components.count; i++) {
        if (&components.items[i] != place)
            add_section(inspector, &components.items[i]);
    }
    Arena scratch = {0};
    EntityFacts facts = prefab_entity_facts(prefab, inspector->entity);
    for (size_t i = 0; i + 1 < editor->selection.ids.count; i++) {
        compare_with(app, editor_number(editor, editor->selection.ids.items[i]), facts, &scratch);
        arena_reset(&scratch);
    }
    arena_free(&scratch);
}

static void read_data(App *app) {
    Inspector *inspector = app->inspector;
    add_section(inspector, &app->editor->asset->data);
    const Found *document = &app->editor->asset->document;
    const Draft *draft = drafts_find(&app->editor->drafts, document->name);
    Str text = draft ? draft_text(draft, &inspector->arena) : document->bytes;
    Json root = json_parse(&inspector->arena, document->file, text, (JsonOptions){0}, NULL);
    inspector->base = json_string(json_get(root, "base"));
    inspector->has_base = inspector->base.size > 0;
}

void sections_update(App *app) {
    Inspector *inspector = app->inspector;
    const Editor *editor = app->editor;
    uint64_t versions[] = {editor->version, editor->stage_version, editor->selection.version};
    bool is_data = app->chosen_asset.text.size > 0;
    if (inspector->is_current && is_data == inspector->is_data &&
        memcmp(versions, inspector->versions, sizeof versions) == 0)
        return;
    arena_free(&inspector->arena);
    *inspector = (Inspector){.is_current = true,
                             .is_data = is_data,
                             .flipped = inspector->flipped,
                             .new_item = inspector->new_item,
                             .rotation = inspector->rotation,
                             .angles = inspector->angles};
    memcpy(inspector->versions, versions, sizeof versions);
    (is_data ? read_data : read_selection)(app);
}

Slot slot_part(const Slot *slot, size_t index) {
    const Field *field = slot->type->kind == TYPE_STRUCT ? &slot->type->fields.items[index] : slot->field;
    return (Slot){type_of_part(slot->type, index),
                  field,
                  &slot->value->items[index],
                  slot->mix->parts ? &slot->mix->parts[index] : slot->mix,
                  .whole = slot->whole,
                  .depth = slot->depth + 1};
}

// `other` says whether it is the data asset's.
static void set_value(App *app, const Chore *chore) {
    (chore->other ? editor_set_data : editor_set)(app->editor, chore->text, chore->json);
    app->inspector->is_current = false; // If it was refused, the copy is wrong.
}

void form_set(App *app, Str path, Str json) {
    app_later(app, (Chore){set_value, path, json, .other = app->inspector->is_data});
}

typedef struct ChangedPart {
    const Value *value;
    uint64_t bits; // If it is flags.
} ChangedPart;

// `other`, with the part that `changed` is of `edited`.
static Value with_part(Arena *arena, const Type *type, const Value *edited, ChangedPart changed, const Value *other) {
    bool is_changed = edited == changed.value;
    Value result = is_changed ? *edited : *other;
    if (is_changed && type->kind == TYPE_FLAGS)
        result.bits = (edited->bits & changed.bits) | (other->bits & ~changed.bits);
    if (is_changed || type->kind < TYPE_ARRAY || edited->count != other->count)
        return result;
    result.items = ARENA_RAW(arena, Value, other->count);
    for (size_t i = 0; i < other->count; i++)
        result.items[i] = with_part(arena, type_of_part(type, i), &edited->items[i], changed, &other->items[i]);
    return result;
}

Value form_value_of(App *app, uint64_t id, Str path) {
    const Type *type = types_find(app->editor->workspace->types, str_cut(&path, '.'));
    Components components = editor_components(app->editor, editor_number(app->editor, id), &app->frame);
    const Component *found = type ? components_find(&components, type) : NULL;
    const Value *value = found ? value_part(&app->frame, &type, &found->value, path) : NULL;
    return value ? *value : (Value){0};
}

static void assign_each(App *app, const Chore *chore) {
    editor_assign(app->editor, "Set a field", &chore->assignments, false);
    app->inspector->is_current = false;
}

// A file sets a whole list or all the flags, and each selected entity keeps its other items and bits.
static void commit_to_each(App *app, const Slot *whole, ChangedPart changed) {
    const Ids *ids = &app->editor->selection.ids;
    Assignments assignments = {0};
    for (size_t i = 0; i < ids->count; i++) {
        Value own = form_value_of(app, ids->items[i], whole->path);
        Value value = with_part(&app->frame, whole->type, whole->value, changed, &own);
        if (whole->type->kind == TYPE_FLAGS || own.count == whole->value->count)
            VEC_PUSH(&app->frame, &assignments,
                     (Assignment){ids->items[i], whole->path,
                                  editor_value_text(app->editor, whole->type, &value, &app->frame)});
    }
    app_later(app, (Chore){assign_each, .assignments = assignments});
}

void slot_commit_bits(App *app, const Slot *slot, uint64_t bits) {
    const Slot *whole = slot->whole ? slot->whole : slot;
    slot->value->state = VALUE_SET;
    if (whole->mix->differs && (slot->whole || bits != UINT64_MAX))
        commit_to_each(app, whole, (ChangedPart){slot->value, bits});
    else
        form_set(app, whole->path, editor_value_text(app->editor, whole->type, whole->value, &app->frame));
}

void slot_commit(App *app, const Slot *slot) {
    slot_commit_bits(app, slot, UINT64_MAX);
}
