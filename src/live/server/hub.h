// What the server's thread keeps.
//
// A feed is an asset that some game has loaded. Its version is the cooked file's, unless a draft or a save that no
// cycle has seen yet puts it ahead; then it is its stage's. Stages stay open, so new pieces become deltas at once.
#pragma once

#include "cook/space.h"
#include "edit/editor.h"
#include "live/client/line.h"
#include "live/server/mail.h"
#include "os/watch.h"
#include "runtime/format.h"

enum { MOST_CLIENTS = 64, MOST_NAMES = 1 << 18, QUEUE_LIMIT = 1 << 20 };

// A bit for each client's slot.
typedef uint64_t ClientSet;

typedef struct Feed {
    Str name;
    uint64_t id;
    ClientSet holders;
    ClientSet behind; // They need the whole of it.
    ClientSet queued;
    uint64_t checksum; // Of the version that the other holders have. Zero if deltas have made that.
    Stage *stage;
    bool can_have_stage;
    bool may_lack_source;
    bool is_beyond_drafts; // Such as a scene's material, or a name that the project lacks.
    bool needs_stage;
    bool is_in_step; // The stage is that version.
    bool is_ahead;
    bool shows_draft;      // That version has one, so its end cannot wait for a build.
    uint64_t saving_cycle; // The first that is sure to see the saves that it has taken.
} Feed;

// A prefab's or data asset's file. The hub's drafts have the text that games are shown.
typedef struct Source {
    Str name;
    Str file; // From the root. Empty until it is known.
    FileStamp stamp;
    struct Client *owner; // Whose draft that is. Null if it is the file's own text.
} Source;

typedef struct Question {
    uint64_t cycle; // It is answered when that one has ended.
    bool is_for_types;
} Question;

typedef struct Client {
    pcl_line line;
    struct Hub *hub;
    ClientSet bit;
    Arena arena;
    double deadline; // For its hello. Zero once that has come.
    bool has_more;   // Messages may be waiting that no wait would tell of.
    bool is_owed_more;
    bool follows_reports;
    bool follows_cycles;
    bool follows_types;
    bool knows_of_building;
    uint64_t cycles_told;
    Digest types_told;
    VEC(Question) questions;
    IndexVec owed; // Feeds, from `next_owed` on.
    size_t next_owed;
    size_t delta_backlog; // Bytes since its queue was last empty.
    bool has_new_wants;   // Their questions have no cycle yet.
    StrVec wanted;
    StrMap wanted_names;
    VEC(uint64_t) wanted_since; // For each that has been posted, the first cycle that cooks it.
    Drafts shelved;             // Its drafts that another client's are shown in place of.
    Editor *editor;             // For the changes that a game sends.
} Client;

typedef struct Hub {
    Arena arena;
    Mail *mail;
    ProjectOptions options;
    Str cooked_folder; // Absolute.
    Client *clients[MOST_CLIENTS];
    News news; // Of the last cycle.
    uint64_t news_count;
    bool is_building;
    Workspace *workspace;
    bool has_tried_workspace;
    bool needs_renewal; // Of the workspace and the stages, when the next cycle ends.
    Str types;          // The message, in the workspace.
    Drafts shown;
    VEC(Source *) sources;
    StrMap sources_by_name;
    StrMap sources_by_file;
    IdMap sources_by_event;
    WatchQueue events;
    size_t draft_count;
    VEC(Feed *) feeds;
    IdMap feeds_by_id;
    VEC(Feed *) staged; // Those that can have a stage.
    bool has_stages_to_open;
    Arena needs_arena;
    StrVec needs; // What drafts need cooked, and the cycle that does it.
    uint64_t needs_cycle;
} Hub;

// hub.c. Null before the first cycle has ended, and while the project has errors.
Workspace *hub_workspace(Hub *hub);
// Tells the watcher all that is wanted, and returns the cycle that will cook it.
uint64_t hub_post_wants(Hub *hub);
// Until the mail says to stop.
void hub_run(Mail *mail, const ProjectOptions *options, intptr_t listener);

// clients.c
void clients_accept(Hub *hub, intptr_t listener);
void client_listen(Client *client);
// Sends what it is owed, as far as it takes that.
void client_tell(Client *client);
// Whether it wants this asset, and no cycle that knew so has ended.
bool client_awaits(const Client *client, Str name);
void client_remove(Client *client);
void client_refuse(Client *client, const char *verb, Str name, const Diags *diags);
void client_refuse_text(Client *client, const char *verb, Str name, const char *why);

// requests.c
void client_answer(Client *client, const pcl_message *message, Arena *scratch);

// cooked.c: the cooked folder. Each gives zero or nothing if the file is missing.
pcf_header cooked_header(const Hub *hub, uint64_t id);
Str cooked_name(const Hub *hub, Arena *arena, uint64_t id);
Str cooked_bytes(const Hub *hub, Arena *arena, uint64_t id);

// feeds.c
// False if there are too many.
bool feeds_hold(Client *client, Str name, uint64_t checksum);
void feeds_forget(Client *client, uint64_t id);
void feeds_forget_all(Client *client);
// The current version of any asset. Null if there is none.
Str feeds_bytes(Hub *hub, Arena *arena, uint64_t id);
void feeds_send_owed(Client *client);
void feed_send_delta(Hub *hub, Feed *feed, Str delta);
// Makes the version with this checksum the feed's.
void feed_publish(Hub *hub, Feed *feed, uint64_t checksum);
// Works it out if deltas have made it, which takes as long as cooking. Zero if it cannot be known.
uint64_t feed_checksum(Feed *feed);
uint64_t stage_checksum(Stage *stage);

// versions.c. Opens one stage. False if none is needed.
bool feeds_work(Hub *hub);
// A source's text has changed: by these pieces, or if they are null, in some other way.
void feeds_follow(Hub *hub, const Source *source, const Pieces *pieces, bool is_save);
bool feeds_read(const Hub *hub, Str name);
// The files may have what was a draft, so no cycle that is running may undo it.
void feeds_await_cycle(Hub *hub);
void feeds_close_stages(Hub *hub);
void feeds_end_cycle(Hub *hub);

// texts.c
Source *texts_find(const Hub *hub, Str name);
// Takes on the stage's documents. False if one has been saved since the workspace read it.
bool texts_track(Hub *hub, const Stage *stage);
void texts_take_events(Hub *hub);
// False if it is no source's file.
bool texts_check_file(Hub *hub, Str file);
void texts_check_all(Hub *hub);
// These two return why they refuse, or null.
const char *texts_put_draft(Client *client, Str name, Str text);
const char *texts_put_pieces(Client *client, Str name, const Pieces *pieces);
void texts_drop(Client *client, Source *source);

// game_edits.c
void game_edits_set(Client *client, Str name, Str body, Arena *scratch);
void game_edits_save(Client *client);
void game_edits_follow_disk(Client *client);

// type_table.c
Str type_table_write(Arena *arena, const TypeSet *types, const Space *space);
