// Nobody can rename a folder while one below it is open. So the root is opened once for all that is below it, and only
// a folder elsewhere is opened by itself. A watch is then just a number for a folder's path.
#include "os/watch.h"

#include "base/map.h"
#include "base/path.h"
#include "os/bell.h"
#include "os/system.h"
#include "os/windows/win32.h"

// More cannot be had over a network.
enum { NEWS_ROOM = 64 << 10 };
enum { SHORT_STEM = 8, SHORT_EXTENSION = 3 };

typedef struct Tree {
    Str folder;
    bool is_deep;
    HANDLE handle; // Null unless it is being read.
    OVERLAPPED read;
    DWORD news[NEWS_ROOM / sizeof(DWORD)];
} Tree;

typedef struct Watch {
    Tree *tree;
    bool is_on;
} Watch;

typedef struct WatchedTrees {
    Arena arena;
    Str root;
    VEC(Tree *) trees;
    StrMap trees_by_folder;
    VEC(Watch) watches;
    StrMap watches_by_folder;
} WatchedTrees;

WatchQueue os_watch_open(Str root) {
    Arena arena = {0};
    WatchedTrees *all = ARENA_NEW(&arena, WatchedTrees);
    all->arena = arena;
    all->root = os_real_path(&all->arena, root);
    return (WatchQueue){os_bell_open(), all};
}

static void close_tree(Tree *tree) {
    if (!tree->handle)
        return;
    // GetOverlappedResult would wait for the bell, which may be ringing for another tree.
    if (CancelIoEx(tree->handle, &tree->read))
        while (!HasOverlappedIoCompleted(&tree->read))
            Sleep(1);
    CloseHandle(tree->handle);
    tree->handle = NULL;
}

void os_watch_close(WatchQueue queue) {
    if (!queue.trees)
        return;
    for (size_t i = 0; i < queue.trees->trees.count; i++)
        close_tree(queue.trees->trees.items[i]);
    os_bell_close(queue.handle);
    Arena arena = queue.trees->arena;
    arena_free(&arena);
}

// It silences the bell, which all trees share.
static bool begin_read(WatchQueue queue, Tree *tree) {
    DWORD changes = FILE_NOTIFY_CHANGE_FILE_NAME | FILE_NOTIFY_CHANGE_DIR_NAME | FILE_NOTIFY_CHANGE_ATTRIBUTES |
                    FILE_NOTIFY_CHANGE_SIZE | FILE_NOTIFY_CHANGE_LAST_WRITE;
    tree->read = (OVERLAPPED){.hEvent = AS_HANDLE(queue.handle)};
    return ReadDirectoryChangesW(tree->handle, tree->news, NEWS_ROOM, tree->is_deep, changes, NULL, &tree->read, NULL);
}

static const char *open_tree(Arena *scratch, WatchQueue queue, Tree *tree) {
    if (str_starts_with(tree->folder, "//"))
        return "it is on a network";
    HANDLE handle = CreateFileW(long_path(scratch, tree->folder), FILE_LIST_DIRECTORY, SHARE_ALL, NULL, OPEN_EXISTING,
                                FILE_FLAG_BACKUP_SEMANTICS | FILE_FLAG_OVERLAPPED, NULL);
    tree->handle = handle == INVALID_HANDLE_VALUE ? NULL : handle;
    const char *reason = tree->handle && begin_read(queue, tree) ? NULL : os_error_text(last_error());
    if (reason)
        close_tree(tree);
    os_bell_ring(queue.handle);
    return reason;
}

static Tree *tree_for(WatchedTrees *all, Str folder) {
    bool is_deep = all->root.size && path_is_below(folder, all->root, &(Str){0});
    uint32_t index = str_map_get(&all->trees_by_folder, is_deep ? all->root : folder);
    if (index != NO_INDEX)
        return all->trees.items[index];
    Tree *tree = ARENA_NEW(&all->arena, Tree);
    tree->folder = is_deep ? all->root : str_copy(&all->arena, folder);
    tree->is_deep = is_deep;
    str_map_add(&all->arena, &all->trees_by_folder, tree->folder, (uint32_t)all->trees.count);
    VEC_PUSH(&all->arena, &all->trees, tree);
    return tree;
}

