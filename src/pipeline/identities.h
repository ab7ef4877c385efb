// A scene's identity file in the build: a job matches, and the driver saves what it found.
#pragma once

#include "pipeline/jobs.h"
#include "pipeline/sources.h"
#include "prefab/identity/lineage.h"

// The import's, and the identifying job's.
#define PRODUCT_THINGS STR("things")
#define PRODUCT_KEYS STR("keys")
#define PRODUCT_LINEAGE STR("lineage")
#define PRODUCT_RENAMES STR("renames") // Only if a key is not today's path.

typedef struct SceneIdentity {
    Identified identified;
    bool is_recorded; // No rule has turned its record off.
    Str file;
    Str bytes; // Null if there is no such file.
} SceneIdentity;

// Matches the scene against its record. False if either is broken; a broken scene has its own error.
bool scene_identify(Run *run, const Asset *scene, Diags *diags, SceneIdentity *identity);

// The step that saves the record. False if it is up to date.
bool scene_record_step(Arena *arena, const SceneIdentity *identity, SourceStep *step);

// For each scene that the build reached.
void identities_save(Pipeline *pipeline);
