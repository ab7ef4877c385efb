// Who holds which asset, and who is owed what. A client that falls behind gets no more deltas, but the whole once.
#include "live/server/hub.h"

static uint64_t checksum_in(Str bytes) {
    pcf_header header = {0};
    if (bytes.size >= sizeof header)
        memcpy(&header, bytes.data, sizeof header);
    return header.checksum;
}

uint64_t stage_checksum(Stage *stage) {
    return checksum_in(stage_cooked(stage));
}

uint64_t feed_checksum(Feed *feed) {
    if (!feed->checksum && feed->is_in_step)
        feed->checksum = stage_checksum(feed->stage);
    return feed->checksum;
}

static Feed *find_feed(const Hub *hub, uint64_t id) {
    uint32_t index = id_map_get(&hub->feeds_by_id, id);
    return index == NO_INDEX ? NULL : hub->feeds.items[index];
}

static void queue_for_those_behind(Hub *hub, Feed *feed) {
    ClientSet missing = feed->behind & ~feed->queued;
    for (size_t slot = 0; missing && slot < MOST_CLIENTS; slot++)
        if (missing >> slot & 1)
            VEC_PUSH(&hub->clients[slot]->arena, &hub->clients[slot]->owed, id_map_get(&hub->feeds_by_id, feed->id));
    feed->queued |= missing;
}

void feed_publish(Hub *hub, Feed *feed, uint64_t checksum) {
    if (checksum != feed->checksum)
        feed->behind = feed->holders;
    feed->checksum = checksum;
    queue_for_those_behind(hub, feed);
}

static void send_asset(Client *client, const Feed *feed, Str bytes) {
    pcl_put(&client->line, "asset", feed->name.data, bytes.data, bytes.size);
}

void feed_send_delta(Hub *hub, Feed *feed, Str delta) {
    feed->checksum = 0;
    for (size_t slot = 0; slot < MOST_CLIENTS; slot++) {
        Client *client = hub->clients[slot];
        if (!((feed->holders & ~feed->behind) >> slot & 1))
            continue;
        if (client->delta_backlog > QUEUE_LIMIT) {
            feed->behind |= client->bit;
            continue;
        }
        client->delta_backlog += delta.size + feed->name.size;
        send_asset(client, feed, delta);
    }
    queue_for_those_behind(hub, feed);
}

// Its first holder. A file that is missing may be a prefab's with errors.
static void start_feed(Hub *hub, Feed *feed) {
    pcf_header header = cooked_header(hub, feed->id);
    if (!feed->can_have_stage && (!header.kind || header.kind == PCF_PREFAB || header.kind == PCF_DATA)) {
        feed->can_have_stage = true;
        VEC_PUSH(&hub->arena, &hub->staged, feed);
    }
    feed->checksum = header.checksum;
    feed->needs_stage = feed->can_have_stage;
    feed->may_lack_source = !header.kind;
    hub->has_stages_to_open = true;
}

bool feeds_hold(Client *client, Str name, uint64_t checksum) {
    Hub *hub = client->hub;
    Feed *feed = find_feed(hub, hash_fnv(name));
    if (!feed && hub->feeds.count >= MOST_NAMES)
        return false;
    if (!feed) {
        feed = ARENA_NEW(&hub->arena, Feed);
        *feed = (Feed){str_copy(&hub->arena, name), .id = hash_fnv(name)};
        id_map_add(&hub->arena, &hub->feeds_by_id, feed->id, (uint32_t)hub->feeds.count);
        VEC_PUSH(&hub->arena, &hub->feeds, feed);
    }
    if (!feed->holders)
        start_feed(hub, feed);
    feed->holders |= client->bit;
    feed->behind &= ~client->bit;
    feed->behind |= checksum && checksum == feed_checksum(feed) ? 0 : client->bit;
    queue_for_those_behind(hub, feed);
    return true;
}

static void let_go(Feed *feed, ClientSet bit) {
    if (!feed || !(feed->holders & bit))
        return;
    feed->holders &= ~bit;
    feed->behind &= ~bit;
    if (feed->holders)
        return;
    stage_close(feed->stage);
    *feed = (Feed){feed->name, feed->id, .queued = feed->queued, .can_have_stage = feed->can_have_stage};
}

void feeds_forget(Client *client, uint64_t id) {
    let_go(find_feed(client->hub, id), client->bit);
}

void feeds_forget_all(Client *client) {
    for (size_t i = 0; i < client->hub->feeds.count; i++) {
        client->hub->feeds.items[i]->queued &= ~client->bit;
        let_go(client->hub->feeds.items[i], client->bit);
    }
}

Str feeds_bytes(Hub *hub, Arena *arena, uint64_t id) {
    Feed *feed = find_feed(hub, id);
    return feed && feed->is_in_step ? stage_cooked(feed->stage) : cooked_bytes(hub, arena, id);
}

// One that has no bytes now stays behind, and is queued again when it is next published. So does one whose file a
// running cycle has replaced, since the next cycle may put the former back, and that would look like no change.
void feeds_send_owed(Client *client) {
    Arena scratch = {0};
    for (; client->next_owed < client->owed.count && pcl_unsent(&client->line) <= QUEUE_LIMIT / 2;
         arena_reset(&scratch)) {
        Feed *feed = client->hub->feeds.items[client->owed.items[client->next_owed++]];
        bool is_due = (feed->behind & client->bit) && (feed->is_in_step || !feed->is_ahead);
        Str bytes = is_due ? feeds_bytes(client->hub, &scratch, feed->id) : (Str){0};
        feed->queued &= ~client->bit;
        if (!bytes.size)
            continue;
        if (feed->is_in_step || checksum_in(bytes) == feed->checksum)
            feed->behind &= ~client->bit;
        send_asset(client, feed, bytes);
    }
    arena_free(&scratch);
    if (client->next_owed < client->owed.count / 2 + client->owed.count % 2)
        return;
    client->owed.count -= client->next_owed;
    for (size_t i = 0; i < client->owed.count; i++)
        client->owed.items[i] = client->owed.items[i + client->next_owed];
    client->next_owed = 0;
}
