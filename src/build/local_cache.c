#include "build/local_cache.h"

#include "base/path.h"
#include "base/text.h"
#include "build/shelf_folder.h"
#include "os/usual.h"

#define USUAL_LIMIT ((uint64_t)10 << 30)

enum { BLOCK_SIZE = 4096 };

typedef struct LocalShelf {
    Shelf shelf;
    uint64_t limit;
    uint64_t uncounted; // Written since the tally was brought up to date.
} LocalShelf;

typedef struct CachedFile {
    Str path;
    FileStamp stamp;
} CachedFile;

typedef VEC(CachedFile) CachedFiles;

Str local_cache_folder(Arena *arena) {
    Str caches = os_user_folder(arena, USER_CACHES);
    return caches.size ? path_join(arena, caches, STR("precast")) : caches;
}

bool size_from_text(Str text, uint64_t *bytes) {
    double value = 0;
    double place = 0;
    size_t digits = 0;
    for (text = str_trim(text); text.size && (char_is_digit(text.data[0]) || (text.data[0] == '.' && place == 0));
         text = str_skip(text, 1)) {
        place = text.data[0] == '.' ? 1 : place * 10;
        if (text.data[0] != '.' && ++digits)
            value = value * 10 + (text.data[0] - '0');
    }
    text = str_trim(text);
    size_t unit = text.size ? str_find(STR("kmgt"), char_lower(text.data[0])) + 1 : 0;
    text = str_skip(text, unit > 0);
    value = value / MAX(place, 1) * (double)((uint64_t)1 << (10 * unit));
    *bytes = value < 1e18 ? (uint64_t)value : 0;
    return digits && value < 1e18 &&
           (!text.size || str_equal_folded(text, STR("b")) || (unit && str_equal_folded(text, STR("ib"))));
}

static bool read_size(Arena *arena, Str folder, const char *name, uint64_t *bytes) {
    Str text;
    return os_disk()->read(os_disk(), arena, path_join(arena, folder, str_from(name)), &text) == 0 &&
           size_from_text(text_decode(arena, text), bytes);
}

static int write_size(Arena *arena, Str folder, const char *name, uint64_t bytes) {
    return os_disk()->write(os_disk(), path_join(arena, folder, str_from(name)),
                            str_format(arena, "%llu\n", (unsigned long long)bytes), WRITE_QUICKLY);
}

uint64_t local_cache_limit(Arena *arena, Str folder) {
    uint64_t limit;
    return read_size(arena, folder, "limit", &limit) ? limit : USUAL_LIMIT;
}

int local_cache_set_limit(Arena *arena, Str folder, uint64_t bytes) {
    return write_size(arena, folder, "limit", bytes);
}

static uint64_t size_on_disk(uint64_t size) {
    return (size + BLOCK_SIZE - 1) / BLOCK_SIZE * BLOCK_SIZE;
}

static void add_files(Arena *arena, Str folder, CachedFiles *files, CacheUsage *usage) {
    FileSystem *fs = os_disk();
    FolderListing listing;
    if (fs->list(fs, arena, folder, &listing))
        return;
    for (size_t i = 0; i < listing.count; i++) {
        Str path = path_join(arena, folder, listing.items[i].name);
        FileInfo info;
        if (fs->stat(fs, path, &info) || info.is_folder)
            continue;
        VEC_PUSH(arena, files, (CachedFile){path, info.stamp});
        usage->files++;
        usage->bytes += size_on_disk(info.stamp.size);
    }
}

static int compare_ages(const void *a, const void *b) {
    return COMPARE(((const CachedFile *)a)->stamp.modified, ((const CachedFile *)b)->stamp.modified);
}

// It makes room to spare, so that the next build need not count again.
static int trim_locked(Arena *arena, Str folder, uint64_t limit, CacheUsage *left) {
    CachedFiles files = {0};
    *left = (CacheUsage){0};
    add_files(arena, path_join(arena, folder, STR("ac")), &files, left);
    add_files(arena, path_join(arena, folder, STR("cas")), &files, left);
    VEC_SORT(&files, compare_ages);
    uint64_t goal = left->bytes > limit ? limit / 5 * 4 : limit;
    for (size_t i = 0; i < files.count && (left->bytes > goal || limit == 0); i++) {
        int error = os_disk()->remove(os_disk(), files.items[i].path);
        if (error && !os_error_is_missing(error))
            return error;
        left->files--;
        left->bytes -= size_on_disk(files.items[i].stamp.size);
    }
    return write_size(arena, folder, "tally", left->bytes);
}

// With `added`, it trusts the tally as long as that is below the limit.
static int keep_within(Str folder, uint64_t limit, uint64_t added, CacheUsage *left) {
    Arena arena = {0};
    FileLock lock;
    uint64_t tally;
    int error = os_lock(path_join(&arena, folder, STR("lock")), true, &lock);
    if (!error && added && read_size(&arena, folder, "tally", &tally) && tally + added <= limit)
        error = write_size(&arena, folder, "tally", tally + added);
    else if (!error)
        error = trim_locked(&arena, folder, limit, left);
    os_unlock(&lock);
    arena_free(&arena);
    return error;
}

int local_cache_trim(Str folder, uint64_t limit, CacheUsage *left) {
    return keep_within(folder, limit, 0, left);
}

static ShelfReply store(Shelf *shelf, Arena *arena, Str key, Str bytes) {
    LocalShelf *local = (LocalShelf *)shelf;
    ShelfReply reply = shelf_folder_store(shelf, arena, key, bytes);
    monitor_enter(shelf->lock);
    local->uncounted += reply.is_done ? size_on_disk(bytes.size) : 0;
    uint64_t added = local->uncounted > local->limit / 10 ? local->uncounted : 0;
    local->uncounted -= added;
    monitor_leave(shelf->lock);
    if (added)
        keep_within(shelf->label, local->limit, added, &(CacheUsage){0});
    return reply;
}

static void count_the_rest(Shelf *shelf) {
    const LocalShelf *local = (LocalShelf *)shelf;
    if (local->uncounted)
        keep_within(shelf->label, local->limit, local->uncounted, &(CacheUsage){0});
}

Shelf *local_cache_open(Arena *arena, Str folder) {
    LocalShelf *local = ARENA_NEW(arena, LocalShelf);
    local->limit = local_cache_limit(arena, folder);
    if (local->limit == 0)
        return NULL;
    shelf_folder_init(&local->shelf, arena, folder);
    local->shelf.store = store;
    local->shelf.close = count_the_rest;
    return &local->shelf;
}
