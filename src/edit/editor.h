// An editing session without a user interface: open files, a selection and a history. <precast/edit.h> is the part of
// it that is promised to games; the editor's window uses the rest too.
//
// A function that returns false has changed nothing, and has told `said` why.
#pragma once

#include <precast/edit.h>

#include "edit/history.h"
#include "edit/stage.h"
#include "prefab/explain.h"

typedef pc_editor Editor;

// Hears of every change, as it is made. Each may be null.
typedef struct EditorOutlet {
    void (*cooked)(void *user, Str bytes);                       // For pc_reload_bytes.
    void (*drafted)(void *user, Str name, const Pieces *pieces); // Null if the draft's whole text is new.
    void *user;
} EditorOutlet;

// One that has a draft.
typedef struct OpenFile {
    Str name;
    Str file;        // From the project's folder.
    int64_t seen_at; // When it was known to be there.
    bool has_moved;  // The workspace still knows it by its former name.
    Arena arena;
    Str saved;       // The bytes on the disk that the draft comes from.
    Buffer cooked;   // Of a data asset's draft.
    bool is_unsaved; // Is worked out when a step ends.
    bool has_changed;
} OpenFile;

typedef struct Selection {
    Arena arena;
    Ids ids; // The last is the active one.
    IdMap members;
    uint64_t version;
} Selection;

struct pc_editor {
    Arena arena;
    ProjectOptions options;
    EditorOutlet outlet;
    Arena said_arena;
    Diags *said;
    Drafts drafts;
    VEC(OpenFile *) files;
    Workspace *workspace; // Each of these three may be null.
    Stage *stage;         // The open prefab.
    Stage *asset;         // The data asset that is inspected.
    IdMap numbers;        // The stage's entities, by id.
    StrMap cooked_needs;
    uint64_t version;       // Counts every change.
    uint64_t stage_version; // Counts new stages, after which no pointer into one and no entity's number holds.
    bool is_behind;         // The disk has changes that cannot be taken in, so this is the last good state.
    bool has_conflict;      // Set by a refresh or a save that needs a choice; `said` has the places.
    bool offers_whole_side; // The last choice could not be merged, so the next one takes that side whole.
    bool holds_step;        // Set it to keep pc_editor_end from ending the step, as while a slider is dragged.
    bool leaves_cooking;    // Set it if another sees to what the drafts need, so that no call waits for a build.
    Selection selection;
    History history;
    struct Sites *sites;
    struct Meshes *meshes;
    struct Frame *frame;
    struct Recovery *recovery;
    struct Holders *holders;
    pc_context *context; // These three are the public interface's.
    Buffer answer;
    Buffer report;
};

// ---- editor.c

// It keeps `options`, whose root has to be set.
Editor *editor_create(const ProjectOptions *options, EditorOutlet outlet);
void editor_destroy(Editor *editor);
void editor_clear_said(Editor *editor);

// Opens the project, unless it is open.
bool editor_open_project(Editor *editor);
// A prefab goes to `stage`, and a data asset to `asset`. Generated ones open too, and refuse edits.
bool editor_open(Editor *editor, Str name);

// Of the stage. NO_INDEX if there is no such entity.
uint32_t editor_number(const Editor *editor, uint64_t id);

// files.c: the cooked folder, in which the drafts stand in for their files. Mount the workspace's `cooked_folder`.
pc_files editor_files(Editor *editor);

// ---- selection.c

typedef enum SelectMode { SELECT_ONLY, SELECT_ADD, SELECT_TOGGLE } SelectMode;

void editor_select(Editor *editor, const uint64_t *ids, size_t count, SelectMode mode);
bool editor_is_selected(const Editor *editor, uint64_t id);
// The numbers of those that have no selected entity above them, in the order of the rows.
IndexVec editor_selected_tops(const Editor *editor, Arena *arena);

// ---- history.c. Changes gather in one step until it is ended.

void editor_end_step(Editor *editor);
void editor_cancel_step(Editor *editor);
// Both open the files that the step was made in, and bring its selection back.
bool editor_undo(Editor *editor);
bool editor_redo(Editor *editor);
// Such as "Move". Empty if there is no step.
Str editor_undo_label(const Editor *editor);
Str editor_redo_label(const Editor *editor);

// ---- values.c. `path` and `json` are as in transaction_set; a null `json` takes the value out of the file.

// With an empty path it changes nothing, but still restarts its entity.
typedef struct Assignment {
    uint64_t id;
    Str path;
    Str json;
} Assignment;

typedef VEC(Assignment) Assignments;

// With `restarts`, they apply to the entities as they were before this step, so a drag leaves no trace of its way.
bool editor_assign(Editor *editor, const char *label, const Assignments *assignments, bool restarts);
// On every selected entity. The path "prefab" swaps an instance's prefab, and keeps its overrides.
bool editor_set(Editor *editor, Str path, Str json);
// Of the data asset. The path has no type in front.
bool editor_set_data(Editor *editor, Str path, Str json);

