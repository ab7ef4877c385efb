#include "build/shelf.h"

#include "base/hash.h"
#include "base/path.h"
#include "build/shelf_folder.h"
#include "build/shelf_web.h"
#include "os/memory.h"

#include <zstd.h>

// The local cache is on the path of every job, so it has to keep up with the disk.
enum { LOCAL_LEVEL = -3, TEAM_LEVEL = 3, SHA256_SIZE = 32, LARGEST_ENTRY = 256 << 20 };
// Later jobs wait while a large blob is stored, so that trades more size for speed.
enum { LARGE_BLOB = 8 << 20, LARGE_LOCAL_LEVEL = -30 };

void shelf_init(Shelf *shelf, Arena *arena, Str label) {
    shelf->label = label;
    shelf->lock = monitor_create(arena);
}

static void note_trouble(Shelf *shelf, const char *what, Str reason, bool stops_reads, bool stops_writes) {
    monitor_enter(shelf->lock);
    bool is_worse = stops_writes && !shelf->cannot_write;
    if (!shelf->trouble.size || is_worse)
        shelf->trouble = str_format(&shelf->arena, "%s%.*s", what, STR_ARG(reason));
    shelf->cannot_read |= stops_reads;
    shelf->cannot_write |= stops_writes;
    monitor_leave(shelf->lock);
}

void shelf_give_up(Shelf *shelf, Str reason) {
    note_trouble(shelf, "cannot be used: ", reason, true, true);
}

void shelf_found_damage(Shelf *shelf) {
    note_trouble(shelf, "holds damaged data", (Str){0}, false, false);
}

// "file://localhost/x" is "file:///x", and in "file:///C:/x" the path starts at the drive.
static Str folder_of_url(Arena *arena, Str url) {
    Str path = uri_decode(arena, str_skip(url, strlen("file://")));
    path = str_starts_with(path, "localhost/") ? str_skip(path, strlen("localhost")) : path;
    bool has_drive = path.size > 2 && path.data[0] == '/' && path.data[2] == ':' && path_is_absolute(str_skip(path, 1));
    return str_skip(path, has_drive);
}

Shelf *shelf_open_team(Arena *arena, Str address, bool is_read_only) {
    bool is_file = str_starts_with(address, "file://");
    Shelf *shelf = ARENA_NEW(arena, Shelf);
    if (is_file || str_find_text(address, STR("://")) == NOT_FOUND)
        shelf_folder_init(shelf, arena, is_file ? folder_of_url(arena, address) : address);
    else
        shelf = shelf_open_web(arena, address);
    Str reason = {0};
    shelf->is_read_only = is_read_only;
    shelf->sha256 = os_usual_sha256(arena, &reason);
    if (!shelf->sha256)
        shelf_give_up(shelf, reason);
    return shelf;
}

void shelf_close(Shelf *shelf, Diags *diags) {
    if (!shelf)
        return;
    if (shelf->close)
        shelf->close(shelf);
    if (shelf->trouble.size) {
        diag_report(diags, DIAG_CACHE_UNUSABLE, (Place){0}, "the cache at %.*s %.*s", STR_ARG(shelf->label),
                    STR_ARG(shelf->trouble));
        diag_note(diags, "what it could not give was built here, so the result is the same");
    }
    monitor_destroy(shelf->lock);
    arena_free(&shelf->arena);
}

static bool read_flag(Shelf *shelf, const bool *flag) {
    monitor_enter(shelf->lock);
    bool value = *flag;
    monitor_leave(shelf->lock);
    return value;
}

bool shelf_can_write(Shelf *shelf) {
    return !shelf->is_read_only && !read_flag(shelf, &shelf->cannot_write);
}

Str shelf_hash(const Shelf *shelf, Arena *arena, Str bytes) {
    if (!shelf->sha256)
        return digest_hex(arena, digest_of(bytes));
    unsigned char digest[SHA256_SIZE];
    Buffer text = {.arena = arena};
    shelf->sha256((const unsigned char *)str_chars(bytes), bytes.size, digest);
    for (size_t i = 0; i < sizeof digest; i++)
        buffer_format(&text, "%02x", digest[i]);
    return buffer_text(&text);
}

