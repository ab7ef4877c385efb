// Where a cache keeps its bytes: a folder, a web server or a bucket, with entries under ac/ and blobs under cas/.
//
// Any thread may call. Trouble never fails a build: the shelf stops trying, and says so once when it is closed.
#pragma once

#include "base/diag.h"
#include "os/files.h"
#include "os/threads.h"
#include "os/usual.h"

typedef struct Shelf Shelf;

// Zero if what was asked for is not there.
typedef struct ShelfReply {
    bool is_done;
    Str failure;
} ShelfReply;

struct Shelf {
    ShelfReply (*fetch)(Shelf *shelf, Arena *arena, Str key, Str *bytes);
    ShelfReply (*store)(Shelf *shelf, Arena *arena, Str key, Str bytes);
    void (*close)(Shelf *shelf);
    Str label; // Its address, without credentials.
    bool is_read_only;
    // The team's blobs are packed harder, and named by SHA-256, which Bazel's servers check. Null for the local cache.
    Sha256 *sha256;
    Monitor *lock; // Guards the rest.
    Arena arena;
    Str trouble;
    bool cannot_read;
    bool cannot_write;
};

// The address is a folder, or a URL that starts with file, http, https or s3. Credentials come from the environment.
Shelf *shelf_open_team(Arena *arena, Str address, bool is_read_only);
// It takes null too.
void shelf_close(Shelf *shelf, Diags *diags);

bool shelf_can_write(Shelf *shelf);
void shelf_found_damage(Shelf *shelf);

// An entry can be replaced. Its name is 64 hexadecimal digits.
bool shelf_get_entry(Shelf *shelf, Arena *arena, Str name, Str *bytes);
bool shelf_put_entry(Shelf *shelf, Arena *arena, Str name, Str bytes);

// A blob is named by its content, and checked against that name.
bool shelf_get_blob(Shelf *shelf, Arena *arena, Str name, Str *bytes);
// Stores the pieces in a row, and returns the name. Empty if it cannot.
Str shelf_put_blob(Shelf *shelf, Arena *arena, const StrVec *pieces);

// For the kinds of shelf.
void shelf_init(Shelf *shelf, Arena *arena, Str label);
void shelf_give_up(Shelf *shelf, Str reason);
Str shelf_hash(const Shelf *shelf, Arena *arena, Str bytes);
