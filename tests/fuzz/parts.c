#include "fuzz.h"

InputParts split_parts(Arena *arena, Str input) {
    InputParts parts = {0};
    for (Str name = {0};; name = str_copy(arena, str_cut(&input, '\n'))) {
        size_t end = str_find_text(input, STR(PART_MARK));
        VEC_PUSH(arena, &parts, (Part){name, str_copy(arena, str_prefix(input, end))});
        if (end == NOT_FOUND)
            return parts;
        input = str_skip(input, end + strlen(PART_MARK));
    }
}
