// Reading a document's structure: its keys, what it nests, and how large it will be.
#include "prefab/document.h"

#include "prefab/placeholders.h"
#include "prefab/references.h"
#include "json/expect.h"

// Any of a node's paths addresses it.
static uint32_t find_member(const Document *document, Str key) {
    uint32_t index = str_map_get(&document->keys, key);
    if (index != NO_INDEX || !document->generated || !document->reader->find_path)
        return index;
    const KnownPath *known = document->reader->find_path(document->reader, document->scene, THING_NODE, key, false);
    return known ? str_map_get(&document->keys, known->key) : NO_INDEX;
}

Lookup document_find(const Document *document, Str address) {
    Lookup lookup = {NO_INDEX, 0, document, address};
    if (str_is(address, ".") || (document->root_key.size && str_equal(address, document->root_key)))
        return (Lookup){0, 0, document, address};
    // A generated prefab's keys are paths, and the longest that fits is taken.
    Str key = document->generated ? address : str_prefix(address, str_find(address, '/'));
    uint32_t index = find_member(document, key);
    while (index == NO_INDEX && str_find_last(key, '/') != NOT_FOUND) {
        key.size = str_find_last(key, '/');
        index = find_member(document, key);
    }
    const Member *member = index == NO_INDEX ? &document->root : &document->members.items[index];
    if (index != NO_INDEX && key.size == address.size)
        return (Lookup){member->number, 0, document, address};
    if (!member->nested) {
        lookup.searched = member->is_broken ? NULL : document;
        return lookup;
    }
    lookup = document_find(member->nested, index == NO_INDEX ? address : str_skip(address, key.size + 1));
    lookup.instance += member->number;
    if (lookup.number != NO_INDEX)
        lookup.number += member->number;
    else if (index == NO_INDEX && lookup.searched == member->nested)
        lookup.searched = document;
    return lookup;
}

static void report_loop(Library *library, const Document *met, Place place) {
    Buffer loop = {.arena = library->arena};
    bool inside = false;
    for (size_t i = 0; i < library->open.count; i++) {
        inside |= library->open.items[i] == met;
        if (inside)
            buffer_format(&loop, "%.*s -> ", STR_ARG(library->open.items[i]->name));
    }
    diag_report(library->diags, DIAG_NESTING_CYCLE, place, "a prefab contains itself: %s%.*s", buffer_text(&loop).data,
                STR_ARG(met->name));
    diag_note(library->diags,
              "fix: take one of these out, or point at it with a pc_asset field and spawn it in the game");
}

static bool fits_limits(Library *library, const Document *document, Place place) {
    const char *excess = document->entity_count > PREFAB_MAX_ENTITIES ? "2,000,000 entities"
                         : document->layer_count > PREFAB_MAX_LAYERS  ? "16,000,000 entities and overrides"
                         : document->byte_estimate > PREFAB_MAX_BYTES ? "2 GiB of components"
                         : document->nesting > PREFAB_MAX_NESTING     ? "1,000 levels of nesting"
                                                                      : NULL;
    if (excess) {
        diag_report(library->diags, DIAG_LIMIT, place, "%.*s expands past the limit of %s", STR_ARG(document->name),
                    excess);
        diag_note(library->diags, "fix: split it into prefabs that the game spawns separately");
    }
    return !excess;
}

static Document *load_new(Library *library, const Found *found);

static const Document *load_nested(Library *library, Str name, Place place) {
    Reader *reader = library->reader;
    Found found = reader->read_document(reader, name);
    if (!absences_excuse(library->absences, reader, library->diags, &found, name, place))
        return library_load(library, name, place);
    uint32_t index = str_map_add(library->arena, &library->by_name, name, (uint32_t)library->documents.count);
    if (index == library->documents.count) {
        placeholder_find(reader, STR(PLACEHOLDER_PREFAB), &found);
        found.name = name;
        load_new(library, &found)->is_placeholder = true;
    }
    return library->documents.items[index];
}

static void nest(Library *library, Document *document, Member *member) {
    Json prefab = json_get(json_exists(json_get(member->json, "prefab")) ? member->json : member->base, "prefab");
    Json scene = json_exists(member->base) ? json_get(member->json, "scene") : (Json){0};
    if (json_kind(scene) == JSON_STRING)
        mention_asset(library, scene, false, json_string(scene));
    if (!json_exists(prefab))
        return;
    Str name = asset_name_in_scene(library->arena, document->scene, json_string(prefab));
    const Document *nested =
        json_expect(prefab, JSON_STRING, library->diags) ? load_nested(library, name, json_place(prefab)) : NULL;
    if (json_kind(prefab) == JSON_STRING)
        mention_asset(library, prefab, false, json_string(prefab));
    member->nested = nested;
    member->is_broken = !nested;
    document->has_errors |= !nested || nested->has_errors;
    if (!nested)
        return;
    document->nesting = MAX(document->nesting, nested->nesting + 1);
    document->entity_count += nested->entity_count - 1;
    document->layer_count += nested->layer_count;
    document->byte_estimate += nested->byte_estimate;
}

