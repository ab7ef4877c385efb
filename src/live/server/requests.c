// What a client can send once it is welcome. docs/live.md has the protocol, but for the editor's and player's verbs:
//
//     draft NAME   The body is a file's text, to be shown in its place. Its errors come later, as "refused draft NAME".
//     pieces NAME  {"KEY": "TEXT"} replaces those entities in the draft or the file. The key "" is all but `entities`.
//     drop NAME    Takes the draft back, as hanging up does.
//     types        The answer is "types" and "done types". They come again when they change.
#include "base/text.h"
#include "live/server/hub.h"

#include <stdlib.h>

enum { MOST_WANTS = 1 << 16 };

typedef struct Request {
    Client *client;
    Arena *arena;
    Str argument; // It ends with a zero.
    Str body;
} Request;

// Each returns why it refuses, or null.

static const char *follow(const Request *request) {
    Client *client = request->client;
    if (!str_is(request->argument, "report") && !str_is(request->argument, "cycle"))
        return "a client can follow \"report\" or \"cycle\"";
    *(str_is(request->argument, "report") ? &client->follows_reports : &client->follows_cycles) = true;
    client->cycles_told = 0;
    return NULL;
}

static const char *have(const Request *request) {
    char *end = NULL;
    uint64_t checksum = strtoull(request->argument.data, &end, 16);
    if (end == request->argument.data || end[0] != ' ' || !end[1])
        return "it needs a checksum and a name";
    return feeds_hold(request->client, str_from(end + 1), checksum) ? NULL : "too many assets are followed";
}

static const char *forget(const Request *request) {
    feeds_forget(request->client, strtoull(request->argument.data, NULL, 16));
    return NULL;
}

static const char *fetch(const Request *request) {
    Str bytes = feeds_bytes(request->client->hub, request->arena, strtoull(request->argument.data, NULL, 16));
    if (bytes.size)
        pcl_put(&request->client->line, "file", request->argument.data, bytes.data, bytes.size);
    return bytes.size ? NULL : "no such asset is cooked";
}

static const char *add_question(Client *client, Question question) {
    if (client->questions.count >= MOST_WANTS)
        return "too many questions are open";
    VEC_PUSH(&client->arena, &client->questions, question);
    return NULL;
}

static const char *types(const Request *request) {
    request->client->follows_types = true;
    request->client->types_told = (Digest){0};
    return add_question(request->client, (Question){1, true});
}

// Without roots, what is cooked stays so, and no cycle is needed.
static const char *want(const Request *request) {
    Client *client = request->client;
    Hub *hub = client->hub;
    Str name = request->argument;
    if (!hub->is_building && !hub->news.has_roots && cooked_header(hub, hash_fnv(name)).kind)
        return add_question(client, (Question){0});
    if (str_map_get(&client->wanted_names, name) == NO_INDEX) {
        if (client->wanted.count >= MOST_WANTS)
            return "too many assets are wanted";
        VEC_PUSH(&client->arena, &client->wanted, str_copy(&client->arena, name));
        str_map_add(&client->arena, &client->wanted_names, *VEC_LAST(&client->wanted),
                    (uint32_t)client->wanted.count - 1);
    }
    client->has_new_wants = true;
    return add_question(client, (Question){UINT64_MAX, false});
}

static const char *draft(const Request *request) {
    return texts_put_draft(request->client, request->argument,
                           text_decode(request->arena, str_copy(request->arena, request->body)));
}

static const char *pieces(const Request *request) {
    Json all =
        json_parse(request->arena, request->argument, str_copy(request->arena, request->body), (JsonOptions){0}, NULL);
    Pieces list = {0};
    bool is_sound = json_kind(all) == JSON_OBJECT;
    JSON_EACH (piece, all) {
        is_sound &= json_kind(piece) == JSON_STRING;
        if (is_sound)
            VEC_PUSH(request->arena, &list, (Piece){json_key(piece), json_string(piece)});
    }
    return is_sound ? texts_put_pieces(request->client, request->argument, &list)
                    : "its body has to be a JSON object of strings";
}

static const char *drop(const Request *request) {
    Source *source = texts_find(request->client->hub, request->argument);
    if (source)
        texts_drop(request->client, source);
    return NULL;
}

static const char *set(const Request *request) {
    game_edits_set(request->client, request->argument, request->body, request->arena);
    return NULL;
}

static const char *save(const Request *request) {
    game_edits_save(request->client);
    return NULL;
}

void client_answer(Client *client, const pcl_message *message, Arena *scratch) {
    static const struct {
        const char *verb;
        const char *(*answer)(const Request *request);
    } verbs[] = {{"follow", follow}, {"have", have}, {"forget", forget}, {"fetch", fetch},
                 {"types", types},   {"want", want}, {"draft", draft},   {"pieces", pieces},
                 {"drop", drop},     {"set", set},   {"save", save}};
    Request request = {client, scratch, str_from(message->argument), {message->body, message->size}};
    const char *refusal = "this watcher does not know that verb";
    for (size_t i = 0; i < COUNT_OF(verbs); i++)
        if (pcl_is(message, verbs[i].verb))
            refusal = verbs[i].answer(&request);
    if (refusal)
        client_refuse_text(client, message->verb, request.argument, refusal);
}