static int switch_on(WatchedTrees *all, Tree *tree, Str folder) {
    uint32_t index = str_map_get(&all->watches_by_folder, folder);
    if (index == NO_INDEX) {
        index = str_map_add(&all->arena, &all->watches_by_folder, str_copy(&all->arena, folder),
                            (uint32_t)all->watches.count);
        VEC_PUSH(&all->arena, &all->watches, (Watch){0});
    }
    all->watches.items[index] = (Watch){tree, true};
    return (int)index;
}

int os_watch_add(WatchQueue queue, Str folder, const char **reason) {
    Arena scratch = {0};
    Str real = os_real_path(&scratch, folder);
    Tree *tree = real.size ? tree_for(queue.trees, real) : NULL;
    // The handle would follow a folder that was moved away. The root cannot be, while it is the current folder.
    if (tree && tree->handle && !tree->is_deep && !system_is_file(real, (FileHandle)tree->handle))
        close_tree(tree);
    *reason = tree && !tree->handle ? open_tree(&scratch, queue, tree) : NULL;
    int watch = tree && tree->handle ? switch_on(queue.trees, tree, real) : NO_WATCH;
    arena_free(&scratch);
    return watch;
}

void os_watch_remove(WatchQueue queue, int watch) {
    Watch *removed = &queue.trees->watches.items[watch];
    removed->is_on = false;
    if (!removed->tree->is_deep)
        close_tree(removed->tree);
}

static uint32_t watch_of(const WatchedTrees *all, Str folder) {
    uint32_t index = str_map_get(&all->watches_by_folder, folder);
    return index != NO_INDEX && all->watches.items[index].is_on ? index : NO_INDEX;
}

static void add_event(Arena *arena, const WatchedTrees *all, Str path, DWORD action, FileEvents *events) {
    FileEventKind kind = action == FILE_ACTION_MODIFIED                                          ? HEARD_CLOSED
                         : action == FILE_ACTION_ADDED || action == FILE_ACTION_RENAMED_NEW_NAME ? HEARD_MOVED_IN
                                                                                                 : HEARD_GONE;
    uint32_t watch = watch_of(all, path_folder(path));
    // A folder counts as modified whenever its listing changes, which has an event of its own.
    if (watch != NO_INDEX && (kind != HEARD_CLOSED || watch_of(all, path) == NO_INDEX))
        VEC_PUSH(arena, events, (FileEvent){kind, (int)watch, path_file_name(path)});
}

// News may come under a short name, such as "LONGNA~1.FBX", which leads nowhere once the file is gone.
static bool may_be_shortened(Str path) {
    while (path.size) {
        Str step = str_cut(&path, '\\');
        Str number = str_cut(&step, '.');
        bool is_short = number.size <= SHORT_STEM && step.size <= SHORT_EXTENSION;
        str_cut(&number, '~');
        if (is_short && number.size && char_is_digit(number.data[0]))
            return true;
    }
    return false;
}

static void take_news(Arena *arena, WatchQueue queue, Tree *tree, FileEvents *events) {
    DWORD size = 0;
    bool is_alive =
        GetOverlappedResult(tree->handle, &tree->read, &size, FALSE) || GetLastError() == ERROR_NOTIFY_ENUM_DIR;
    bool is_unclear = !size;
    for (DWORD at = 0, step = 1; is_alive && at < size && step; at += step) {
        const FILE_NOTIFY_INFORMATION *news = (const void *)((const char *)tree->news + at);
        Str name = text_from_wide(arena, news->FileName, news->FileNameLength / sizeof(wchar_t));
        add_event(arena, queue.trees, path_join(arena, tree->folder, name), news->Action, events);
        is_unclear |= may_be_shortened(name);
        step = news->NextEntryOffset;
    }
    if (!is_alive || !begin_read(queue, tree))
        close_tree(tree);
    if (is_unclear || !tree->handle)
        VEC_PUSH(arena, events, (FileEvent){.kind = HEARD_TOO_MUCH, .watch = NO_WATCH});
}

// After a new read has silenced the bell, the other trees are looked at again.
FileEvents os_watch_read(Arena *arena, WatchQueue queue) {
    FileEvents events = {0};
    for (bool had_news = queue.trees != NULL; had_news;) {
        had_news = false;
        os_bell_silence(queue.handle);
        for (size_t i = 0; i < queue.trees->trees.count; i++) {
            Tree *tree = queue.trees->trees.items[i];
            if (tree->handle && HasOverlappedIoCompleted(&tree->read)) {
                take_news(arena, queue, tree, &events);
                had_news = true;
            }
        }
    }
    return events;
}
