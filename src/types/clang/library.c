#include "types/clang/library.h"

#include "os/usual.h"

// NOLINTBEGIN(bugprone-macro-parentheses)
#define CHECK_SIGNATURE(result, name, parameters)                                                                 \
    _Static_assert(_Generic(&clang_##name, result(*) parameters : 1, default : 0), "clang_" #name " has another " \
                                                                                   "type");
#define LOAD_FUNCTION(result, name, parameters) \
    clang->name = (result(*) parameters)require(library, "clang_" #name, &missing);
// NOLINTEND(bugprone-macro-parentheses)

CLANG_FUNCTIONS(CHECK_SIGNATURE)

static Library *open_libclang(Arena *arena, Str *reason) {
    Str chosen = os_variable(arena, "PRECAST_LIBCLANG");
    if (chosen.size)
        return os_library_open(arena, chosen.data, reason);
    *reason = STR("libclang 14 or later was not found");
    return os_usual_libclang(arena);
}

static AnyFunction require(Library *library, const char *name, const char **missing) {
    AnyFunction function = os_library_function(library, name);
    *missing = function ? *missing : name;
    return function;
}

bool clang_load(Arena *arena, Clang *clang, Str *reason) {
    Library *library = open_libclang(arena, reason);
    const char *missing = NULL;
    if (!library)
        return false;
    clang->arena = arena;
    CLANG_FUNCTIONS(LOAD_FUNCTION)
    if (missing)
        *reason = str_format(arena, "the library lacks %s", missing);
    return !missing;
}

Str clang_text(const Clang *clang, CXString string) {
    Str text = str_copy(clang->arena, str_from(clang->getCString(string)));
    clang->disposeString(string);
    return text;
}

typedef struct Collector {
    Arena *arena;
    Cursors cursors;
} Collector;

static enum CXVisitorResult collect_field(CXCursor cursor, CXClientData user) {
    Collector *collector = user;
    VEC_PUSH(collector->arena, &collector->cursors, cursor);
    return CXVisit_Continue;
}

static enum CXChildVisitResult collect_child(CXCursor cursor, CXCursor parent, CXClientData user) {
    (void)parent;
    collect_field(cursor, user);
    return CXChildVisit_Continue;
}

Cursors clang_children(const Clang *clang, CXCursor parent) {
    Collector collector = {.arena = clang->arena};
    clang->visitChildren(parent, collect_child, &collector);
    return collector.cursors;
}

Cursors clang_fields(const Clang *clang, CXType record) {
    Collector collector = {.arena = clang->arena};
    clang->Type_visitFields(record, collect_field, &collector);
    return collector.cursors;
}
