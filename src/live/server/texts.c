// The text that games are shown of each document: the newest draft's, or else the file's.
//
// The files have watches of their own here, so a save is taken in at once, whatever the watcher is doing.
#include "base/path.h"
#include "base/text.h"
#include "live/server/hub.h"
#include "os/watch.h"

enum { MOST_SOURCES = 1 << 16 };

Source *texts_find(const Hub *hub, Str name) {
    uint32_t index = str_map_get(&hub->sources_by_name, name);
    return index == NO_INDEX ? NULL : hub->sources.items[index];
}

static Source *add_source(Hub *hub, Str name) {
    Source *source = texts_find(hub, name);
    if (source)
        return source;
    source = ARENA_NEW(&hub->arena, Source);
    source->name = str_copy(&hub->arena, name);
    str_map_add(&hub->arena, &hub->sources_by_name, source->name, (uint32_t)hub->sources.count);
    VEC_PUSH(&hub->arena, &hub->sources, source);
    return source;
}

static uint64_t event_key(int watch, Str name) {
    return hash_fnv(name) + (uint64_t)watch;
}

// Where a folder cannot be watched, the end of each cycle does instead.
static void place_source(Hub *hub, Source *source, Str file) {
    Arena scratch = {0};
    uint32_t index = str_map_get(&hub->sources_by_name, source->name);
    const char *reason;
    if (!str_equal(source->file, file))
        source->file = str_copy(&hub->arena, file);
    str_map_add(&hub->arena, &hub->sources_by_file, source->file, index);
    hub->events = hub->events.handle == NO_FILE ? os_watch_open(hub->options.root) : hub->events;
    int watch = os_watch_add(hub->events, str_copy(&scratch, path_folder(path_join(&scratch, hub->options.root, file))),
                             &reason);
    if (watch != NO_WATCH)
        id_map_add(&hub->arena, &hub->sources_by_event, event_key(watch, path_file_name(file)), index);
    arena_free(&scratch);
}

static FileStamp stamp_now(const Hub *hub, Arena *scratch, const Source *source) {
    FileInfo info;
    return os_disk()->stat(os_disk(), path_join(scratch, hub->options.root, source->file), &info) == 0 ? info.stamp
                                                                                                       : (FileStamp){0};
}

// Null if it cannot be read.
static Str read_saved(const Hub *hub, Arena *arena, Source *source) {
    Str bytes = {0};
    source->stamp = stamp_now(hub, arena, source);
    if (!source->file.size ||
        os_disk()->read(os_disk(), arena, path_join(arena, hub->options.root, source->file), &bytes))
        return (Str){0};
    return bytes.size ? text_decode(arena, bytes) : STR("");
}

// A null text leaves it to the workspace's own.
static void show_text(Hub *hub, Source *source, Str text, bool is_save) {
    Arena scratch = {0};
    Draft *draft = drafts_find(&hub->shown, source->name);
    Pieces pieces = {0};
    bool has_pieces =
        draft && text.data && feeds_read(hub, source->name) && draft_find_pieces(draft, &scratch, text, &pieces);
    for (size_t i = 0; has_pieces && i < pieces.count; i++)
        has_pieces = draft_set_piece(draft, pieces.items[i]);
    if (!has_pieces && text.data)
        drafts_put(&hub->shown, source->name, text);
    else if (!has_pieces)
        drafts_drop(&hub->shown, source->name);
    hub->needs_renewal |= !text.data || (is_save && !has_pieces);
    if (!has_pieces || pieces.count || !is_save)
        feeds_follow(hub, source, has_pieces ? &pieces : NULL, is_save);
    arena_free(&scratch);
}

static void show_saved(Hub *hub, Source *source, bool is_save) {
    Arena scratch = {0};
    show_text(hub, source, read_saved(hub, &scratch, source), is_save);
    arena_free(&scratch);
}

static void check_stamp(Hub *hub, Source *source) {
    Arena scratch = {0};
    FileStamp stamp = source->file.size && !source->owner ? stamp_now(hub, &scratch, source) : source->stamp;
    arena_free(&scratch);
    if (memcmp(&stamp, &source->stamp, sizeof stamp) != 0)
        show_saved(hub, source, true);
}

bool texts_check_file(Hub *hub, Str file) {
    uint32_t index = str_map_get(&hub->sources_by_file, file);
    if (index != NO_INDEX)
        check_stamp(hub, hub->sources.items[index]);
    return index != NO_INDEX && drafts_find(&hub->shown, hub->sources.items[index]->name);
}

void texts_check_all(Hub *hub) {
    for (size_t i = 0; i < hub->sources.count; i++)
        check_stamp(hub, hub->sources.items[i]);
}

void texts_take_events(Hub *hub) {
    Arena arena = {0};
    IdMap seen = {0};
    FileEvents events = os_watch_read(&arena, hub->events);
    for (uint32_t i = 0; i < events.count; i++) {
        const FileEvent *event = &events.items[i];
        bool is_save = event->kind == HEARD_CLOSED || event->kind == HEARD_MOVED_IN;
        uint32_t index = is_save ? id_map_get(&hub->sources_by_event, event_key(event->watch, event->name)) : NO_INDEX;
        if (index != NO_INDEX && id_map_add(&arena, &seen, index + 1, i) == i && !hub->sources.items[index]->owner)
            show_saved(hub, hub->sources.items[index], true);
    }
    arena_free(&arena);
}

