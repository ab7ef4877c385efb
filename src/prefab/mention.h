// A place where an authored file names something. Whatever rewrites files learns from these what to rewrite, so it
// reads them exactly as a build does.
#pragma once

#include "prefab/identity/lineage.h"
#include "json/json.h"

typedef enum MentionRole {
    MENTION_VALUE, // An entity or an asset in a field, a "prefab" or a "base".
    MENTION_OVERRIDE,
    MENTION_PARENT,
    MENTION_SLOT,
    MENTION_NAME // A former name of a component, field or enumerator.
} MentionRole;

typedef struct Mention {
    MentionRole role;
    Json json;
    bool is_key;     // It is in the member's key, and not its value.
    Str written;     // The whole string, or one of its dotted steps.
    Str today;       // What tools would write in its place.
    Str asset;       // That it names, or leads into.
    ThingKind thing; // THING_KIND_COUNT unless it is something in a scene.
    Str path;        // In that scene, as it is written. Of a part that is no thing, all that follows the "#".
    Str key;
    Str tail; // What follows the path, if that is of an instance which is gone.
} Mention;

typedef struct Listener {
    void (*hear)(struct Listener *listener, const Mention *mention);
    // May be null. Follows the report of an orphan. `closest` has pairs of a path and why it fits: in the scene if the
    // mention is of something that `is_gone` from there, and otherwise as it would be written in the mention's place.
    void (*hear_orphan)(struct Listener *listener, const Mention *mention, const StrVec *closest, bool is_gone);
} Listener;

static inline Place mention_place(const Mention *mention) {
    return mention->is_key ? json_key_place(mention->json) : json_place(mention->json);
}

// Whether `written` starts with the asset's name.
static inline bool mention_names_asset(const Mention *mention) {
    return mention->role == MENTION_VALUE && mention->thing != THING_NODE;
}
