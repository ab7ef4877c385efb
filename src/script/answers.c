// What Python may ask about the project, and about the manifest that it is making.
#include "base/path.h"
#include "prefab/components.h"
#include "script/conversation.h"

Json exchange_next(Exchange *exchange) {
    return exchange->arguments = json_next(exchange->arguments);
}

SceneView *exchange_scene(Exchange *exchange) {
    Views *views = exchange->conversation->views;
    return views->open(views, json_string(exchange_next(exchange)), (Place){0}, exchange->diags);
}

static Reader *reader_of(const Exchange *exchange) {
    return exchange->conversation->views->reader;
}

// Answers whether the file is there, and with its bytes if they are wanted.
static void answer_read(Exchange *exchange) {
    Reader *reader = reader_of(exchange);
    StrVec spellings = conversation_spellings(exchange->conversation, exchange_next(exchange));
    Str path = spellings.items[0];
    Found found = reader->read_file(reader, path);
    for (size_t i = 1; i < spellings.count; i++)
        reader->note_path(reader, spellings.items[i], PATH_CONTENT);
    if (found.outcome == OUTCOME_FOUND && !diag_lfs_pointer(exchange->diags, path, found.bytes) &&
        json_bool(exchange_next(exchange)))
        buffer_add(&exchange->payload, found.bytes);
    json_write_bool(&exchange->writer, found.outcome == OUTCOME_FOUND);
}

static void answer_look(Exchange *exchange) {
    Json path = exchange_next(exchange);
    conversation_note_path(exchange->conversation, path, json_bool(exchange_next(exchange)) ? PATH_LISTING : PATH_KIND);
    json_write_null(&exchange->writer);
}

static void answer_subject(Exchange *exchange) {
    json_write_string(&exchange->writer, exchange->conversation->subject);
}

static void answer_assets(Exchange *exchange) {
    StrVec names = reader_of(exchange)->list_assets(
        reader_of(exchange), path_normalize(exchange->arena, json_string(exchange_next(exchange))));
    json_write_strings(&exchange->writer, &names);
}

static void answer_types(Exchange *exchange) {
    Reader *reader = reader_of(exchange);
    Str pattern = json_string(exchange_next(exchange));
    const Type *type;
    json_begin_array(&exchange->writer);
    for (size_t i = 0; (type = reader->list_type(reader, i)); i++)
        if (type_matches(exchange->arena, type, pattern))
            json_write_string(&exchange->writer, type->name);
    json_end_array(&exchange->writer);
}

static const Type *exchange_type(Exchange *exchange, bool may_be_asset) {
    Json name = exchange_next(exchange);
    const Type *type = may_be_asset ? reader_of(exchange)->find_type(reader_of(exchange), json_string(name)) : NULL;
    return type ? type
                : components_type(&(ValueReader){.arena = exchange->arena, .diags = exchange->diags},
                                  reader_of(exchange), name, json_string(name), (Str){0});
}

// Its present name, and its defaults.
static void answer_type(Exchange *exchange) {
    const Type *type = exchange_type(exchange, json_bool(exchange_next(exchange)));
    if (!type)
        return;
    json_begin_array(&exchange->writer);
    json_write_string(&exchange->writer, type->name);
    value_write(&exchange->writer, type, &type->initial, NULL);
    json_end_array(&exchange->writer);
}

// The next two arguments are a scene and a manifest. Null after an error.
static Generation *exchange_generation(Exchange *exchange) {
    SceneView *view = exchange_scene(exchange);
    Json manifest = exchange_next(exchange);
    Generation *generation =
        view ? generation_make(view, &(ManifestLayer){manifest, LAYER_SCRIPT, exchange->diags}) : NULL;
    return exchange->diags->error_count ? NULL : generation;
}

// The same for a manifest with nothing but mesh groups, at a cost that does not grow with the scene.
static Generation *exchange_groups(Exchange *exchange) {
    Conversation *conversation = exchange->conversation;
    SceneView *view = exchange_scene(exchange);
    ManifestLayer layer = {exchange_next(exchange), LAYER_SCRIPT, exchange->diags};
    if (!view)
        return NULL;
    if (!conversation->unscripted || conversation->unscripted->view != view)
        conversation->unscripted = generation_make(view, NULL);
    Generation *generation = arena_copy(exchange->arena, conversation->unscripted, 1, sizeof *generation);
    if (json_count(json_get(layer.json, "meshes")))
        generation->meshes = mesh_plan_with(view, &generation->meshes, &layer);
    return generation;
}

