// A prefab or data asset, resolved and cooked as the drafts make it, and kept so while their pieces change.
#pragma once

#include "cook/cook.h"
#include "edit/workspace.h"

typedef struct Batch Batch;

// A document whose pieces have been revised.
typedef struct Revised {
    Document *document;
    Occurrences occurrences;
    StrMap by_key; // Into `batches`.
    VEC(Batch *) batches;
} Revised;

// One that a click can settle.
typedef struct Orphan {
    size_t diagnostic; // An index into the stage's.
    Mention mention;
    bool is_gone; // From a scene, so that settling it is a relink.
    StrVec candidates;
    StrVec reasons; // Why each fits.
} Orphan;

typedef struct Stage {
    Listener listener;
    Arena arena;
    Workspace *workspace;
    Found document; // As the disk had it.
    Diags *diags;   // Its warnings.
    VEC(Orphan) orphans;
    PrefabRules rules;
    bool is_prefab;
    Prefab prefab;
    Component data;
    StrVec needs;
    bool is_revised; // Places in its documents no longer fit their texts.
    VEC(Revised) revised;
    Arena cooked_arena;
    Str cooked; // Null while it lags behind.
} Stage;

// Null after an error. Warnings stay in the stage.
Stage *stage_open(Workspace *workspace, Str name, Diags *diags);
// It accepts null.
void stage_close(Stage *stage);

// The whole cooked file. Valid until the next revision.
Str stage_cooked(Stage *stage);

// Whether that document has a part in it. A data asset may have any other as its base.
bool stage_reads(const Stage *stage, Str document);

typedef enum Revising {
    REVISED,
    REVISING_REFUSED, // The pieces have errors, which were reported.
    REVISING_REOPEN   // They change more than numbers: put them in the draft, and open a new stage.
} Revising;

typedef struct StageChange {
    Str delta; // For pc_reload_bytes. Empty if no value has changed.
    IndexVec touched;
} StageChange;

// For a stage that reads the document. It stays as it is unless the result is REVISED. The draft is left to the caller.
Revising stage_revise(Stage *stage, Str document, const Pieces *pieces, Arena *arena, Diags *diags,
                      StageChange *change);
