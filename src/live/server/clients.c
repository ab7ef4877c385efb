// A client's connection. What it is owed is kept as flags, and becomes bytes only when it has taken the earlier ones.
#include "live/server/hub.h"
#include "os/process.h"

#define HELLO_SECONDS 5.0

enum { LARGEST_BODY = 256 << 20, MESSAGES_A_TURN = 256, LONGEST_NAME = 4096 };

static void say_bye(pcl_line *line, const char *why) {
    line->fault = NULL;
    pcl_put(line, "bye", NULL, why, strlen(why));
    pcl_flush(line);
    line->fault = why;
}

// Strangers cannot keep a game out: the one that has been silent longest makes room.
static size_t make_room(Hub *hub) {
    size_t oldest = NOT_FOUND;
    for (size_t slot = 0; slot < MOST_CLIENTS; slot++) {
        const Client *client = hub->clients[slot];
        if (!client)
            return slot;
        if (client->deadline != 0 && (oldest == NOT_FOUND || client->deadline < hub->clients[oldest]->deadline))
            oldest = slot;
    }
    if (oldest != NOT_FOUND)
        client_remove(hub->clients[oldest]);
    return oldest;
}

// One in a turn, so that each is listened to before another can take its place.
void clients_accept(Hub *hub, intptr_t listener) {
    pcl_line line = {pcl_accept(listener), .largest_body = PCL_TOKEN_ROOM};
    size_t slot = line.socket == PCL_NO_SOCKET ? NOT_FOUND : make_room(hub);
    if (slot == NOT_FOUND) {
        say_bye(&line, "there are too many clients");
        pcl_hang_up(&line);
        return;
    }
    Arena first = {0};
    Client *client = hub->clients[slot] = ARENA_NEW(&first, Client);
    *client = (Client){line, hub, (ClientSet)1 << slot, first, .deadline = os_seconds() + HELLO_SECONDS};
}

void client_remove(Client *client) {
    Hub *hub = client->hub;
    for (size_t slot = 0; slot < MOST_CLIENTS; slot++)
        if (hub->clients[slot] == client)
            hub->clients[slot] = NULL;
    if (client->deadline == 0)
        feeds_forget_all(client);
    for (size_t i = 0; i < hub->sources.count; i++)
        texts_drop(client, hub->sources.items[i]);
    if (client->wanted.count)
        hub_post_wants(hub);
    editor_destroy(client->editor);
    drafts_free(&client->shelved);
    pcl_hang_up(&client->line);
    Arena last = client->arena;
    arena_free(&last);
}

static void greet(Client *client, const pcl_message *message) {
    pcl_line *line = &client->line;
    if (!pcl_is(message, "hello"))
        line->fault = "the first message has to be \"hello\"";
    else if (!mail_has_token(client->hub->mail, str_trim((Str){message->body, message->size})))
        line->fault = "the token is wrong; the right one is in .precast/PLATFORM/" PCL_TOKEN_FILE;
    else if (strcmp(message->argument, PCL_VERSION) != 0)
        line->fault = "it speaks version " PCL_VERSION " of the protocol, and the client another";
    if (line->fault)
        return;
    client->deadline = 0;
    line->largest_body = LARGEST_BODY;
    pcl_put(line, "welcome", PCL_VERSION, NULL, 0);
}

static void post_new_wants(Client *client) {
    uint64_t cycle = hub_post_wants(client->hub);
    for (size_t i = 0; i < client->questions.count; i++)
        client->questions.items[i].cycle = MIN(client->questions.items[i].cycle, cycle);
    while (client->wanted_since.count < client->wanted.count)
        VEC_PUSH(&client->arena, &client->wanted_since, cycle);
    client->has_new_wants = false;
}

bool client_awaits(const Client *client, Str name) {
    uint32_t index = str_map_get(&client->wanted_names, name);
    return index != NO_INDEX &&
           (index >= client->wanted_since.count || client->wanted_since.items[index] > client->hub->news.cycle);
}

void client_listen(Client *client) {
    pcl_line *line = &client->line;
    Arena scratch = {0};
    pcl_message message;
    client->has_more = true;
    for (int i = 0; i < MESSAGES_A_TURN && client->has_more && pcl_unsent(line) <= QUEUE_LIMIT;
         i++, arena_reset(&scratch)) {
        client->has_more = pcl_take(line, &message);
        if (client->has_more && client->deadline != 0)
            greet(client, &message);
        else if (client->has_more)
            client_answer(client, &message, &scratch);
    }
    arena_free(&scratch);
    if (client->has_new_wants)
        post_new_wants(client);
    if (!line->fault && client->deadline != 0 && os_seconds() >= client->deadline)
        line->fault = "no hello has come in time";
    if (line->fault)
        say_bye(line, line->fault);
}

