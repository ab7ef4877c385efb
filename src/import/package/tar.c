#include "import/package/tar.h"

#include "base/number.h"
#include "base/text.h"

#include <libdeflate.h>

#define GZIP_MARK "\x1f\x8b"

enum { BLOCK = 512, USUAL_RATIO = 16, SMALLEST_ROOM = 1 << 20 };

typedef struct TarHeader {
    char name[100];
    char owner[24];
    char size[12];
    char time[12];
    char checksum[8];
    char type;
    char link[100];
    char magic[6];
    char owner_names[82];
    char prefix[155];
    char padding[12];
} TarHeader;

_Static_assert(sizeof(TarHeader) == BLOCK, "a header is one block");

// Modulo 2^32, and only of the last of several streams.
static uint64_t stated_size(Str packed) {
    uint64_t size = 0;
    for (size_t i = 1; i <= 4 && i <= packed.size; i++)
        size = size << 8 | (uint8_t)packed.data[packed.size - i];
    return size;
}

// A gzip file may be several streams in a row, and padding may follow them.
static enum libdeflate_result inflate_streams(Str packed, char *out, size_t room, size_t *size) {
    struct libdeflate_decompressor *inflater = libdeflate_alloc_decompressor();
    enum libdeflate_result result = inflater ? LIBDEFLATE_SUCCESS : LIBDEFLATE_BAD_DATA;
    for (*size = 0; result == LIBDEFLATE_SUCCESS && str_starts_with(packed, GZIP_MARK);) {
        size_t taken = 0;
        size_t given = 0;
        result = libdeflate_gzip_decompress_ex(inflater, packed.data, packed.size, out + *size, room - *size, &taken,
                                               &given);
        packed = str_skip(packed, taken);
        *size += given;
    }
    libdeflate_free_decompressor(inflater);
    return result;
}

// A file that is cut off states any size at all, so an unusual one is believed only once the usual room is full.
static enum libdeflate_result inflate_all(Arena *arena, Str packed, Str *bytes) {
    uint64_t stated = stated_size(packed);
    uint64_t room = MIN(MIN(MAX(stated, packed.size), USUAL_RATIO * packed.size) + SMALLEST_ROOM, TAR_MAX_SIZE);
    for (;; room = MIN(MAX(stated, 2 * room), TAR_MAX_SIZE)) {
        char *out = ARENA_RAW(arena, char, room);
        enum libdeflate_result result = inflate_streams(packed, out, room, &bytes->size);
        bytes->data = out;
        if (result != LIBDEFLATE_SUCCESS)
            arena_resize(arena, out, room, 0);
        if (result != LIBDEFLATE_INSUFFICIENT_SPACE || room == TAR_MAX_SIZE || stated > TAR_MAX_SIZE)
            return result;
    }
}

static Str field_text(const char *field, size_t size) {
    return str_prefix((Str){field, size}, str_find((Str){field, size}, 0));
}

// Octal digits. GNU writes bytes instead only for numbers far past the limit.
static bool field_number(const char *field, size_t size, uint64_t *number) {
    Str digits = str_trim(field_text(field, size));
    *number = 0;
    for (size_t i = 0; i < digits.size; i++) {
        if (digits.data[i] < '0' || digits.data[i] > '7')
            return false;
        *number = *number * 8 + (uint64_t)(digits.data[i] - '0');
    }
    return true;
}

// Old writers summed the bytes with their signs.
static bool has_right_checksum(const TarHeader *header) {
    TarHeader blanked = *header;
    int64_t sum = 0;
    int64_t signed_sum = 0;
    uint64_t written;
    memset(blanked.checksum, ' ', sizeof blanked.checksum);
    for (size_t i = 0; i < BLOCK; i++) {
        sum += ((const uint8_t *)&blanked)[i];
        signed_sum += ((const int8_t *)&blanked)[i];
    }
    return field_number(header->checksum, sizeof header->checksum, &written) &&
           ((int64_t)written == sum || (int64_t)written == signed_sum);
}

// Each record is "<its length> <key>=<value>\n".
static Str pax_path(Str records) {
    Str path = {0};
    for (Number length; records.size; records = str_skip(records, length.magnitude)) {
        size_t digits = number_scan(records, &length);
        if (!digits || !length.is_integer || length.magnitude <= digits + 1)
            break;
        Str record = str_skip(str_prefix(records, length.magnitude - 1), digits + 1);
        if (str_is(str_cut(&record, '='), "path"))
            path = record;
    }
    return path;
}

// GNU's magic ends with a space, and it keeps other things where the prefix is.
static Str name_in(Arena *arena, const TarHeader *header) {
    Str name = field_text(header->name, sizeof header->name);
    if (memcmp(header->magic, "ustar", sizeof header->magic) != 0 || !header->prefix[0])
        return name;
    return str_format(arena, "%.*s/%.*s", STR_ARG(field_text(header->prefix, sizeof header->prefix)), STR_ARG(name));
}

// Returns what is wrong, or null.
static const char *read_files(Arena *arena, Str rest, TarFiles *files) {
    static const char zeros[BLOCK];
    Str long_name = {0};
    while (rest.size && memcmp(rest.data, zeros, MIN(rest.size, BLOCK)) != 0) {
        const TarHeader *header = (const TarHeader *)rest.data;
        uint64_t size;
        if (rest.size < BLOCK || !has_right_checksum(header) || !field_number(header->size, sizeof header->size, &size))
            return files->count ? "a header of its tar archive is damaged" : "it holds no tar archive";
        uint64_t padded = (size + BLOCK - 1) / BLOCK * BLOCK;
        if (padded > rest.size - BLOCK)
            return "its tar archive is cut off";
        Str bytes = {rest.data + BLOCK, size};
        if (header->type == '0' || header->type == 0 || header->type == '7')
            VEC_PUSH(arena, files, (TarFile){long_name.size ? long_name : name_in(arena, header), bytes});
        long_name = header->type == 'L'   ? field_text(bytes.data, bytes.size)
                    : header->type == 'x' ? pax_path(bytes)
                                          : (Str){0};
        rest = str_skip(rest, BLOCK + padded);
    }
    return NULL;
}

bool tar_read(Arena *arena, Str file, Str packed, Diags *diags, TarFiles *files) {
    Place place = place_of_file(file);
    Str bytes;
    if (diag_lfs_pointer(diags, file, packed))
        return false;
    if (!str_starts_with(packed, GZIP_MARK)) {
        const char *content = text_describe_content(packed);
        diag_report(diags, DIAG_WRONG_FORMAT, place, "a package is a gzip archive, and this is %s",
                    content ? content : "none");
        return false;
    }
    enum libdeflate_result result = inflate_all(arena, packed, &bytes);
    if (result == LIBDEFLATE_INSUFFICIENT_SPACE) {
        diag_report(diags, DIAG_LIMIT, place, "this package unpacks to more than the limit of 2 GiB");
        diag_note(diags, "fix: import it into a Unity project, and build that");
        return false;
    }
    const char *fault = result == LIBDEFLATE_SUCCESS ? read_files(arena, bytes, files) : "it is damaged or cut off";
    if (!fault)
        return true;
    diag_report(diags, DIAG_FILE_UNREADABLE, place, "cannot read this package: %s", fault);
    diag_note(diags, "fix: download or export it again");
    return false;
}
