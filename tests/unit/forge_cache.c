// Replaces a text by another of its length in each entry of a team's cache, and seals the entry again.
// Usage: forge_cache FOLDER OLD NEW. It prints how many it changed.
#include "base/path.h"
#include "build/shelf.h"

#include <stdio.h>

int main(int count, char **words) {
    if (count != 4 || strlen(words[2]) != strlen(words[3]))
        return 2;
    Arena arena = {0};
    Shelf *shelf = shelf_open_team(&arena, str_from(words[1]), false);
    FolderListing entries = {0};
    size_t changed = 0;
    os_disk()->list(os_disk(), &arena, path_join(&arena, str_from(words[1]), STR("ac")), &entries);
    for (size_t i = 0; i < entries.count; i++) {
        Str bytes = {0};
        shelf_get_entry(shelf, &arena, entries.items[i].name, &bytes);
        size_t at = str_find_text(bytes, str_from(words[2]));
        if (at == NOT_FOUND)
            continue;
        for (size_t k = 0; words[3][k]; k++)
            ((char *)bytes.data)[at + k] = words[3][k];
        changed += shelf_put_entry(shelf, &arena, entries.items[i].name, bytes);
    }
    printf("%zu\n", changed);
    shelf_close(shelf, diags_create(&arena));
    arena_free(&arena);
    return 0;
}