static void check_key(Library *library, const Document *document, const Member *member) {
    Str key = member->key;
    if (!document->generated &&
        (key.size == 0 || str_is(key, ".") || str_find(key, '/') != NOT_FOUND || str_find(key, 0) != NOT_FOUND)) {
        diag_report(library->diags, DIAG_BAD_KEY, json_key_place(member->json),
                    "an entity's key cannot be empty or \".\", or have a \"/\"");
        diag_note(library->diags, "fix: place it with \"parent\", or change one inside an instance with \"overrides\"");
    } else if (document->root.nested && document_find(document->root.nested, key).number != NO_INDEX) {
        diag_report(library->diags, DIAG_DUPLICATE_ADDRESS, json_key_place(member->json),
                    "\"%.*s\" is an address in %.*s already", STR_ARG(key), STR_ARG(document->root.nested->name));
        diag_note(library->diags, "fix: give this entity another key, or change that one under \"overrides\"");
    }
}

static bool read_members(Library *library, Document *document) {
    Json entities = json_get(document->json, "entities");
    if (!json_expect(entities, JSON_OBJECT, library->diags))
        entities = (Json){0};
    JSON_EACH (entity, entities)
        if (json_kind(json_get(entity, "prefab")) == JSON_STRING)
            library->reader->expect_document(library->reader, json_string(json_get(entity, "prefab")));
    nest(library, document, &document->root);
    if (!fits_limits(library, document, json_place(json_get(document->json, "prefab"))))
        return false;
    Json base = json_first(json_get(document->root.base, "entities"));
    for (Json entity = json_first(entities); entity.node; entity = json_next(entity), base = json_next(base)) {
        Member member = {json_key(base.node ? base : entity), entity, base,
                         .number = (uint32_t)document->entity_count++};
        check_key(library, document, &member);
        nest(library, document, &member);
        str_map_add(library->arena, &document->keys, member.key, (uint32_t)document->members.count);
        VEC_PUSH(library->arena, &document->members, member);
        if (!fits_limits(library, document, json_key_place(entity)))
            return false;
    }
    return true;
}

// False if the manifest has changed since the scene was generated, and cannot be read now.
static bool take_refinement(Library *library, Document *document) {
    Json manifest = json_get(document->json, GENERATED_MANIFEST);
    Json refinement = json_get(document->json, GENERATED_SCRIPT);
    if (json_exists(manifest)) {
        Str path = json_string(json_get(manifest, "file"));
        Str name = json_string(json_get(manifest, "prefab"));
        Found file = library->reader->read_file(library->reader, path);
        if (!found_file_or_report(&file, path, place_of_file(path), library->diags))
            return false;
        Json root = json_parse(library->arena, path, file.bytes, (JsonOptions){0}, library->diags);
        refinement = name.size ? json_find(json_get(root, "prefabs"), name) : json_get(root, "prefab");
        if (json_kind(refinement) != JSON_OBJECT) {
            diag_report(library->diags, DIAG_FILE_UNREADABLE, place_of_file(path),
                        "this file changed during the build; build again");
            return false;
        }
    }
    if (json_exists(refinement)) {
        document->root.base = document->json;
        document->json = document->root.json = refinement;
    }
    return true;
}

static bool read_document(Library *library, Document *document, const Found *found) {
    size_t errors = library->diags->error_count;
    JsonOptions options = {.generated = found->generated, .allow_duplicates = found->generated};
    document->json = document->root.json =
        json_parse(library->arena, found->file, found->bytes, options, library->diags);
    document->entity_count = 1;
    document->root_key = found->generated ? json_string(json_get(document->json, GENERATED_ROOT)) : (Str){0};
    if (!json_expect_version(document->json, true, library->diags) ||
        (found->generated && !take_refinement(library, document)) || !read_members(library, document))
        return false;
    document_read_layers(library, document);
    document->layer_count += document->layers.count;
    document->has_errors |= library->diags->error_count > errors;
    return fits_limits(library, document, place_of_file(document->file));
}

static Document *load_new(Library *library, const Found *found) {
    Document *document = ARENA_NEW(library->arena, Document);
    *document = (Document){found->name,
                           found->file,
                           found->generated ? found->owner : (Str){0},
                           .reader = library->reader,
                           .generated = found->generated,
                           .is_translated = found->is_translated,
                           .is_open = true};
    VEC_PUSH(library->arena, &library->documents, document);
    VEC_PUSH(library->arena, &library->open, document);
    if (!read_document(library, document, found))
        document->entity_count = 0;
    library->open.count--;
    document->is_open = false;
    return document;
}

Found library_read(Library *library, Str name) {
    Found found = library->reader->read_document(library->reader, name);
    Overlay *overlay = library->rules.overlay;
    if (library->rules.draft && str_equal(library->rules.draft->name, found.name))
        return *library->rules.draft;
    bool is_unread = overlay && str_map_get(&library->by_name, found.name) == NO_INDEX;
    Str text = is_unread && !found.generated ? overlay->text_of(overlay, library->arena, found.name) : (Str){0};
    found.bytes = text.data ? text : found.bytes;
    return found;
}

const Document *library_load(Library *library, Str name, Place place) {
    Found found = library_read(library, name);
    if (!found_asset_or_report(library->reader, &found, name, place, library->diags) ||
        !asset_has_kind(library->diags, &found, STR("prefab"), place))
        return NULL;
    if (library->open.count > PREFAB_MAX_NESTING) {
        fits_limits(library, &(Document){library->open.items[0]->name, .nesting = NO_INDEX}, place);
        return NULL;
    }
    uint32_t index = str_map_add(library->arena, &library->by_name, found.name, (uint32_t)library->documents.count);
    const Document *document =
        index == library->documents.count ? load_new(library, &found) : library->documents.items[index];
    if (document->is_open)
        report_loop(library, document, place);
    return document->is_open || document->entity_count == 0 ? NULL : document;
}
