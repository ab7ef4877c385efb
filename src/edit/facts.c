#include "edit/session.h"
#include "prefab/components.h"

Components editor_components(Editor *editor, uint32_t entity, Arena *arena) {
    Prefab prefab = prefab_borrow(&editor->stage->prefab, arena);
    return prefab_entity_components(&prefab, entity, arena);
}

Str editor_address(const Editor *editor, uint32_t entity, Arena *arena) {
    const Prefab *prefab = &editor->stage->prefab;
    return prefab_address_below(arena, prefab, 0, prefab->document, entity);
}

typedef struct Namer {
    ValueNames names;
    const Editor *editor;
    Arena *arena;
} Namer;

static Str name_reference(const ValueNames *names, uint32_t number) {
    const Namer *namer = (const Namer *)names;
    return editor_address(namer->editor, number - 1, namer->arena);
}

Str editor_value_text(const Editor *editor, const Type *type, const Value *value, Arena *arena) {
    Namer namer = {{name_reference}, editor, arena};
    return value_json(arena, type, value, &namer.names);
}

const Layer *editor_own_layer(const Editor *editor, uint32_t entity) {
    const Prefab *prefab = &editor->stage->prefab;
    const Applied *last = &prefab->applied.items[prefab->entities[entity].last_applied];
    return last->depth == 0 ? last->layer : NULL;
}

const JsonNode *const *layer_fact(const Layer *layer, Str path) {
    const JsonNode *const *nodes[] = {&layer->name, &layer->active, &layer->tags, &layer->layer,
                                      &layer->parent_address};
    size_t index = str_choice(path, (const char *const[]){"name", "active", "tags", "layer", "parent", NULL});
    return index == NOT_FOUND ? NULL : nodes[index];
}

static bool overrides_anything(const Prefab *prefab, const Layer *layer) {
    bool is_so = layer->active || layer->tags || layer->layer;
    for (size_t i = 0; i < layer->components.count; i++)
        is_so |= layer->is_override || layer->components.items[i].type != prefab->transform_type;
    return is_so || (layer->is_override && (layer->name || layer->parent_address));
}

EntityMarks editor_marks(const Editor *editor, uint32_t entity) {
    const Prefab *prefab = &editor->stage->prefab;
    const Member *holder = document_holder_of(prefab->document, entity);
    const Layer *own = editor_own_layer(editor, entity);
    const Layer *first = prefab->applied.items[prefab->entities[entity].first_applied].layer;
    return (EntityMarks){prefab->entities[entity].member->nested, holder->nested, holder->number == entity,
                         first->document->generated, holder->nested && own && overrides_anything(prefab, own)};
}

bool editor_file_sets(const Editor *editor, uint32_t entity, Str path, Arena *arena) {
    const Layer *layer = editor_own_layer(editor, entity);
    if (!layer || layer_fact(layer, path))
        return layer && *layer_fact(layer, path);
    const Type *type = types_find(editor->workspace->types, str_cut(&path, '.'));
    const Component *patch = components_find(&layer->components, type);
    return patch && value_part(arena, &type, &patch->value, path);
}

bool editor_data_file_sets(const Editor *editor, Str path, Arena *arena) {
    const Stage *asset = editor->asset;
    const Draft *draft = drafts_find(&editor->drafts, asset->document.name);
    const Type *type = asset->data.type;
    Json root =
        json_parse(arena, (Str){0}, draft ? draft_text(draft, arena) : asset->document.bytes, (JsonOptions){0}, NULL);
    ValueReader reader = {arena, .diags = diags_create(arena)};
    Value own = {0};
    if (json_exists(json_get(root, "values")))
        value_read(&reader, (ValueTarget){type, NULL, type->name, {0}}, json_get(root, "values"), &own);
    return value_part(arena, &type, &own, path) != NULL;
}

bool editor_explain(Editor *editor, uint64_t id, Str path, Explanation *explanation) {
    uint32_t entity = editor_settle_stage(editor) ? editor_expect_entity(editor, id) : NO_INDEX;
    if (entity == NO_INDEX)
        return false;
    Arena *arena = &editor->stage->arena;
    Prefab prefab = prefab_borrow(&editor->stage->prefab, arena);
    prefab.library.diags = editor->said;
    return prefab_explain(&prefab, prefab_entity_address(arena, &prefab, entity), path, explanation);
}

// Overrides follow their instance, and entities the root, so the last that covers the line is the innermost.
static const Layer *layer_at(const Document *document, uint32_t line) {
    Str text = document->json.document->text;
    size_t start = place_at_line(document->file, text, line, 1).offset;
    size_t end = start + MIN(str_find(str_skip(text, start), '\n'), text.size - start);
    const Layer *found = document->layers.items;
    for (const Layer *layer = found; layer < document->layers.items + document->layers.count; layer++) {
        const JsonNode *node = layer->json.node;
        if (node->key <= end && node->value + json_source(layer->json).size > start)
            found = layer;
    }
    return found;
}

uint64_t editor_entity_at(Editor *editor, Str file, uint32_t line) {
    if (!editor->stage || !editor_settle_stage(editor))
        return 0;
    const Prefab *prefab = &editor->stage->prefab;
    Arena arena = {0};
    uint32_t entity = NO_INDEX;
    for (size_t i = 0; i < prefab->library.documents.count && entity == NO_INDEX; i++) {
        const Document *document = prefab->library.documents.items[i];
        Occurrences occurrences =
            str_equal(document->file, file) ? prefab_find_occurrences(&arena, prefab, document) : (Occurrences){0};
        if (occurrences.count)
            entity =
                occurrences.items[0].offset + (line && !document->generated ? layer_at(document, line)->target : 0);
    }
    arena_free(&arena);
    while (entity != NO_INDEX && prefab->entities[entity].row == NO_INDEX)
        entity = prefab->entities[entity].parent;
    return entity == NO_INDEX ? 0 : prefab_entity_id(prefab, entity);
}
