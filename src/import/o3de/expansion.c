#include "import/o3de/expansion.h"

#include "base/path.h"
#include "base/text.h"
#include "import/formats.h"
#include "import/o3de/read.h"
#include "json/expect.h"

static Arena *arena_of(const Expansion *expansion) {
    return expansion->reading->translation->arena;
}

Str alias_path(Arena *arena, Str scope, Str alias) {
    return scope.size ? str_format(arena, "%.*s/%.*s", STR_ARG(scope), STR_ARG(alias)) : alias;
}

// The one of this file's own instances that the path leads into. One that a patch adds has a path for its alias.
static const Instance *own_instance(const Expansion *expansion, Str path, Str *rest) {
    for (size_t end = path.size; end > 0; end--) {
        uint32_t index = end == path.size || path.data[end] == '/'
                             ? str_map_get(&expansion->instance_paths, str_prefix(path, end))
                             : NO_INDEX;
        *rest = str_skip(path, end + 1);
        if (index != NO_INDEX)
            return &expansion->instances.items[index];
    }
    return NULL;
}

uint32_t expansion_find(const Expansion *expansion, Str path) {
    Str rest;
    uint32_t entity = str_map_get(&expansion->entity_paths, path);
    const Instance *instance = entity == NO_INDEX ? own_instance(expansion, path, &rest) : NULL;
    uint32_t inner = instance ? expansion_find(instance->source, rest) : NO_INDEX;
    return inner == NO_INDEX ? entity : instance->root + inner;
}

Instance expansion_instance(const Expansion *expansion, Str path) {
    Str rest;
    const Instance *outer = own_instance(expansion, path, &rest);
    Instance inner = outer ? expansion_instance(outer->source, rest) : (Instance){0};
    return inner.source ? (Instance){outer->root + inner.root, inner.source} : outer ? *outer : inner;
}

static Str key_for(Arena *arena, Str path) {
    Str key = str_replace(arena, str_replace(arena, path, '/', '+'), 0, '_');
    return key.size && !str_is(key, ".") ? key : STR("Entity");
}

Touch *expansion_touch(Expansion *expansion, uint32_t entity, Str scope, Str alias, Place place) {
    Arena *arena = arena_of(expansion);
    uint32_t count = (uint32_t)expansion->touches.count;
    uint32_t index = id_map_add(arena, &expansion->touch_indices, entity, count);
    if (index == count)
        VEC_PUSH(arena, &expansion->touches,
                 (Touch){entity, scope, {.json = expansion->slots.items[entity].json}, .place = place});
    // One inside an instance has no key, and the keys of the children that it may get start with its own.
    Str *key = &expansion->level->entities.items[entity].key;
    *key = key->size ? *key : key_for(arena, alias_path(arena, scope, alias));
    return &expansion->touches.items[index];
}

static uint32_t add_slot(Expansion *expansion, Str key, Str name, SlotKind kind) {
    uint32_t entity = level_add(expansion->level, key, name);
    if (entity != NO_INDEX)
        VEC_PUSH(arena_of(expansion), &expansion->slots,
                 (Slot){kind, .pose = TRS_IDENTITY, .parent = entity ? 0 : NO_INDEX, .stretch = VEC3(1, 1, 1)});
    return entity;
}

uint32_t expansion_add_entity(Expansion *expansion, Str scope, Str alias, Json json) {
    Arena *arena = arena_of(expansion);
    Str path = alias_path(arena, scope, alias);
    uint32_t entity =
        add_slot(expansion, key_for(arena, path), alias, expansion->slots.count ? SLOT_ENTITY : SLOT_CONTAINER);
    if (entity == NO_INDEX)
        return NO_INDEX;
    Str id = json_string(json_get(json, "Id"));
    str_map_add(arena, &expansion->entity_paths, path, entity);
    if (entity == 0 && id.size)
        str_map_add(arena, &expansion->entity_paths, id, entity);
    expansion->slots.items[entity].json = json;
    expansion_touch(expansion, entity, scope, alias, json_key_place(json))->has_new_components = true;
    return entity;
}

static uint32_t place(Expansion *expansion, Str key, const Expansion *source) {
    uint32_t root = level_place(expansion->level, key, source->level);
    for (size_t i = 0; root != NO_INDEX && i < source->slots.count; i++) {
        Slot slot = source->slots.items[i];
        slot.parent = i ? root + slot.parent : 0;
        VEC_PUSH(arena_of(expansion), &expansion->slots, slot);
    }
    return root;
}

// ---- Sources

// A new one is empty.
static Expansion *known_or_new(Reading *reading, Str name, Str from, Str file, bool *is_new) {
    Arena *arena = reading->translation->arena;
    uint32_t index = str_map_add(arena, &reading->by_name, name, (uint32_t)reading->expansions.count);
    *is_new = index == reading->expansions.count;
    if (!*is_new)
        return reading->expansions.items[index];
    Expansion *made = ARENA_NEW(arena, Expansion);
    *made = (Expansion){reading, level_create(reading->translation, from, file), .from = from};
    made->level->name = name;
    if (reading->depth > 0)
        made->level->diags = diags_create(arena);
    VEC_PUSH(arena, &reading->expansions, made);
    return made;
}