static void refuse(Client *client, const char *verb, Str name, Str why, Arena *scratch) {
    name = str_prefix(name, LONGEST_NAME);
    pcl_put(&client->line, "refused",
            str_format(scratch, "%.32s%s%.*s", verb, name.size ? " " : "", STR_ARG(name)).data, why.data, why.size);
    arena_free(scratch);
}

void client_refuse(Client *client, const char *verb, Str name, const Diags *diags) {
    Buffer text = {.arena = &(Arena){0}};
    for (size_t i = 0; i < diags->list.count; i++)
        diag_render(&text, &diags->list.items[i], false);
    refuse(client, verb, name, buffer_text(&text), text.arena);
}

void client_refuse_text(Client *client, const char *verb, Str name, const char *why) {
    refuse(client, verb, name, str_from(why), &(Arena){0});
}

static void tell_cycle(Client *client) {
    const Hub *hub = client->hub;
    const News *news = &hub->news;
    Arena scratch = {0};
    JsonWriter writer = {.out = &(Buffer){.arena = &scratch}};
    json_begin_object(&writer);
    if (news->has_unknown_outputs || !client->cycles_told || client->cycles_told + 1 != hub->news_count) {
        json_write_null(json_member(&writer, "changed"));
    } else {
        json_begin_array(json_member(&writer, "changed"));
        for (size_t i = 0; i < news->outputs.count; i++) {
            Str name = cooked_name(hub, &scratch, news->outputs.items[i]);
            if (name.size)
                json_write_string(&writer, name);
        }
        json_end_array(&writer);
    }
    json_write_raw(json_member(&writer, "diagnostics"), news->diagnostics);
    json_end_object(&writer);
    pcl_put(&client->line, "cycle", NULL, writer.out->data, writer.out->size);
    arena_free(&scratch);
}

static void tell_types(Client *client) {
    Hub *hub = client->hub;
    Workspace *workspace = hub_workspace(hub);
    if (workspace && !hub->types.size)
        hub->types = type_table_write(&workspace->arena, workspace->types, workspace->project.space);
    Digest digest = digest_of(hub->types);
    if (workspace && !digest_equal(digest, client->types_told))
        pcl_put(&client->line, "types", NULL, hub->types.data, hub->types.size);
    client->types_told = digest;
}

static void answer_questions(Client *client) {
    size_t kept = 0;
    for (size_t i = 0; i < client->questions.count; i++) {
        Question question = client->questions.items[i];
        if (question.cycle > client->hub->news.cycle) {
            client->questions.items[kept++] = question;
            continue;
        }
        if (question.is_for_types)
            tell_types(client);
        if (question.is_for_types && !client->hub->workspace)
            client_refuse_text(client, "types", (Str){0}, "the project's settings or types have errors");
        else
            pcl_put(&client->line, "done", question.is_for_types ? "types" : "want", NULL, 0);
    }
    client->questions.count = kept;
}

// A cycle's assets come before the word that it has ended.
static void tell_news(Client *client) {
    const Hub *hub = client->hub;
    if (client->cycles_told != hub->news_count) {
        if (client->follows_types)
            tell_types(client);
        if (client->follows_reports)
            pcl_put(&client->line, "report", hub->news.tally.data, hub->news.report.data, hub->news.report.size);
        if (client->follows_cycles)
            tell_cycle(client);
        client->cycles_told =
            client->follows_reports || client->follows_cycles || client->follows_types ? hub->news_count : 0;
        client->knows_of_building = false;
    }
    if ((client->follows_reports || client->follows_cycles) && hub->is_building && !client->knows_of_building)
        client->knows_of_building = pcl_put(&client->line, "building", NULL, NULL, 0);
    answer_questions(client);
}

void client_tell(Client *client) {
    pcl_line *line = &client->line;
    pcl_flush(line);
    if (line->fault || client->deadline != 0)
        return;
    client->delta_backlog = pcl_unsent(line) ? client->delta_backlog : 0;
    feeds_send_owed(client);
    client->is_owed_more = pcl_unsent(line) > QUEUE_LIMIT || client->owed.count;
    if (!client->is_owed_more)
        tell_news(client);
    pcl_flush(line);
}
