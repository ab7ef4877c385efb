// What the files that talk to Python share.
#pragma once

#include "os/process.h"
#include "script/script.h"

typedef struct Conversation {
    Views *views;
    Str root;
    Channel *channel;
    double seconds; // That are left.
    Buffer printed;
    Str subject; // The scene that precast.load() was given, as an asset.
    // The last message.
    Json message;
    Str payload;
    Generation *unscripted; // A script may read thousands of components, and each needs this.
} Conversation;

// A request that is being answered.
typedef struct Exchange {
    Conversation *conversation;
    Arena *arena; // Until the answer is sent.
    Json arguments;
    Diags *diags; // An error here is raised in the script, and is no fault of the job's.
    JsonWriter writer;
    Buffer payload;
} Exchange;

// messages.c
bool conversation_send(Conversation *conversation, Str json, Str payload);
Reception conversation_receive(Conversation *conversation);
// Each problem comes with the keys that lead to it in the last message.
void conversation_write_problems(const Conversation *conversation, JsonWriter *writer, const Diags *diags,
                                 size_t first);
// A path as the build knows it: from the project's folder, if it lies inside.
Str conversation_path(const Conversation *conversation, Json path);
// A path that a script used, as the job's record must have it.
StrVec conversation_spellings(const Conversation *conversation, Json path);
void conversation_note_path(const Conversation *conversation, Json path, PathUse use);

// answers.c. False if the channel is closed.
bool conversation_answer(Conversation *conversation);
Json exchange_next(Exchange *exchange);
// Takes the next argument for a scene's name. Null after an error.
SceneView *exchange_scene(Exchange *exchange);

// scene_answers.c
void answer_scene(Exchange *exchange);
void answer_column(Exchange *exchange);
void answer_find(Exchange *exchange);
void answer_select(Exchange *exchange);
void answer_geometry(Exchange *exchange);

// o3de_answers.c
void answer_o3de_scene(Exchange *exchange);
void answer_o3de_setting(Exchange *exchange);
void answer_o3de_manifest(Exchange *exchange);
void answer_o3de_graph(Exchange *exchange);
void answer_o3de_type(Exchange *exchange);
void answer_o3de_types(Exchange *exchange);

// pool.c. A process is only ever given the same scripts again.
typedef struct ScriptWorker {
    Channel channel;
    uint64_t scripts;
} ScriptWorker;

Str pool_root(const ScriptPool *pool);
// Reports why it cannot.
bool pool_take(ScriptPool *pool, const ScriptRequest *request, Diags *diags, ScriptWorker *worker);
void pool_give_back(ScriptPool *pool, ScriptWorker worker);
