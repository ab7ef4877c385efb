#include "json/regex_module.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

enum { MAX_HEAP_KIB = 64 * 1024 };

struct RegexEngine {
    pcre2_compile_context *compiling;
    pcre2_match_context *matching;
    pcre2_match_data *match;
    int64_t steps;
    size_t position;
};

static void keep(void *memory, void *user) {
    (void)memory;
    (void)user;
}

// PCRE2's own limit starts again at each place in the text, so it would not bound a search.
static int count_steps(pcre2_callout_block *block, void *user) {
    RegexEngine *engine = user;
    size_t at = block->current_position;
    engine->steps -= 1 + (int64_t)(at > engine->position ? at - engine->position : 0);
    engine->position = at;
    return engine->steps < 0 ? PCRE2_ERROR_CALLOUT : 0;
}

static RegexEngine *create(void *(*allocate)(size_t size, void *user), void *user) {
    pcre2_general_context *memory = pcre2_general_context_create(allocate, keep, user);
    RegexEngine *engine = allocate(sizeof *engine, user);
    *engine = (RegexEngine){pcre2_compile_context_create(memory), pcre2_match_context_create(memory),
                            .match = pcre2_match_data_create(1, memory)};
    pcre2_set_newline(engine->compiling, PCRE2_NEWLINE_ANYCRLF);
    pcre2_set_compile_extra_options(engine->compiling, PCRE2_EXTRA_ALT_BSUX);
    pcre2_set_callout(engine->matching, count_steps, engine);
    pcre2_set_match_limit(engine->matching, UINT32_MAX);
    pcre2_set_heap_limit(engine->matching, MAX_HEAP_KIB);
    return engine;
}

static const Regex *compile(RegexEngine *engine, const char *pattern, size_t size, char *reason, size_t reason_size) {
    const uint32_t like_ecma = PCRE2_ALT_BSUX | PCRE2_ALLOW_EMPTY_CLASS | PCRE2_MATCH_UNSET_BACKREF |
                               PCRE2_DOLLAR_ENDONLY | PCRE2_NEVER_BACKSLASH_C;
    int error = 0;
    PCRE2_SIZE offset = 0;
    pcre2_code *code =
        pcre2_compile((PCRE2_SPTR)pattern, size, like_ecma | PCRE2_UTF | PCRE2_MATCH_INVALID_UTF | PCRE2_AUTO_CALLOUT,
                      &error, &offset, engine->compiling);
    if (!code)
        pcre2_get_error_message(error, (PCRE2_UCHAR *)reason, reason_size);
    return (const Regex *)code;
}

static RegexResult search(RegexEngine *engine, const Regex *regex, const char *text, size_t size, int64_t *steps) {
    engine->steps = *steps;
    engine->position = 0;
    int result = pcre2_match((const pcre2_code *)regex, (PCRE2_SPTR)text, size, 0, 0, engine->match, engine->matching);
    *steps = engine->steps;
    return result >= 0 ? REGEX_MATCHES : result == PCRE2_ERROR_NOMATCH ? REGEX_DIFFERS : REGEX_GAVE_UP;
}

RegexEntry precast_regex;

const RegexFunctions *precast_regex(void) {
    static const RegexFunctions functions = {create, compile, search};
    return &functions;
}
