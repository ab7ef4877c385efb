// What one run of a job read and made. If the inputs are the same today, so is everything else.
#pragma once

#include "build/build.h"

typedef enum InputSource { INPUT_FILE, INPUT_FACT, INPUT_PRODUCT } InputSource;

typedef struct Input {
    uint8_t source;
    uint8_t topic; // Of a fact; the kind of a product's job.
    Str subject;   // A path, a fact's key, or a job's subject.
    Str product;
    Digest digest;
} Input;

// A product or an output.
typedef struct Artifact {
    Str name;
    Digest digest;
    uint64_t size;
    Str bytes;        // A saved record has them only if they are not apart.
    uint8_t is_apart; // In a file or a blob.
} Artifact;

typedef VEC(Artifact) Artifacts;

typedef struct Record {
    VEC(Input) inputs;  // In the order of reading: a later one may mean nothing once an earlier one has changed.
    Artifacts products; // Both by name.
    Artifacts outputs;
    VEC(JobName) follow_ups;
    Diagnostics diagnostics;
    uint8_t needs_visits; // Every full build must visit the job.
} Record;

Str record_save(Arena *arena, const Record *record);
// It points into the bytes. False if they end early.
bool record_load(Arena *arena, Str bytes, Record *record);

void input_transfer(Wire *wire, Input *input);
void diagnostics_transfer(Wire *wire, Diagnostics *diagnostics);

// Null if there is none.
const Artifact *artifact_named(const Artifacts *artifacts, Str name);

static inline JobName input_job(const Input *input) {
    return (JobName){input->topic, input->subject};
}
