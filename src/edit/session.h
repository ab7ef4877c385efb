// What the files of an editing session share.
#pragma once

#include "edit/editor.h"
#include "prefab/edit/spots.h"

// editor.c. The first returns false, and the second whether there is an open prefab.
bool editor_refuse(Editor *editor, const char *format, ...) PRINTF_LIKE(2);
bool editor_expect_stage(Editor *editor);
// NO_INDEX after an error.
uint32_t editor_expect_entity(Editor *editor, uint64_t id);
// Takes the place of the one of its kind.
void editor_adopt_stage(Editor *editor, Stage *stage);
// Opens the stage again if it has been revised, so that its places fit the drafts.
bool editor_settle_stage(Editor *editor);

// files.c. The first gives it a draft if it has none, and is null if it cannot be edited.
OpenFile *editor_open_file(Editor *editor, Str name);
OpenFile *editor_find_file(const Editor *editor, Str name);
void open_file_set_saved(OpenFile *file, Str bytes);
// Works out which files are unsaved.
void editor_review_files(Editor *editor);
// As the disk has it now. Null if it cannot be read.
Str editor_read_source(const Editor *editor, Arena *arena, Str path);
// Writes one source at once, and takes that in. `former` is null if there must be none.
bool editor_write_source(Editor *editor, Str path, Str bytes, Str former);

// changes.c: the one way in which a draft changes. An edit goes into the history, and may not name a missing asset.
// Without a `label` it is none, but a replay.
bool editor_put_pieces(Editor *editor, const char *label, Str name, const Pieces *pieces);
bool editor_put_text(Editor *editor, const char *label, Str name, Str text);
void editor_announce(Editor *editor, OpenFile *file, const Pieces *pieces);

// A transaction on the open prefab's whole text, with these entities selected.
bool editor_begin(Editor *editor, Transaction *transaction, Arena *arena, const Ids *ids);
// structure.c. The same with the tops of the selection.
bool editor_begin_on_tops(Editor *editor, Transaction *transaction, Arena *arena);
// With `selects`, the transaction's selection becomes the editor's.
bool editor_commit(Editor *editor, const char *label, Transaction *transaction, bool selects);

// history.c. Each follows the change that it records, in a step that was opened before.
void history_add_piece(Editor *editor, Str name, Piece before);
void history_add_text(Editor *editor, Str name, Str before, Str after);
void history_add_file(Editor *editor, Str path, Str before, Str after);
// Turns the pending pieces into changes. It has to precede any other change of their drafts.
void history_close_pieces(Editor *editor);
// Opens a step, unless one is open, so that it remembers the selection as it is now.
void history_open_step(Editor *editor, const char *label);
// The piece as it was before the open step. Null if that has not changed it.
Str history_piece_before(const Editor *editor, Arena *arena, Str name, Str key);
void history_free(History *history);

// values.c. On any stage, whose numbers stand in for the ids.
bool editor_assign_in(Editor *editor, const Stage *stage, const char *label, const Assignments *assignments,
                      bool restarts);

const char *label_of_assignment(Arena *arena, Str path, Str json);

// facts.c. What the open file says of the entity. May be null.
const Layer *editor_own_layer(const Editor *editor, uint32_t entity);
// Null if that is a name of no such fact.
const JsonNode *const *layer_fact(const Layer *layer, Str path);

// orphans.c. For an edit that writes out what applies of this part of the open file. The stage must not be revised.
bool editor_expect_no_orphan(Editor *editor, Json part);

// refresh.c. The base, mine and theirs as one, with one side in the place of each conflict. Null if one of them is no
// JSON.
Str editor_merge(Arena *arena, Str file, const Str versions[3], bool keeps_mine, Diags *conflicts);

// moved.c. The first points the open files to where precast mv has taken them, and returns whether any has moved.
bool editor_follow_moves(Editor *editor);
// The name that another workspace has for a document of this one.
Str editor_name_in(const Editor *editor, const Workspace *workspace, Str name);
// Gives each moved file a second draft under that name, for the other workspace's stages to read.
void editor_lend_drafts(Editor *editor, const Workspace *workspace);
// Keeps just one of the two, and with `is_adopted` the new name.
void editor_settle_names(Editor *editor, const Workspace *workspace, bool is_adopted);

// holders.c. The prefabs that may hold this one, however deep.
StrVec editor_find_holders(Editor *editor, Arena *arena, Str name);
void holders_free(struct Holders *holders);

// outer.c. After a draft has lost entities: warns of what that orphans in the prefabs that hold it.
void editor_warn_of_outer_orphans(Editor *editor, Str name, Str before);

// recovery.c
void recovery_free(struct Recovery *recovery);
