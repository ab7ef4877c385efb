#include "pipeline/plain_files.h"

#include "base/path.h"

#include <errno.h>

// The path as the disk spells it, or nothing.
static Str spelling_on_disk(const PlainReader *plain, Str path) {
    Str spelt = {0};
    while (path.size) {
        Str step = str_cut(&path, '/');
        Str match = str_is(step, "..") ? step : (Str){0};
        FolderListing listing = {0};
        if (!match.size)
            plain->fs->list(plain->fs, plain->arena, path_join(plain->arena, plain->root, spelt), &listing);
        for (size_t i = 0; i < listing.count && !str_equal(match, step); i++)
            if (str_equal_folded(listing.items[i].name, step))
                match = listing.items[i].name;
        if (!match.size)
            return (Str){0};
        spelt = path_join(plain->arena, spelt, match);
    }
    return spelt;
}

Found plain_file_found(const PlainReader *plain, Str path, Str bytes, int error) {
    Found found = {OUTCOME_FOUND, .name = path, .file = path, .kind = STR("file")};
    error = !error && plain->root.size && os_is_misspelt(plain->root, path) ? ENOENT : error;
    if (!error) {
        found.bytes = bytes;
    } else if (os_error_is_missing(error)) {
        Str spelt = path_is_absolute(path) ? (Str){0} : spelling_on_disk(plain, path);
        found.outcome = spelt.size && !str_equal(spelt, path) ? OUTCOME_WRONG_CASE : OUTCOME_MISSING;
        found.name = spelt;
    } else {
        found.outcome = OUTCOME_UNREADABLE;
        found.reason = str_from(os_error_text(error));
    }
    return found;
}

static Found read_file(Reader *reader, Str path) {
    PlainReader *plain = (PlainReader *)reader;
    Str bytes = {0};
    int error = plain->fs->read(plain->fs, plain->arena, path_join(plain->arena, plain->root, path), &bytes);
    return plain_file_found(plain, path, bytes, error);
}

PlainReader plain_reader(Arena *arena, FileSystem *fs, Str root) {
    return (PlainReader){{.read_file = read_file}, arena, fs, root};
}
