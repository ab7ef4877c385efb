// An FBX file is a tree of named records, each with a list of values.
//
// Binary records say where they end, so they are read in place and only when asked for: there is no tree in memory.
// An ASCII file is first turned into the binary form, so that all the rest has one encoding to read.
#pragma once

#include "import/import.h"

typedef struct FbxFile {
    Import *import;
    Str bytes;
    size_t first_record;
    uint32_t version;
    bool wide_headers;
    bool big_endian;
    Str text; // Of an ASCII file; otherwise null.
} FbxFile;

// Offsets into the bytes. Zero is a record that is not there, which has no values and no children.
typedef struct FbxRecord {
    uint32_t start;
    uint32_t values;
    uint32_t children;
    uint32_t end;
} FbxRecord;

typedef enum FbxValueKind { FBX_NONE, FBX_INTEGER, FBX_REAL, FBX_LETTER, FBX_BYTES, FBX_ARRAY } FbxValueKind;

typedef struct FbxValue {
    FbxValueKind kind;
    char type;
    bool compressed;
    uint32_t count;  // Of an array's items.
    int64_t integer; // A number has both this and `real`.
    double real;
    Str bytes;
} FbxValue;

void fbx_open(Import *import, FbxFile *file);
void fbx_convert_ascii(FbxFile *file);

// Its children are the top-level records.
FbxRecord fbx_root(const FbxFile *file);
FbxRecord fbx_record_at(const FbxFile *file, uint32_t offset, uint32_t parent_end);

#define FBX_EACH_CHILD(child, file, parent)                                                     \
    for (FbxRecord child = fbx_record_at(file, (parent).children, (parent).end); (child).start; \
         (child) = fbx_record_at(file, (child).end, (parent).end))

static inline Str fbx_name(const FbxFile *file, FbxRecord record) {
    uint32_t name = record.start + (file->wide_headers ? 25 : 13);
    return record.start ? (Str){file->bytes.data + name, record.values - name} : (Str){0};
}

FbxRecord fbx_child(const FbxFile *file, FbxRecord parent, const char *name);

// Takes the next value off a record. Past the last one, the kind is FBX_NONE.
FbxValue fbx_take_value(const FbxFile *file, FbxRecord *record);
// The first value of a child.
FbxValue fbx_child_value(const FbxFile *file, FbxRecord parent, const char *name);
// A string as UTF-8, with ASCII files' escapes decoded. It lives as long as the scene.
Str fbx_text(const FbxFile *file, Str raw);

Place fbx_place(const FbxFile *file, FbxRecord record);
_Noreturn void fbx_fail(const FbxFile *file, FbxRecord record, const char *format, ...) PRINTF_LIKE(3);

// Stored with the size of `width` bytes, in the file's byte order.
uint64_t fbx_load_bits(const FbxFile *file, const char *bytes, size_t width);
