// Which version a feed has: its stage's, or the cooked file's.
//
// A stage is more lenient than a build, so it speaks for a save only if that changes nothing but numbers.
#include "live/server/hub.h"

static void close_stage(Feed *feed) {
    stage_close(feed->stage);
    feed->stage = NULL;
    feed->is_in_step = false;
}

static bool reads_draft(const Hub *hub, const Stage *stage) {
    for (size_t i = 0; hub->draft_count && i < hub->sources.count; i++)
        if (hub->sources.items[i]->owner && stage_reads(stage, hub->sources.items[i]->name))
            return true;
    return false;
}

// Without a file, games keep the last good version.
static void take_file(Hub *hub, Feed *feed) {
    uint64_t checksum = cooked_header(hub, feed->id).checksum;
    if (!checksum)
        return;
    // A stage that has outlasted the cycle has had every save as a delta. Cooking it to be sure would hold up drags.
    if (feed->is_in_step && !feed->checksum)
        feed->checksum = checksum;
    feed->is_ahead = false;
    if (!feed->is_in_step || feed->checksum != checksum)
        feed->is_in_step = feed->stage && stage_checksum(feed->stage) == checksum;
    feed_publish(hub, feed, checksum);
}

// A game loads a new version's needs at once, so they have to be cooked first.
static bool asks_for_needs(Hub *hub, Feed *feed) {
    size_t count = hub->needs.count;
    for (size_t i = 0; i < feed->stage->needs.count; i++) {
        Str name = feed->stage->needs.items[i];
        if (!cooked_header(hub, hash_fnv(name)).kind && str_index(&hub->needs, name) == NOT_FOUND)
            VEC_PUSH(&hub->needs_arena, &hub->needs, str_copy(&hub->needs_arena, name));
    }
    if (hub->needs.count > count)
        hub->needs_cycle = hub_post_wants(hub);
    return hub->needs_cycle > hub->news.cycle;
}

// An editor cooks a draft's needs itself. A cycle that began before its wants came may take those away again.
static bool may_lose_needs(const Hub *hub, const Stage *stage) {
    ClientSet asked = 0;
    for (size_t i = 0; hub->news.has_roots && i < hub->sources.count; i++) {
        const Client *owner = hub->sources.items[i]->owner;
        if (!owner || (asked & owner->bit) || !stage_reads(stage, hub->sources.items[i]->name))
            continue;
        asked |= owner->bit;
        for (size_t k = 0; k < stage->needs.count; k++)
            if (client_awaits(owner, stage->needs.items[k]))
                return true;
    }
    return false;
}

static void take_stage(Hub *hub, Feed *feed) {
    feed->is_ahead = true;
    if (feed->is_in_step)
        return;
    uint64_t checksum = stage_checksum(feed->stage);
    feed->is_in_step = checksum == feed->checksum || !(asks_for_needs(hub, feed) || may_lose_needs(hub, feed->stage));
    if (feed->is_in_step)
        feed_publish(hub, feed, checksum);
}

// One that was opened anew has read every save, also those that only a build can judge.
static bool may_speak_for_saves(Feed *feed) {
    return feed->is_in_step || feed->shows_draft || stage_checksum(feed->stage) == feed->checksum;
}

static void settle(Hub *hub, Feed *feed) {
    bool has_unseen_save = feed->saving_cycle > hub->news.cycle;
    bool has_draft = feed->stage && reads_draft(hub, feed->stage);
    if (has_draft || (feed->stage && has_unseen_save && may_speak_for_saves(feed)))
        take_stage(hub, feed);
    else if (!feed->is_ahead || (!has_unseen_save && (feed->stage || !hub->draft_count)))
        take_file(hub, feed);
    if (feed->is_in_step || !feed->is_ahead)
        feed->shows_draft = has_draft;
}

static void tell_of_faults(Hub *hub, const Diags *diags) {
    for (size_t i = 0; i < hub->sources.count; i++) {
        const Source *source = hub->sources.items[i];
        bool is_at_fault = false;
        for (size_t k = 0; source->owner && k < diags->list.count; k++)
            is_at_fault |= str_equal(diags->list.items[k].file, source->file);
        if (is_at_fault && pcl_unsent(&source->owner->line) <= QUEUE_LIMIT)
            client_refuse(source->owner, "draft", source->name, diags);
    }
}

static void open_stage(Hub *hub, Feed *feed) {
    Arena scratch = {0};
    Diags *diags = diags_create(&scratch);
    feed->needs_stage = false;
    feed->stage = hub_workspace(hub) ? stage_open(hub->workspace, feed->name, diags) : NULL;
    feed->is_beyond_drafts = feed->stage && !feed->stage->is_prefab && feed->stage->document.generated;
    if (feed->is_beyond_drafts)
        close_stage(feed);
    bool has_missed_save = feed->stage && !texts_track(hub, feed->stage);
    // The first revision of a document looks for it in the whole prefab, and no drag should wait for that.
    if (feed->stage)
        stage_revise(feed->stage, feed->stage->document.name, &(Pieces){0}, &scratch, diags, &(StageChange){0});
    tell_of_faults(hub, diags);
    arena_free(&scratch);
    if (has_missed_save) {
        close_stage(feed);
        feed->needs_stage = true;
    } else {
        settle(hub, feed);
    }
}

