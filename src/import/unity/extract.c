#include "import/unity/extract.h"

#include "base/hash.h"
#include "base/text.h"

Str unity_meshes_alone(Arena *arena, Str bytes) {
    Buffer out = {.arena = arena};
    bool is_kept = true; // The header is.
    for (Str text = text_decode(arena, bytes); text.size;) {
        Str line = str_cut(&text, '\n');
        is_kept = str_starts_with(line, "--- ") ? str_starts_with(line, "--- !u!43 ") : is_kept;
        if (!is_kept)
            continue;
        buffer_add(&out, line);
        buffer_add_char(&out, '\n');
    }
    return buffer_text(&out);
}

Str unity_meta_for_copy(Arena *arena, Str bytes, Str name) {
    Buffer out = {.arena = arena};
    for (Str text = text_decode(arena, bytes); text.size;) {
        Str line = str_cut(&text, '\n');
        if (str_starts_with(line, "guid:"))
            buffer_format(&out, "guid: %s",
                          digest_hex(arena, digest_join(digest_of(str_trim(line)), digest_of(name))).data);
        else
            buffer_add(&out, line);
        buffer_add_char(&out, '\n');
    }
    return buffer_text(&out);
}