// ---- facts.c: what the panes show. Entities are the stage's numbers.

// In the sources' space. A reference is the target's number plus one.
Components editor_components(Editor *editor, uint32_t entity, Arena *arena);
// As JSON, with references as addresses.
Str editor_value_text(const Editor *editor, const Type *type, const Value *value, Arena *arena);
// As the file should spell it.
Str editor_address(const Editor *editor, uint32_t entity, Arena *arena);

typedef struct EntityMarks {
    const Document *instance_of; // Null unless it is the root of a nested prefab.
    const Document *source;      // The prefab that an override of it would be applied to. Null if it is the file's own.
    bool is_own;                 // The open file has it under "entities", or it is the root.
    bool is_generated;           // It comes from a scene, which the editor cannot change.
    bool has_overrides;          // Besides an instance's name and place.
} EntityMarks;

EntityMarks editor_marks(const Editor *editor, uint32_t entity);
// Whether the open file sets this, or a part of it. It is an override if the entity's marks have a `source`.
bool editor_file_sets(const Editor *editor, uint32_t entity, Str path, Arena *arena);
bool editor_data_file_sets(const Editor *editor, Str path, Arena *arena);
// What `precast why` says. It may open a new stage, and is valid as long as that is.
bool editor_explain(Editor *editor, uint64_t id, Str path, Explanation *explanation);
// The entity that a diagnostic's place is about, or zero. It may open a new stage.
uint64_t editor_entity_at(Editor *editor, Str file, uint32_t line);

// ---- structure.c. New entities end up selected, unless they are added.

typedef struct NewEntity {
    Str name; // Defaults to the prefab's.
    Str prefab;
    uint64_t parent;     // Zero for the root.
    const Matrix *world; // May be null.
    Str components;      // The JSON of that object. May be empty.
} NewEntity;

// Returns its id, or zero.
uint64_t editor_add(Editor *editor, const NewEntity *entity);
// With their subtrees. This file's references to those become null.
bool editor_remove(Editor *editor, const Ids *ids);
// The selection, as the text of a prefab. Null after an error.
Str editor_copy(Editor *editor, Arena *arena);
// With a zero `parent`, each goes where its original was, if the stage has that place.
bool editor_paste(Editor *editor, Str text, uint64_t parent);
bool editor_duplicate(Editor *editor);
// The selection goes below `parent` and before its child `follower`, or last if that is zero. It stays in place.
bool editor_reparent(Editor *editor, uint64_t parent, uint64_t follower);

// ---- nesting.c. A new file is written at once, and undo leaves it there.

// The selection becomes the prefab `name`, and an instance of that takes its place.
bool editor_make_prefab(Editor *editor, Str name);
// A variant of a prefab, or a data asset with that base.
bool editor_make_variant(Editor *editor, Str base, Str name);
// An empty prefab, or with a `type`, a data asset.
bool editor_make_file(Editor *editor, Str name, Str type);
// Each selected instance becomes entities of this file. Those that it nests stay instances.
bool editor_unpack(Editor *editor);
// Moves an override into the draft of the entity's `source`.
bool editor_apply_override(Editor *editor, uint64_t id, Str path);

// ---- orphans.c. `orphan` is an index into the stage's `orphans`, and `candidate` one into its candidates.

bool editor_settle_orphan(Editor *editor, size_t orphan, size_t candidate);
// For a node that is gone from its scene, when no candidate is right: it is now this entity.
bool editor_settle_orphan_with(Editor *editor, size_t orphan, uint64_t id);
bool editor_drop_orphan(Editor *editor, size_t orphan);

// ---- saving.c and refresh.c

bool editor_has_unsaved(Editor *editor);
// All the drafts, or none.
bool editor_save(Editor *editor);
// Takes in what has changed on the disk. After a conflict, ask, and call it again with the answer.
bool editor_refresh(Editor *editor, pc_conflict_choice choice);

// ---- recovery.c

// Writes all that is unsaved to the state folder. Call it soon after a change, and after a save.
bool editor_keep_unsaved(Editor *editor);
// For a clean end: what was kept is removed.
void editor_forget_unsaved(Editor *editor);
// The assets whose edits a session has left that did not end cleanly. Empty if there is none.
StrVec editor_find_recovery(Editor *editor);
// Brings those back as a step, or discards them. Another session's may follow.
bool editor_recover(Editor *editor, bool accepts);

// ---- sites.c and picking.c

typedef struct Box {
    Vec3 min;
    Vec3 max;
} Box;

Matrix editor_world(Editor *editor, uint32_t entity);
// Of these entities with all below them; of the whole prefab if there are none.
Box editor_bounds(Editor *editor, const Ids *ids);
// Where something that is dropped along the ray lands: on a surface, or else on the ground, or else ahead.
Vec3 editor_drop_point(Editor *editor, const pc_ray *ray);