// A game may have thousands of assets from elsewhere, and no drag should wait for a try at each.
static void pass_over_unknown(Hub *hub, Feed *feed) {
    Reader *reader = feed->needs_stage && feed->may_lack_source && hub_workspace(hub) ? hub->workspace->reader : NULL;
    if (reader && reader->find_asset(reader, feed->name).outcome == OUTCOME_MISSING) {
        feed->is_beyond_drafts = true;
        feed->needs_stage = false;
    }
}

// Those that a draft is waiting for come first.
bool feeds_work(Hub *hub) {
    Feed *next = NULL;
    for (size_t i = 0; hub->news.cycle && hub->has_stages_to_open && i < hub->staged.count; i++) {
        Feed *feed = hub->staged.items[i];
        pass_over_unknown(hub, feed);
        if (feed->needs_stage && (!next || (feed->is_ahead && !next->is_ahead)))
            next = feed;
    }
    hub->has_stages_to_open &= next || !hub->news.cycle;
    if (next)
        open_stage(hub, next);
    return next != NULL;
}

static void plan_stage(Hub *hub, Feed *feed) {
    feed->needs_stage = feed->holders != 0;
    hub->has_stages_to_open = true;
}

static void follow(Hub *hub, Feed *feed, const Source *source, const Pieces *pieces, bool is_save, Arena *scratch) {
    StageChange change;
    if (pieces && stage_revise(feed->stage, source->name, pieces, scratch, diags_create(scratch), &change) == REVISED) {
        if (feed->is_in_step && change.delta.size)
            feed_send_delta(hub, feed, change.delta);
        if (is_save && feed->is_in_step && change.delta.size)
            feed->saving_cycle = mail_next_cycle(hub->mail);
        if (!is_save || feed->is_in_step)
            take_stage(hub, feed);
        if (!is_save && feed->is_in_step)
            feed->shows_draft = source->owner || reads_draft(hub, feed->stage);
        return;
    }
    close_stage(feed);
    hub->needs_renewal |= is_save;
    if (!is_save)
        plan_stage(hub, feed);
}

// Nothing is known of what a feed without a stage reads, so any draft may mend it.
void feeds_follow(Hub *hub, const Source *source, const Pieces *pieces, bool is_save) {
    Arena scratch = {0};
    for (size_t i = 0; i < hub->staged.count; i++, arena_reset(&scratch)) {
        Feed *feed = hub->staged.items[i];
        if (feed->stage && stage_reads(feed->stage, source->name))
            follow(hub, feed, source, pieces, is_save, &scratch);
        else if (!feed->stage && !is_save && !feed->is_beyond_drafts)
            plan_stage(hub, feed);
    }
    arena_free(&scratch);
}

bool feeds_read(const Hub *hub, Str name) {
    for (size_t i = 0; i < hub->staged.count; i++)
        if (hub->staged.items[i]->stage && stage_reads(hub->staged.items[i]->stage, name))
            return true;
    return false;
}

void feeds_await_cycle(Hub *hub) {
    uint64_t cycle = mail_next_cycle(hub->mail);
    for (size_t i = 0; i < hub->staged.count; i++)
        if (hub->staged.items[i]->is_ahead)
            hub->staged.items[i]->saving_cycle = cycle;
}

void feeds_close_stages(Hub *hub) {
    for (size_t i = 0; i < hub->staged.count; i++) {
        Feed *feed = hub->staged.items[i];
        feed_checksum(feed);
        close_stage(feed);
        feed->is_beyond_drafts = false;
        plan_stage(hub, feed);
    }
}

void feeds_end_cycle(Hub *hub) {
    const News *news = &hub->news;
    bool needs_another = false;
    for (size_t i = 0; i < (news->has_unknown_outputs ? hub->feeds.count : news->outputs.count); i++) {
        uint32_t index =
            news->has_unknown_outputs ? (uint32_t)i : id_map_get(&hub->feeds_by_id, news->outputs.items[i]);
        if (index != NO_INDEX && hub->feeds.items[index]->holders && !hub->feeds.items[index]->is_ahead)
            settle(hub, hub->feeds.items[index]);
    }
    for (size_t i = 0; i < hub->staged.count; i++) {
        Feed *feed = hub->staged.items[i];
        if (feed->is_ahead)
            settle(hub, feed);
        needs_another |= feed->saving_cycle > news->cycle;
    }
    // The save may have been read only after the cycle that saw it had begun.
    if (needs_another) {
        mail_ask_for_cycle(hub->mail, NULL);
    } else if (hub->needs.count && !hub->draft_count) {
        arena_reset(&hub->needs_arena);
        hub->needs = (StrVec){0};
        hub_post_wants(hub);
    }
}