// The watch comes before the read, so no save slips between them.
static bool track(Hub *hub, Str name, Str file, Str text) {
    Source *source = add_source(hub, name);
    bool is_known = drafts_find(&hub->shown, name) && (source->owner || str_equal(source->file, file));
    bool is_current = true;
    place_source(hub, source, file);
    if (!is_known) {
        Arena scratch = {0};
        Str saved = read_saved(hub, &scratch, source);
        is_current = !saved.data || str_equal(saved, text_decode(&scratch, text));
        if (saved.data)
            drafts_put(&hub->shown, name, saved);
        arena_free(&scratch);
    }
    if (drafts_find(&hub->shown, name))
        draft_index(drafts_find(&hub->shown, name));
    return is_current;
}

bool texts_track(Hub *hub, const Stage *stage) {
    const Found *own = &stage->document;
    const Library *library = &stage->prefab.library;
    bool is_current = stage->is_prefab || own->is_translated || track(hub, own->name, own->file, own->bytes);
    for (size_t i = 0; stage->is_prefab && i < library->documents.count; i++) {
        const Document *document = library->documents.items[i];
        if (document && !document->generated && !document->is_translated && !document->is_placeholder &&
            document->json.node)
            is_current &= track(hub, document->name, document->file, document->json.document->text);
    }
    return is_current;
}

// Its file stays unknown while the workspace cannot find it, as when it is new.
static Source *source_to_edit(Hub *hub, Str name, const char **refusal) {
    Source *source = texts_find(hub, name);
    if (source && source->file.size)
        return source;
    Reader *reader = hub_workspace(hub) ? hub->workspace->reader : NULL;
    Found found = reader ? reader->read_document(reader, name) : (Found){.outcome = OUTCOME_MISSING};
    bool is_found = found.outcome == OUTCOME_FOUND;
    if (!name.size || (is_found && (found.generated || found.is_translated || !found.bytes.data)))
        *refusal = "only a *.prefab.json or an *.asset.json can have a draft";
    else if (!source && hub->sources.count >= MOST_SOURCES)
        *refusal = "there are too many drafts";
    if (*refusal)
        return NULL;
    source = add_source(hub, name);
    if (is_found)
        place_source(hub, source, found.file);
    return source;
}

// The draft that was shown goes to its owner's shelf.
static void take_over(Client *client, Source *source) {
    Hub *hub = client->hub;
    Arena scratch = {0};
    if (source->owner && source->owner != client)
        drafts_put(&source->owner->shelved, source->name, draft_text(drafts_find(&hub->shown, source->name), &scratch));
    hub->draft_count += !source->owner;
    source->owner = client;
    arena_free(&scratch);
}

const char *texts_put_draft(Client *client, Str name, Str text) {
    const char *refusal = NULL;
    Source *source = source_to_edit(client->hub, name, &refusal);
    if (!source)
        return refusal;
    take_over(client, source);
    show_text(client->hub, source, text.size ? text : STR(""), false);
    drafts_drop(&client->shelved, name);
    return NULL;
}

// Pieces are laid over the client's own draft, or else over the file.
static bool show_base(Client *client, Source *source) {
    Hub *hub = client->hub;
    Arena scratch = {0};
    const Draft *shelved = drafts_find(&client->shelved, source->name);
    check_stamp(hub, source);
    if (!source->owner && drafts_find(&hub->shown, source->name)) {
        take_over(client, source);
    } else if (source->owner != client) {
        Str base = shelved ? draft_text(shelved, &scratch) : read_saved(hub, &scratch, source);
        if (base.data)
            texts_put_draft(client, source->name, base);
    }
    arena_free(&scratch);
    return source->owner == client;
}

const char *texts_put_pieces(Client *client, Str name, const Pieces *pieces) {
    const char *refusal = NULL;
    Source *source = source_to_edit(client->hub, name, &refusal);
    bool has_draft = source && (source->owner == client || drafts_find(&client->shelved, name));
    if (!source || !show_base(client, source))
        return refusal ? refusal : "there is no such file yet, so send its whole text";
    Draft *draft = drafts_find(&client->hub->shown, name);
    Pieces taken = {pieces->items, 0, 0};
    while (taken.count < pieces->count && draft_set_piece(draft, pieces->items[taken.count]))
        taken.count++;
    feeds_follow(client->hub, source, &taken, false);
    if (!has_draft && !taken.count)
        texts_drop(client, source);
    return taken.count == pieces->count ? NULL : "the text has no such piece, so send the whole of it";
}

static Client *heir_of(const Hub *hub, const Source *source) {
    for (size_t slot = 0; slot < MOST_CLIENTS; slot++)
        if (hub->clients[slot] && drafts_find(&hub->clients[slot]->shelved, source->name))
            return hub->clients[slot];
    return NULL;
}

void texts_drop(Client *client, Source *source) {
    Hub *hub = client->hub;
    drafts_drop(&client->shelved, source->name);
    if (source->owner != client)
        return;
    Client *heir = heir_of(hub, source);
    source->owner = NULL;
    hub->draft_count--;
    if (heir) {
        Arena scratch = {0};
        texts_put_draft(heir, source->name, draft_text(drafts_find(&heir->shelved, source->name), &scratch));
        arena_free(&scratch);
        return;
    }
    feeds_await_cycle(hub);
    show_saved(hub, source, false);
}
