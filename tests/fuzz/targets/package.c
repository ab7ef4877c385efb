// The tar archive of a .unitypackage, with its headers' checksums mended, or else the gzipped file itself.
#include "fuzz/fuzz.h"

#include "import/package/package.h"

#include <libdeflate.h>
#include <stdio.h>

enum { BLOCK = 512, CHECKSUM = 148, CHECKSUM_SIZE = 8, MAGIC = 257 };

static Str mended_and_packed(Arena *arena, Str tar) {
    for (uint8_t *block = (uint8_t *)tar.data; block + BLOCK <= (uint8_t *)tar.data + tar.size; block += BLOCK) {
        if (memcmp(block + MAGIC, "ustar", strlen("ustar")) != 0)
            continue;
        unsigned sum = 0;
        memset(block + CHECKSUM, ' ', CHECKSUM_SIZE);
        for (size_t i = 0; i < BLOCK; i++)
            sum += block[i];
        snprintf((char *)block + CHECKSUM, CHECKSUM_SIZE, "%06o", sum % 01000000);
    }
    struct libdeflate_compressor *packer = libdeflate_alloc_compressor(0);
    size_t room = libdeflate_gzip_compress_bound(packer, tar.size);
    char *packed = ARENA_RAW(arena, char, room);
    size_t size = libdeflate_gzip_compress(packer, tar.data, tar.size, packed, room);
    libdeflate_free_compressor(packer);
    return (Str){packed, size};
}

bool fuzz_package(Arena *arena, Str input) {
    Package package = {0};
    Str packed = str_starts_with(input, "\x1f\x8b") ? input : mended_and_packed(arena, input);
    if (!package_read(arena, STR("a" PACKAGE_SUFFIX), packed, diags_create(arena), &package))
        return false;
    for (const PackageEntry *entry = package.entries.items; entry < package.entries.items + package.entries.count;
         entry++) {
        Str framed = str_format(arena, "/%.*s/", STR_ARG(entry->path));
        assert_true(package_find(&package, entry->path) == entry && str_find_text(framed, STR("/../")) == NOT_FOUND);
        hash_quick(entry->bytes);
    }
    return true;
}
