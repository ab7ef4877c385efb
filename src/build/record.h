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

typedef struct Product {
    Str name;
    Digest digest;
    Str bytes; // Unless they are in the store.
    bool is_stored;
} Product;

typedef struct Output {
    Str name;
    Digest digest;
    uint64_t size;
} Output;

typedef struct Record {
    VEC(Input) inputs;     // In the order of reading: a later one may mean nothing once an earlier one has changed.
    VEC(Product) products; // By name.
    VEC(Output) outputs;   // By name.
    Product bundle;        // The outputs' bytes in a row, to restore them from.
    VEC(JobName) follow_ups;
    VEC(Diagnostic) diagnostics;
} Record;

Str record_save(Arena *arena, const Record *record);
// It points into the bytes.
Record record_load(Arena *arena, Str bytes);

// Both return null if there is none.
const Product *record_product(const Record *record, Str name);
const Output *record_output(const Record *record, Str name);

static inline JobName input_job(const Input *input) {
    return (JobName){input->topic, input->subject};
}
