// Regular expressions as ECMA-262 writes them. PCRE2 does the work, in a module that is loaded on first use.
#pragma once

#include <stddef.h>
#include <stdint.h>

#define REGEX_MODULE "regex"
#define REGEX_ENTRY "precast_regex"

typedef struct RegexEngine RegexEngine;
typedef struct Regex Regex;

typedef enum RegexResult { REGEX_DIFFERS, REGEX_MATCHES, REGEX_GAVE_UP } RegexResult;

typedef struct RegexFunctions {
    // All memory comes from `allocate`, which cannot fail, and none is given back. Keep an engine to one thread.
    RegexEngine *(*create)(void *(*allocate)(size_t size, void *user), void *user);
    // Null if the pattern is wrong, and then `reason` says why.
    const Regex *(*compile)(RegexEngine *engine, const char *pattern, size_t size, char *reason, size_t reason_size);
    // Looks anywhere in the text. It takes its work from `steps`, and gives up when there are none left.
    RegexResult (*search)(RegexEngine *engine, const Regex *regex, const char *text, size_t size, int64_t *steps);
} RegexFunctions;

typedef const RegexFunctions *RegexEntry(void);

// schema_load.c. An `allocate` whose user is an arena.
void *regex_allocate(size_t size, void *arena);
