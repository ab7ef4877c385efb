// Takes the place of this folder in a build that had no libclang headers.
#include "types/clang/read.h"

bool headers_available(Arena *arena, Str *detail) {
    (void)arena;
    *detail = STR("this Precast was built without libclang's headers");
    return false;
}

Str headers_read(Arena *arena, const HeaderRequest *request) {
    Str detail;
    headers_available(arena, &detail);
    diag_report(request->diags, DIAG_PART_MISSING, place_of_file(request->headers.items[0]),
                "headers cannot be read: %.*s; use a *.types.json file instead", STR_ARG(detail));
    return (Str){0};
}
