// What a command is, and what it is given.
#pragma once

#include "json/writer.h"

typedef enum OptionId {
    OPTION_FOLDER,
    OPTION_JSON,
    OPTION_HELP,
    OPTION_VERSION,
    OPTION_PLATFORM,
    OPTION_INCLUDE,
    OPTION_DEFINE,
    OPTION_THREADS,
    OPTION_LOCKED,
    OPTION_STRICT,
    OPTION_ONLY,
    OPTION_DEPENDANTS,
    OPTION_CACHE,
    OPTION_CACHE_READ_ONLY,
    OPTION_CLUSTER,
    OPTION_VERIFY,
    OPTION_TIMELINE,
    OPTION_NOTIFY,
    OPTION_JUNIT,
    OPTION_REPORT,
    OPTION_BASE,
    OPTION_LIST,
    OPTION_DOT,
    OPTION_LIMIT,
    OPTION_CLEAR,
    OPTION_DROP,
    OPTION_NAME,
    OPTION_PDB,
    OPTION_DEBUGPY,
    OPTION_SERVE,
    OPTION_HEADER,
    OPTION_SCHEMA,
    OPTION_OUTPUT,
    OPTION_WITH_DEPS,
    OPTION_LISTEN,
    OPTION_ATTACHED,
    OPTION_SCREENSHOT,
    OPTION_SIZE,
    OPTION_CAMERA,
    OPTION_TIME,
    OPTION_FORCE,
    OPTION_PARTS,
    OPTION_COUNT
} OptionId;

#define OPTION_BIT(id) ((uint64_t)1 << (id))
#define COMMON_OPTIONS (OPTION_BIT(OPTION_FOLDER) | OPTION_BIT(OPTION_JSON) | OPTION_BIT(OPTION_HELP))
#define PROJECT_OPTIONS \
    (OPTION_BIT(OPTION_PLATFORM) | OPTION_BIT(OPTION_INCLUDE) | OPTION_BIT(OPTION_DEFINE) | OPTION_BIT(OPTION_THREADS))

#define CACHE_OPTIONS (OPTION_BIT(OPTION_CACHE) | OPTION_BIT(OPTION_CACHE_READ_ONLY))

typedef struct Command Command;

// A command fails by reporting an error. DIAG_USAGE makes the exit status 2.
typedef struct Call {
    Arena *arena;
    Diags *diags;
    const Command *command;
    StrVec operands;
    StrVec options[OPTION_COUNT]; // The value of each use.
    Buffer out;
    JsonWriter *json; // Inside the result's object. Null if the output is for people.
    Str summary;      // For people: the last line, after the diagnostics.
} Call;

struct Command {
    const char *name;
    const char *operands;
    size_t least_operands;
    size_t most_operands;
    uint64_t options; // Besides the common ones.
    const char *summary;
    const char *details;
    const char *example;
    void (*run)(Call *call);
};

// It ends with a null.
extern const Command *const commands[];

static inline bool call_has(const Call *call, OptionId option) {
    return call->options[option].count > 0;
}

// The last use counts.
static inline Str call_option(const Call *call, OptionId option) {
    return call_has(call, option) ? *VEC_LAST(&call->options[option]) : (Str){0};
}

void call_usage_error(Call *call, const char *format, ...) PRINTF_LIKE(2);