static void finish(Expansion *expansion, size_t errors) {
    expansion->is_sound = expansion->level->diags->error_count == errors && level_finish(expansion->level);
    while (expansion->slots.count < expansion->level->entities.count)
        VEC_PUSH(arena_of(expansion), &expansion->slots, (Slot){.kind = SLOT_HELPER});
}

static void expand(Expansion *expansion, Json document) {
    Diags *diags = expansion->level->diags;
    size_t errors = diags->error_count;
    Json container =
        json_expect(document, JSON_OBJECT, diags) ? json_require(document, CONTAINER, JSON_OBJECT, diags) : (Json){0};
    if (!json_exists(container))
        return;
    expansion->is_open = true;
    expansion->reading->depth++;
    expansion_add_entity(expansion, (Str){0}, STR(CONTAINER), container);
    JSON_EACH (entity, json_optional(document, "Entities", JSON_OBJECT, diags))
        if (json_expect(entity, JSON_OBJECT, diags) && diags->error_count == errors)
            expansion_add_entity(expansion, (Str){0}, json_key(entity), entity);
    JSON_EACH (instance, json_optional(document, "Instances", JSON_OBJECT, diags))
        if (json_expect(instance, JSON_OBJECT, diags) && diags->error_count == errors)
            expansion_add_instance(expansion, (Str){0}, json_key(instance), instance);
    if (diags->error_count == errors)
        entities_translate(expansion);
    finish(expansion, errors);
    expansion->reading->depth--;
    expansion->is_open = false;
}

// A manifest or a script may leave nodes out of a scene's prefab. No scene waits for another's, so it assumes them all.
static bool list_generated(const Expansion *expansion, StrMap *keys) {
    Translation *translation = expansion->reading->translation;
    if (expansion->is_missing || !import_translates(translation->name))
        return false;
    Found found = translation->reader->read_document(translation->reader, expansion->from);
    Json root = json_parse(translation->arena, found.file, found.bytes,
                           (JsonOptions){.generated = true, .allow_duplicates = true}, NULL);
    JSON_EACH (entity, json_get(root, "entities"))
        str_map_add(translation->arena, keys, json_key(entity), 0);
    return true;
}

// As O3DE's default prefab has a scene: each node is an entity, with its name for an alias. Without a scene it has only
// a container, which is enough to place a placeholder.
static void lay_out_scene(Expansion *expansion, const Scene *scene, const SceneKeys *keys) {
    static const TranslateRules none;
    StrMap generated = {0};
    bool is_listed = list_generated(expansion, &generated);
    expansion->level->rules = &none;
    add_slot(expansion, (Str){0}, path_file_name(expansion->from), SLOT_CONTAINER);
    expansion->slots.items[0].is_generated = true;
    str_map_add(arena_of(expansion), &expansion->entity_paths, STR(CONTAINER), 0);
    for (size_t i = 0; scene && i < scene->nodes.count; i++) {
        const Node *node = &scene->nodes.items[i];
        Str name = scene_node_name(scene, node);
        uint32_t entity = add_slot(expansion, keys->nodes.items[i], name, SLOT_ENTITY);
        if (entity == NO_INDEX)
            return;
        Slot *slot = &expansion->slots.items[entity];
        slot->is_generated = true;
        slot->pose = expansion->level->entities.items[entity].local = trs_canonical(node->local);
        slot->parent = expansion->level->entities.items[entity].parent = node->parent + 1;
        if (!is_listed || str_map_get(&generated, keys->nodes.items[i]) != NO_INDEX)
            str_map_add(arena_of(expansion), &expansion->entity_paths, str_replace(arena_of(expansion), name, '.', '_'),
                        entity);
    }
    finish(expansion, 0);
}

static const Expansion *of_scene(Reading *reading, Str name, bool is_missing) {
    bool is_new;
    Expansion *made = known_or_new(reading, name, name, name, &is_new);
    const Scene *scene = NULL;
    const SceneKeys *keys = NULL;
    if (!is_new)
        return made;
    made->is_missing = is_missing;
    if (is_missing || reading->translation->open_scene(reading->translation, name, &scene, &keys))
        lay_out_scene(made, scene, keys);
    return made;
}

static Json parse(Arena *arena, Str file, Str bytes, Diags *diags) {
    return json_parse(arena, file, bytes, (JsonOptions){.allow_duplicates = true}, diags);
}

static const Expansion *of_file(Reading *reading, Str name) {
    Reader *reader = reading->translation->reader;
    Str file = reader->find_owner(reader, name).file;
    bool is_new;
    Expansion *made = known_or_new(reading, name, name, file, &is_new);
    if (!is_new)
        return made;
    Found found = reader->read_file(reader, file);
    if (found_file_or_report(&found, file, place_of_file(file), made->level->diags))
        expand(made, parse(reading->translation->arena, file, found.bytes, made->level->diags));
    return made;
}