// Empty if it is too large to be read again.
static Str pack(const Shelf *shelf, Arena *arena, const Str *pieces, size_t count) {
    size_t size = 0;
    for (size_t i = 0; i < count; i++)
        size += pieces[i].size;
    ZSTD_CCtx *context = ZSTD_compressBound(size) <= MAX_FILE_SIZE ? ZSTD_createCCtx() : NULL;
    if (!context)
        return (Str){0};
    ZSTD_outBuffer out = {ARENA_RAW(arena, char, ZSTD_compressBound(size)), ZSTD_compressBound(size), 0};
    bool is_hasty = !shelf->sha256 && size >= LARGE_BLOB;
    os_expect_to_fill(out.dst, out.size);
    ZSTD_CCtx_setParameter(context, ZSTD_c_compressionLevel,
                           shelf->sha256 ? TEAM_LEVEL
                           : is_hasty    ? LARGE_LOCAL_LEVEL
                                         : LOCAL_LEVEL);
    size_t result = ZSTD_CCtx_setPledgedSrcSize(context, size);
    for (size_t i = 0; i <= count && !ZSTD_isError(result); i++) {
        ZSTD_inBuffer in = {i < count ? pieces[i].data : NULL, i < count ? pieces[i].size : 0, 0};
        do
            result = ZSTD_compressStream2(context, &out, &in, i < count ? ZSTD_e_continue : ZSTD_e_end);
        while (in.pos < in.size && !ZSTD_isError(result));
    }
    ZSTD_freeCCtx(context);
    return result == 0 ? (Str){out.dst, out.pos} : (Str){0};
}

static bool unpack(Arena *arena, Str packed, uint64_t largest, Str *bytes) {
    unsigned long long size = ZSTD_getFrameContentSize(packed.data, packed.size);
    if (size > largest)
        return false;
    char *data = ARENA_RAW(arena, char, (size_t)size);
    *bytes = (Str){data, (size_t)size};
    return ZSTD_decompress(data, bytes->size, packed.data, packed.size) == size;
}

static bool get(Shelf *shelf, Arena *arena, const char *area, Str name, Str *packed) {
    bool is_hex = name.size > 0;
    for (size_t i = 0; i < name.size; i++)
        is_hex &= char_hex_digit(name.data[i]) >= 0;
    if (!is_hex || read_flag(shelf, &shelf->cannot_read))
        return false;
    ShelfReply reply = shelf->fetch(shelf, arena, str_format(arena, "%s/%.*s", area, STR_ARG(name)), packed);
    if (reply.failure.size)
        shelf_give_up(shelf, reply.failure);
    return reply.is_done;
}

static bool put(Shelf *shelf, Arena *arena, const char *area, Str name, Str packed) {
    if (!packed.size || !shelf_can_write(shelf))
        return false;
    ShelfReply reply = shelf->store(shelf, arena, str_format(arena, "%s/%.*s", area, STR_ARG(name)), packed);
    if (!reply.is_done)
        note_trouble(shelf, "cannot be written to: ", reply.failure, false, true);
    return reply.is_done;
}

static bool is_sound(Shelf *shelf, bool has_passed) {
    if (!has_passed)
        shelf_found_damage(shelf);
    return has_passed;
}

// It starts with a digest of its name and the rest.
bool shelf_get_entry(Shelf *shelf, Arena *arena, Str name, Str *bytes) {
    Str packed;
    Str sealed = {0};
    if (!get(shelf, arena, "ac", name, &packed))
        return false;
    bool is_whole = unpack(arena, packed, LARGEST_ENTRY, &sealed) && sealed.size >= sizeof(Digest);
    *bytes = is_whole ? str_skip(sealed, sizeof(Digest)) : (Str){0};
    Digest seal = digest_join(digest_of(name), digest_of(*bytes));
    return is_sound(shelf, is_whole && memcmp(sealed.data, &seal, sizeof seal) == 0);
}

bool shelf_put_entry(Shelf *shelf, Arena *arena, Str name, Str bytes) {
    Digest seal = digest_join(digest_of(name), digest_of(bytes));
    Str pieces[] = {{(const char *)&seal, sizeof seal}, bytes};
    return bytes.size + sizeof seal <= LARGEST_ENTRY &&
           put(shelf, arena, "ac", name, pack(shelf, arena, pieces, COUNT_OF(pieces)));
}

bool shelf_get_blob(Shelf *shelf, Arena *arena, Str name, Str *bytes) {
    Str packed;
    return get(shelf, arena, "cas", name, &packed) &&
           is_sound(shelf,
                    str_equal(shelf_hash(shelf, arena, packed), name) && unpack(arena, packed, MAX_FILE_SIZE, bytes));
}

Str shelf_put_blob(Shelf *shelf, Arena *arena, const StrVec *pieces) {
    Arena scratch = {0};
    Str packed = shelf_can_write(shelf) ? pack(shelf, &scratch, pieces->items, pieces->count) : (Str){0};
    Str name = shelf_hash(shelf, arena, packed);
    bool is_stored = put(shelf, &scratch, "cas", name, packed);
    arena_free(&scratch);
    return is_stored ? name : (Str){0};
}
