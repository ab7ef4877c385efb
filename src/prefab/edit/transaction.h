// The one way in which anything edits a prefab: begin, change freely, and commit to a diff that applies the changes and
// a diff that takes them back. Nothing here touches a file.
#pragma once

#include "prefab/resolve.h"
#include "json/edits.h"

typedef struct Diff {
    Edits document;
    Edits cooked; // Empty until cook/patch.h adds them.
} Diff;

typedef struct Transaction {
    Arena *arena;
    Diags *diags;
    Found document; // As it was at the beginning.
    Syntax *draft;
    // The rest is only for one that began on a prefab.
    Reader *reader;
    PrefabRules rules;
    StrVec selection;
    Prefab resolved;
    bool is_resolved; // No entity has been added, removed or moved since.
    struct OverrideIndex *override_index;
    size_t earlier_errors;
    const struct Absences *earlier_absences;
    uint64_t seed; // Of the suffixes of new keys.
} Transaction;

// Each function that can fail reports why.

// For tools that change `draft` themselves, and need no types.
bool transaction_open(Transaction *transaction, Arena *arena, Str file, Str bytes, Diags *diags);

// `selection` holds addresses. A generated prefab is refused, with a word on where to edit it.
bool transaction_begin(Transaction *transaction, Arena *arena, Reader *reader, PrefabRules rules, Str name,
                       const StrVec *selection, Diags *diags);

// The same for a prefab that is resolved already, which it leaves as it is. For changes of values, `document` needs
// only the objects that they go in.
bool transaction_resume(Transaction *transaction, Arena *arena, const Prefab *prefab, Found document, Diags *diags);

// Both return whether all is well, and otherwise report it.
bool document_can_be_edited(const Found *document, Diags *diags);
bool prefab_adds_no_missing_asset(const Library *now, const struct Absences *before, Str file, Diags *diags);

// Refuses a draft that has errors which the file did not have, or a new use of a missing asset. Orphans are no errors:
// they stay in the file.
bool transaction_commit(Transaction *transaction, Diff *apply, Diff *revert);

// entities.c. These change every selected entity, through an override if it belongs to a nested prefab.
// `path` is "Health.max", "Health", "name", "active", "tags", "layer", "parent" or "prefab". Null removes a component.
bool transaction_set(Transaction *transaction, Str path, Str json);
// So that the value below counts again.
bool transaction_unset(Transaction *transaction, Str path);
// With their subtrees, and all that this file says of those.
bool transaction_remove(Transaction *transaction);
// Adds an entity below each selected one, and selects the new ones. `prefab` may be empty.
bool transaction_add(Transaction *transaction, Str name, Str prefab);

// order.c. The selected entities go below `parent`, before its child `follower` or, if that is empty, last.
bool transaction_move(Transaction *transaction, Str parent, Str follower);

// These need a resolved prefab whose places fit the draft's text, so they come before any other change.
// addresses.c. This file's references to the selected subtrees become null, so that removing those leaves no orphan.
bool transaction_drop_references(Transaction *transaction);
// copy.c. The selected subtrees as a prefab's text, with new keys. It spoils the draft. Null after an error.
Str transaction_copy(Transaction *transaction);
// Adds such a text's entities, and selects its tops. Without a `parent`, they keep theirs if this prefab has it.
bool transaction_paste(Transaction *transaction, Str text, Str parent);
// nesting.c. Gives the text of a prefab of the one selected subtree, and puts an instance of `name` in its place.
// Its references to the outside are null there, and `outward` gets the overrides that bring them back.
typedef struct OutwardReference {
    Str address;
    Str path;
    Str json;
} OutwardReference;

typedef VEC(OutwardReference) OutwardReferences;
Str transaction_extract(Transaction *transaction, Str name, OutwardReferences *outward);
// unpack.c. The selected instances become entities of this file.
bool transaction_unpack(Transaction *transaction);

// The prefab as the draft makes it, or as these bytes do. Orphans are warnings in it. Null if it has errors.
Prefab *transaction_resolve(Transaction *transaction, Str bytes, Diags *diags);

// diff.c. The result keeps the encoding of `bytes`.
bool diff_apply(Arena *arena, const Edits *edits, Str file, Str bytes, Diags *diags, Str *result);
Str diff_write(Arena *arena, const Diff *diff);
bool diff_read(Arena *arena, Str file, Str bytes, Diags *diags, Diff *diff);
