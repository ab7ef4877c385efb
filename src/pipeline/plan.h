// Commands that change sources first make a plan, as a query that writes nothing. sources.h then carries it out.
#pragma once

#include "pipeline/identities.h"
#include "prefab/edit/transaction.h"

// One string that is rewritten or deleted.
typedef struct Rewrite {
    Str file;
    uint32_t line;
    Str from;
    Str to; // Null if it is deleted.
} Rewrite;

typedef struct Plan {
    Arena *arena; // Outlives the query.
    Diags *diags;
    const Project *project;
    Reader *reader; // The query's.
    SourceSteps steps;
    VEC(Rewrite) rewrites;
} Plan;

// `former` and `present` are labels, as in lineage.h.
void plan_relink(Plan *plan, Str scene, Str former, Str present);
void plan_drop(Plan *plan, Str scene, Str former);
void plan_migrate(Plan *plan);
// Both are as the user typed them, and may be folders.
void plan_move(Plan *plan, Str from, Str to);

// What those are made of. plan.c:
bool plan_identify(Plan *plan, const Asset *scene, SceneIdentity *identity);
bool plan_file_exists(const Plan *plan, Str file);
// Adds a step, if the transaction changed anything.
void plan_commit(Plan *plan, Transaction *transaction);

// mentions.c:
typedef struct Heard {
    Mention mention; // Without its `json`.
    Str file;
    uint32_t offset; // Of the value.
    uint32_t line;
    Str values; // What an override or a slot sets.
} Heard;

typedef struct Mentions {
    VEC(Heard) list; // By file and place.
    StrVec faulty;   // Files with errors, whose mentions may not all be known.
} Mentions;

// In every authored prefab, data asset and manifest. With an `asset`, only those that name it or lead into it.
Mentions plan_mentions(Plan *plan, Str asset);
// Those of these broken files that may lead to the scene, as far as the names in their text tell.
StrVec plan_likely_users(Plan *plan, const StrVec *files, Str scene);

// rewrites.c. `item` is the mention's place in a draft. False if its new key is there already and sets the same.
bool mention_respell(Syntax *item, const Mention *mention, Str text);
// A reference becomes null, and a child goes to the instance's root.
void mention_delete(Syntax *item, const Mention *mention);

// Returns the text for a mention: its own to keep it, or null to delete it.
typedef Str Respell(const Mention *mention, void *user);

// Adds a step for each file that changes.
void plan_rewrite(Plan *plan, const Mentions *mentions, Respell *respell, void *user);
