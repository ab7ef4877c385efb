// How importers, generators and cookers reach anything outside their own input.
//
// They stay pure: the pipeline supplies this interface and records each lookup, misses included, and that is how the
// build learns a job's dependencies. What it returns lives as long as the job.
#pragma once

#include "base/diag.h"
#include "base/suggest.h"

struct KnownPath;
struct Space;
struct Type;
struct Value;
struct ValueReader;

typedef enum Outcome {
    OUTCOME_FOUND,
    OUTCOME_MISSING,
    OUTCOME_WRONG_CASE, // `name` has the right spelling.
    OUTCOME_UNREADABLE, // `reason` says why.
    OUTCOME_BROKEN      // It is part of an asset that has errors of its own.
} Outcome;

typedef struct FoundRow {
    // Reports faults to `diags` at their cells. The value reader's own list is scratch.
    void (*read)(const struct FoundRow *row, struct ValueReader *reader, const struct Type *type, Diags *diags,
                 struct Value *value);
} FoundRow;

typedef struct Found {
    Outcome outcome;
    Str name;
    Str file; // For diagnostics.
    Str bytes;
    Str reason;
    Str owner;                    // The asset's name without its part, if there is such an asset.
    Str part;                     // What follows the "#", as it is written.
    const struct KnownPath *past; // Of a part that has one.
    Str kind;                     // "prefab", "mesh", "file", or a data asset's type. If missing, what its ending says.
    StrVec slots;                 // A mesh's material slots.
    Str usage;                    // A texture's, such as "normal". Empty for an image, which can serve as any.
    Diagnostics faults;           // Why a scene's texture cannot be made. Whoever needs it reports them.
    bool is_not_cooked;
    bool generated;     // The bytes were made from `file`, and have no lines in it.
    bool is_translated; // `file` is another engine's.
    bool is_part;       // The name asks for something in a file that exists. If that is missing, `name` is the nearest.
    const FoundRow *row; // If the document is a row of a table.
} Found;

typedef enum PathUse {
    PATH_KIND, // Whether it is a folder, a file of some size, or nothing.
    PATH_LISTING,
    PATH_CONTENT
} PathUse;

typedef struct Reader Reader;

struct Reader {
    // By its path from the project's folder.
    Found (*read_file)(Reader *reader, Str path);
    // By name, without the bytes.
    Found (*find_asset)(Reader *reader, Str name);
    // By name, with the JSON of a prefab or data asset.
    Found (*read_document)(Reader *reader, Str name);
    void (*offer_assets)(Reader *reader, Suggestions *suggestions);
    // Says that read_document will follow, so that an idle core can start on it.
    void (*expect_document)(Reader *reader, Str name);
    // What a scene's record says of a path, for a ThingKind; null if it has no past. If the caller knows the path to be
    // a key, the record's past counts as an input only if something is renamed.
    const struct KnownPath *(*find_path)(Reader *reader, Str scene, int kind, Str path, bool is_key);
    // A component or data type by its present or former name, or null.
    const struct Type *(*find_type)(Reader *reader, Str name);
    // Each of those in turn, then null. The caller may rely on their names and their fields' names only.
    const struct Type *(*list_type)(Reader *reader, size_t index);
    // Like find_asset, but it does not look for the part or the kind, so it waits for no other job.
    Found (*find_owner)(Reader *reader, Str name);
    // The names of the scenes, prefabs and data assets that match, sorted.
    StrVec (*list_assets)(Reader *reader, Str glob);
    // For what a child process reads from the disk itself.
    void (*note_path)(Reader *reader, Str path, PathUse use);
    // The spellings under which a path that a child process used must be read or noted. There is at least one.
    StrVec (*spell_path)(Reader *reader, Str path);
    // Offers the assets in the wrong name's own folder. Unlike offer_assets it records them, as a warning needs.
    void (*offer_neighbours)(Reader *reader, Suggestions *suggestions);
    // Whether a missing asset is an error. Ask only on meeting one, so that no other job depends on the answer.
    bool (*is_strict)(Reader *reader);
    // The platform's. Null if it is the sources' own.
    const struct Space *(*find_space)(Reader *reader);
    // The name of the texture that an image gives for a usage. Any other asset keeps its name.
    Str (*name_texture)(Reader *reader, Str name, Str usage);
    // The asset whose Unity .meta has the guid, or nothing. If several have it, the nearest to the file that asks.
    Str (*find_guid)(Reader *reader, Str guid, Str asking_file);
    // Whether a scene may name this file: it is in the project's folder, or one that the settings list. May be null.
    bool (*reaches)(Reader *reader, Str path);
};

// Before a guid that no .meta has, to make an asset's name of it.
#define UNKNOWN_GUID_PREFIX "missing-"

Diagnostic *report_missing_asset(Diags *diags, Str name, Place place, const Suggestions *nearest);

// Both return whether it was found, and otherwise report why at the place that asked for it.
bool found_file_or_report(const Found *found, Str path, Place place, Diags *diags);
bool found_asset_or_report(Reader *reader, const Found *found, Str name, Place place, Diags *diags);
