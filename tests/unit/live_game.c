// A connected game with no generated header. It runs a frame for each JSON array that it reads, and answers in a line.
// Usage: live_game PROJECT PLATFORM, which reads the cooked folder; or live_game - ADDRESS TOKEN, which has none.
#include <precast/live.h>
#include <precast/world.h>

#include "base/hash.h"
#include "lines.h"
#include "json/writer.h"

#include <stdio.h>
#include <stdlib.h>

enum { PATIENCE = 60000 };

typedef struct Game {
    pc_live *live;
    const pc_live_types *types;
    pc_context *context;
    pc_world *world;
    pc_instance instance;
    Arena *arena;
} Game;

static const char *word(const Game *game, Json command, int index) {
    Json item = json_first(command);
    while (index-- > 0)
        item = json_next(item);
    return str_copy(game->arena, json_kind(item) == JSON_STRING ? json_string(item) : json_source(item)).data;
}

static uint32_t type_called(const Game *game, const char *name) {
    uint32_t index = 0;
    while (strcmp(game->types->types[index].name, name) != 0)
        index++;
    return index;
}

static void write_member(JsonWriter *out, const pc_member *member, const char *holder) {
    const char *place = holder + member->offset;
    const pc_string *pair = (const void *)place;
    if (member->kind == PC_MEMBER_STRUCT) {
        json_begin_object(out);
        for (uint32_t i = 0; i < member->part_count; i++)
            write_member(json_member(out, member->parts[i].name), &member->parts[i], place);
        json_end_object(out);
    } else if (member->kind == PC_MEMBER_ARRAY || member->kind == PC_MEMBER_LIST) {
        bool is_list = member->kind == PC_MEMBER_LIST;
        json_begin_array(out);
        for (size_t i = 0; i < (is_list ? pair->count : member->size / member->parts->size); i++)
            write_member(out, member->parts, (is_list ? pair->data : place) + i * member->parts->size);
        json_end_array(out);
    } else if (member->kind == PC_MEMBER_STRING) {
        json_write_string(out, (Str){pair->data, pair->count});
    } else {
        json_write_double(out, pc_member_number(member, holder, 0, -1));
    }
}

static void write_entities(const Game *game, JsonWriter *out) {
    uint32_t count = 0;
    const pc_entity *entities = pc_instance_entities(game->context, game->instance, &count);
    json_begin_object(out);
    for (uint32_t row = 0; entities && row < count; row++) {
        char address[256];
        pc_prefab_address(pc_instance_prefab(game->context, game->instance), row, address, sizeof address);
        json_begin_object(json_member(out, address));
        for (uint32_t type = 0; type < game->types->type_count; type++) {
            const char *value = pc_world_get(game->world, entities[row], type);
            if (value)
                write_member(json_member(out, game->types->types[type].name), &game->types->structs[type], value);
        }
        json_end_object(out);
    }
    json_end_object(out);
}

static bool spawn(Game *game, const char *name) {
    pc_spawn_desc desc = {pc_asset_from_name(name), .host = pc_world_host(game->world), .replaces = game->instance};
    if (pc_acquire(game->context, desc.prefab) != PC_OK)
        return false;
    bool is_spawned = pc_spawn(game->context, &desc, &game->instance) == PC_OK;
    pc_release(game->context, desc.prefab);
    return is_spawned;
}

// What play does to a component's first float.
static bool poke(const Game *game, const char *address, const char *type, const char *number) {
    float *value =
        pc_world_get(game->world, pc_instance_find(game->context, game->instance, address), type_called(game, type));
    *value = strtof(number, NULL);
    return true;
}

static bool obey(Game *game, Json command, JsonWriter *out) {
    Str verb = str_from(word(game, command, 0));
    const char *name = word(game, command, 1);
    if (str_is(verb, "spawn"))
        return spawn(game, name);
    if (str_is(verb, "acquire"))
        return pc_acquire(game->context, pc_asset_from_name(name)) == PC_OK;
    if (str_is(verb, "want"))
        return pc_live_want(game->live, name) && pc_live_wait(game->live, PATIENCE);
    if (str_is(verb, "poke"))
        return poke(game, name, word(game, command, 2), word(game, command, 3));
    if (str_is(verb, "set"))
        return pc_live_set(game->live, name, hash_fnv(str_from(word(game, command, 2))), word(game, command, 3),
                           word(game, command, 4));
    if (str_is(verb, "save"))
        return pc_live_save(game->live);
    if (str_is(verb, "data")) {
        uint32_t type = type_called(game, word(game, command, 2));
        write_member(json_member(out, "data"), &game->types->structs[type],
                     pc_get_data(game->context, pc_asset_from_name(name), type));
    }
    return true;
}

static void run_frame(Game *game, JsonWriter *out) {
    pc_live_state state = pc_live_poll(game->live, game->context);
    pc_events events = pc_poll(game->context, 0);
    json_write_bool(json_member(out, "connected"), state.is_connected);
    json_write_bool(json_member(out, "busy"), state.is_busy);
    json_write_bool(json_member(out, "can_sleep"), pc_live_handle(game->live) >= 0);
    json_write_bool(json_member(out, "has_other_types"), pc_live_get_types(game->live) != game->types);
    json_write_uint(json_member(out, "errors"), state.error_count);
    json_write_text(json_member(out, "report"), state.report);
    json_write_text(json_member(out, "trouble"), state.trouble);
    json_write_vector(json_member(out, "space"), game->types->space, COUNT_OF(game->types->space));
    json_begin_array(json_member(out, "events"));
    for (const pc_event *event = events.items; event && event < events.items + events.count; event++)
        json_write_text(out,
                        event->kind == PC_EVENT_CHANGED ? pc_asset_name(game->context, event->asset) : event->message);
    json_end_array(out);
    write_entities(game, json_member(out, "entities"));
}

static void serve(Game *game) {
    for (Str line; (line = read_line(game->arena)).size; arena_reset(game->arena)) {
        JsonWriter out = {.out = &(Buffer){.arena = game->arena}};
        json_begin_object(&out);
        bool is_done = obey(game, json_parse(game->arena, STR("command"), line, (JsonOptions){0}, NULL), &out);
        json_write_bool(json_member(&out, "ok"), is_done);
        json_write_text(json_member(&out, "failure"), is_done ? "" : pc_error_message(game->context));
        run_frame(game, &out);
        json_end_object(&out);
        printf("%s\n", buffer_text(out.out).data);
        fflush(stdout);
    }
}

int main(int count, char **arguments) {
    bool is_remote = count > 3;
    pc_live_desc near = {arguments[1], .platform = arguments[2]};
    Game game = {pc_live_create(is_remote ? &(pc_live_desc){.address = arguments[2], arguments[3]} : &near),
                 .arena = &(Arena){0}};
    pc_live_get_types(game.live);
    if (!pc_live_wait(game.live, PATIENCE) || !(game.types = pc_live_get_types(game.live)))
        return 1;
    game.context = pc_context_create(&(pc_context_desc){game.types->types, game.types->type_count,
                                                        .files = is_remote ? pc_live_files(game.live) : (pc_files){0}});
    game.world = pc_world_create(game.context);
    pc_mount(game.context,
             is_remote ? "live" : str_format(game.arena, "%s/cooked/v1/%s", near.project, near.platform).data);
    serve(&game);
    pc_context_destroy(game.context);
    pc_world_destroy(game.world);
    pc_live_destroy(game.live);
    arena_free(game.arena);
    return 0;
}