static const Expansion *of_source(Expansion *outer, Str path) {
    Reading *reading = outer->reading;
    Str name = sources_find(&reading->sources, outer->from, path);
    if (name.size || !str_ends_with_folded(path, ".procprefab"))
        return name.size ? of_file(reading, name) : of_scene(reading, path, true);
    Procedural prefab = sources_procedural(&reading->sources, outer->from, path);
    if (!json_exists(prefab.document))
        return of_scene(reading, prefab.scene, prefab.is_missing);
    bool is_new;
    name = scene_part_name(arena_of(outer), prefab.scene, "prefab", prefab.name);
    Expansion *made = known_or_new(reading, name, prefab.scene, prefab.scene, &is_new);
    if (is_new)
        expand(made, prefab.document);
    return made;
}

// No other job would report a loop, a limit, or a file that is not O3DE's, so the first error goes outwards.
static void report_unsound(Expansion *outer, const Expansion *source, Json written) {
    Diags *diags = outer->level->diags;
    const Diagnostics *inner = &source->level->diags->list;
    if (source->is_open) {
        diag_report(diags, DIAG_NESTING_CYCLE, json_place(written), "a prefab contains itself: %.*s, through %.*s",
                    STR_ARG(source->level->name), STR_ARG(outer->level->name));
        diag_note(diags, "fix: take one of the instances out");
        return;
    }
    size_t first = 0;
    while (first < inner->count && inner->items[first].severity != SEVERITY_ERROR)
        first++;
    if (first < inner->count)
        diag_add_copy(diags, &inner->items[first]);
    else
        diag_report(diags, DIAG_DEPENDENCY_FAILED, json_place(written), "%.*s has errors",
                    STR_ARG(source->level->name));
}

uint32_t expansion_add_instance(Expansion *expansion, Str scope, Str alias, Json json) {
    Arena *arena = arena_of(expansion);
    Diags *diags = expansion->level->diags;
    Json written = json_require(json, "Source", JSON_STRING, diags);
    Str file = path_normalize(arena, json_string(written));
    if (json_exists(written) && !file.size)
        diag_report(diags, DIAG_WRONG_TYPE, json_place(written), "\"Source\" is empty; give it a prefab's path");
    else if (expansion->reading->depth > PREFAB_MAX_NESTING)
        diag_report(diags, DIAG_LIMIT, json_place(written), "this goes past the limit of 1,000 levels of nesting");
    if (!file.size || expansion->reading->depth > PREFAB_MAX_NESTING)
        return NO_INDEX;
    const Expansion *source = of_source(expansion, file);
    if (!source->is_sound) {
        report_unsound(expansion, source, written);
        return NO_INDEX;
    }
    Str path = alias_path(arena, scope, alias);
    // Its patches find it by this path.
    if (!path.size || str_map_get(&expansion->instance_paths, path) != NO_INDEX)
        path = str_format(arena, "%.*s~~%zu", STR_ARG(path), expansion->instances.count + 1);
    uint32_t root = place(expansion, key_for(arena, path), source);
    if (root == NO_INDEX)
        return NO_INDEX;
    str_map_add(arena, &expansion->instance_paths, path, (uint32_t)expansion->instances.count);
    VEC_PUSH(arena, &expansion->instances, (Instance){root, source});
    expansion_touch(expansion, root, path, STR(CONTAINER), json_key_place(json))->is_patched = true;
    patches_apply(expansion, path, json_get(json, "Patches"));
    return root;
}

uint32_t expansion_add_helper(Expansion *expansion, uint32_t owner, Str key, Str name, Str scene) {
    Level *level = expansion->level;
    uint32_t first = (uint32_t)level->entities.count;
    const Expansion *source = scene.size ? of_scene(expansion->reading, scene, false) : NULL;
    if (source && !source->is_sound) {
        diag_report(level->diags, DIAG_DEPENDENCY_FAILED, place_of_file(level->file), "%.*s has errors",
                    STR_ARG(scene));
        return NO_INDEX;
    }
    uint32_t helper = source ? place(expansion, key, source) : add_slot(expansion, key, name, SLOT_HELPER);
    if (helper == NO_INDEX)
        return NO_INDEX;
    for (size_t i = first; i < expansion->slots.count; i++)
        expansion->slots.items[i].kind = SLOT_HELPER;
    level->entities.items[helper].parent = owner;
    return helper;
}

const Level *expansion_of_document(Reading *reading, Str name, Str file, Json document) {
    bool is_new;
    Expansion *made = known_or_new(reading, name, reading->translation->name, file, &is_new);
    if (is_new)
        expand(made, document);
    return made->is_sound ? made->level : NULL;
}

bool o3de_prefab_recognises(Str bytes) {
    Arena scratch = {0};
    Str start = str_trim(text_decode(&scratch, str_prefix(bytes, 4096)));
    bool is_json = str_starts_with(start, "{") || str_starts_with(start, "/");
    arena_free(&scratch);
    return is_json;
}

Str o3de_prefab_translate(Translation *translation) {
    Reading reading = {translation, .sources = {.translation = translation}};
    Json document = parse(translation->arena, translation->file, translation->bytes, translation->diags);
    const Level *level = expansion_of_document(&reading, translation->name, translation->file, document);
    return level ? level_write(level) : (Str){0};
}
