// The digests of files, kept beside their stamps so that an unchanged file need not be read. Any thread may call.
#pragma once

#include "base/hash.h"
#include "base/map.h"
#include "base/wire.h"
#include "os/files.h"
#include "os/threads.h"

typedef struct KnownFile {
    Str path;
    FileStamp stamp;
    Digest digest;
    bool is_trusted; // The stamp vouches for the digest.
    bool is_checked; // The digest is from this build.
    bool is_own;     // This build wrote it.
} KnownFile;

typedef struct Stamps {
    FileSystem *fs;
    Str root;
    Arena arena;
    Monitor *lock;
    VEC(KnownFile) files;
    StrMap by_path;
    bool has_news; // Worth saving.
} Stamps;

void stamps_open(Stamps *stamps, FileSystem *fs, Str root);
void stamps_close(Stamps *stamps);

// With `prune`, files that this build did not look at are left out.
void stamps_save(Stamps *stamps, Wire *wire, bool prune);
void stamps_load(Stamps *stamps, Wire *wire);

// Zero for a missing file. Each file is looked at once in a build.
Digest stamps_digest(Stamps *stamps, Str path);

// These return zero or an errno value. `digest` is of the bytes that were really read.
int stamps_read(Stamps *stamps, Arena *arena, Str path, Str *bytes, Digest *digest);
// Leaves the file alone if it has these bytes.
int stamps_write(Stamps *stamps, Str path, Str bytes, Digest digest);
int stamps_remove(Stamps *stamps, Str path);