static void answer_manifest(Exchange *exchange) {
    Generation *generation = exchange_generation(exchange);
    if (generation)
        generation_describe(&exchange->writer, generation);
}

static void answer_prefabs(Exchange *exchange) {
    Generation *generation = exchange_generation(exchange);
    json_begin_object(&exchange->writer);
    for (size_t i = 0; generation && i < generation->prefabs.count; i++)
        blueprint_describe(json_write_key(&exchange->writer, generation->prefabs.items[i].name), generation,
                           &generation->prefabs.items[i]);
    json_end_object(&exchange->writer);
}

// The prefab is the next argument, and is no part of the manifest.
static Blueprint exchange_prefab(Exchange *exchange, Generation *generation, const ManifestLayer *layer) {
    Json prefab = exchange_next(exchange);
    return generation ? blueprint_as_written(generation->view, &(Group){{0}, prefab, layer}) : (Blueprint){0};
}

static void answer_prefab_file(Exchange *exchange) {
    ManifestLayer layer = {.source = LAYER_SCRIPT, .diags = exchange->diags};
    Generation *generation = exchange_groups(exchange);
    Blueprint blueprint = exchange_prefab(exchange, generation, &layer);
    Buffer *text = &exchange->payload;
    if (generation && !exchange->diags->error_count)
        flatten_prefab(&(JsonWriter){.out = text, .spread_depth = 2}, generation, &blueprint, FLATTEN_TO_FILE);
    json_write_null(&exchange->writer);
}

// Of the prefab's first entity, or of its root if it has none.
static void answer_component(Exchange *exchange) {
    ManifestLayer layer = {.source = LAYER_SCRIPT, .diags = exchange->diags};
    Generation *generation = exchange_groups(exchange);
    Blueprint blueprint = exchange_prefab(exchange, generation, &layer);
    const Type *type = exchange_type(exchange, false);
    blueprint.is_excerpt = true;
    if (generation && !exchange->diags->error_count)
        flatten_component(&exchange->writer, generation, &blueprint, blueprint.placements.items, type);
}

static const struct {
    const char *verb;
    void (*answer)(Exchange *exchange);
} ANSWERS[] = {{"read", answer_read},
               {"look", answer_look},
               {"assets", answer_assets},
               {"types", answer_types},
               {"type", answer_type},
               {"scene", answer_scene},
               {"column", answer_column},
               {"find", answer_find},
               {"select", answer_select},
               {"geometry", answer_geometry},
               {"manifest", answer_manifest},
               {"prefabs", answer_prefabs},
               {"prefab file", answer_prefab_file},
               {"component", answer_component},
               {"subject", answer_subject},
               {"o3de scene", answer_o3de_scene},
               {"o3de setting", answer_o3de_setting},
               {"o3de manifest", answer_o3de_manifest},
               {"o3de graph", answer_o3de_graph},
               {"o3de type", answer_o3de_type},
               {"o3de types", answer_o3de_types}};

bool conversation_answer(Conversation *conversation) {
    Arena scratch = {0};
    Buffer text = {.arena = &scratch};
    Diags *own = conversation->views->diags;
    size_t reports = own->list.count;
    size_t errors = own->error_count;
    Exchange exchange = {
        conversation,   &scratch,           json_first(conversation->message), diags_create(conversation->views->arena),
        {.out = &text}, {.arena = &scratch}};
    Str verb = json_string(exchange.arguments);
    json_begin_array(&exchange.writer);
    json_write_text(&exchange.writer, "answer");
    for (size_t i = 0; i < COUNT_OF(ANSWERS); i++)
        if (str_is(verb, ANSWERS[i].verb))
            ANSWERS[i].answer(&exchange);
    if (exchange.diags->error_count || own->error_count > errors) {
        text.size = exchange.payload.size = 0;
        exchange.writer = (JsonWriter){.out = &text};
        json_begin_array(&exchange.writer);
        json_write_text(&exchange.writer, "problems");
        conversation_write_problems(conversation, &exchange.writer, own->error_count > errors ? own : exchange.diags,
                                    own->error_count > errors ? reports : 0);
    }
    json_end_array(&exchange.writer);
    bool is_sent = conversation_send(conversation, buffer_text(&text), buffer_text(&exchange.payload));
    arena_free(&scratch);
    return is_sent;
}
