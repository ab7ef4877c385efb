#include "live/server/hub.h"

static Str path_of(const Hub *hub, Arena *arena, uint64_t id) {
    return str_format(arena, "%.*s/" PCF_FILE_NAME, STR_ARG(hub->cooked_folder), (unsigned long long)id);
}

// `name` may be null. It is read from the same open file, since a cycle may replace that at any time.
static pcf_header read_head(const Hub *hub, Arena *arena, uint64_t id, Str *name) {
    FileSystem *fs = os_disk();
    FileHandle file;
    pcf_header header = {0};
    if (fs->open(fs, path_of(hub, arena, id), false, &file) != 0)
        return header;
    if (fs->read_at(fs, file, 0, &header, sizeof header) != 0)
        header = (pcf_header){0};
    uint64_t start = (uint64_t)header.strings.offset + header.name;
    size_t size = name && start < header.size ? MIN(header.size - start, PCL_LONGEST_HEAD) : 0;
    char *text = ARENA_ARRAY(arena, char, size + 1);
    if (size && fs->read_at(fs, file, start, text, size) == 0)
        *name = str_from(text);
    fs->close(fs, file);
    return header;
}

pcf_header cooked_header(const Hub *hub, uint64_t id) {
    Arena scratch = {0};
    pcf_header header = read_head(hub, &scratch, id, NULL);
    arena_free(&scratch);
    return header;
}

Str cooked_name(const Hub *hub, Arena *arena, uint64_t id) {
    Str name = {0};
    read_head(hub, arena, id, &name);
    return name;
}

Str cooked_bytes(const Hub *hub, Arena *arena, uint64_t id) {
    Str bytes;
    return os_disk()->read(os_disk(), arena, path_of(hub, arena, id), &bytes) == 0 ? bytes : (Str){0};
}
