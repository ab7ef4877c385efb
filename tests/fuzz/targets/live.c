// Two clients of the watcher's server. A part is a message of the first, or after a "2", of the second.
// Besides, the part "!cycle" runs a build, and "!save" writes the level's file.
#include "fuzz/fuzz.h"

#include "live/server/hub.h"

#define TOKEN "secret"

enum { MOST_CYCLES = 2, TURNS_A_PART = 2, LISTENER = SOCKET_COUNT };

typedef struct Script {
    Network network;
    Arena *arena;
    Mail mail;
    InputParts parts;
    size_t turn;
} Script;

static void end_cycle(Mail *mail) {
    mail->news = (News){.cycle = ++mail->begun,
                        .has_unknown_sources = true,
                        .has_unknown_outputs = true,
                        .report = STR(""),
                        .tally = STR("0 0"),
                        .diagnostics = STR("[]")};
}

static void take_turn(Network *network) {
    Script *script = (Script *)network;
    size_t index = script->turn / TURNS_A_PART;
    script->mail.is_stopping = index > script->parts.count;
    if (script->turn++ % TURNS_A_PART || index >= script->parts.count)
        return;
    Part part = script->parts.items[index];
    if (str_is(part.name, "!cycle") && script->mail.begun <= MOST_CYCLES) {
        project_build(script->arena, NULL);
        end_cycle(&script->mail);
    } else if (str_is(part.name, "!save")) {
        disk_put(STR(ROOT "/Assets/" LEVEL), part.bytes);
    } else {
        bool is_second = str_starts_with(part.name, "2");
        socket_deliver(&network->sockets[is_second], (Part){str_skip(part.name, is_second), part.bytes});
    }
}

Str live_serve(Arena *arena, Str input) {
    Script script = {{.on_wait = take_turn},
                     arena,
                     {monitor_create(arena), NO_FILE, NO_FILE, .token = TOKEN},
                     .parts = split_parts(arena, input)};
    network_use(arena, &script.network);
    // Raw bytes in the first part have to bring their own greeting.
    for (size_t i = 0; i < SOCKET_COUNT; i++) {
        script.network.sockets[i].is_waiting = true;
        if (i > 0 || !script.parts.items[0].bytes.size)
            socket_deliver(&script.network.sockets[i], (Part){STR("hello " PCL_VERSION), STR(TOKEN)});
    }
    end_cycle(&script.mail);
    hub_run(&script.mail, &(ProjectOptions){.root = STR(ROOT)}, LISTENER);
    arena_free(&script.mail.wanted_arena);
    monitor_destroy(script.mail.monitor);
    return buffer_text(&script.network.sockets[0].sent);
}

bool fuzz_live(Arena *arena, Str input) {
    Str answers = live_serve(arena, input);
    return str_find_text(answers, STR("done 0 ")) != NOT_FOUND && str_find_text(answers, STR("refused ")) == NOT_FOUND;
}
