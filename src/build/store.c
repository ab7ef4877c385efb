// Where products wait between builds: small ones in their records, and the others in files named by their digests.
#include "build/engine.h"

#include "base/path.h"

enum { LARGEST_INLINE_PRODUCT = 4096 };

Str store_folder(const Build *build, Arena *arena) {
    return path_join(arena, build->setup.state_folder, STR("store"));
}

static Str path_of(const Build *build, Arena *arena, const Product *product) {
    return path_join(arena, store_folder(build, arena), digest_hex(arena, product->digest));
}

int store_put(Build *build, Arena *arena, Product *product) {
    if (product->bytes.size <= LARGEST_INLINE_PRODUCT)
        return 0;
    int error = stamps_write(&build->stamps, path_of(build, arena, product), product->bytes, product->digest);
    product->bytes = (Str){0};
    product->is_stored = true;
    return error;
}

bool store_has(Build *build, Arena *arena, const Product *product) {
    return !product->is_stored ||
           digest_equal(stamps_digest(&build->stamps, path_of(build, arena, product)), product->digest);
}

bool store_get(Build *build, Arena *arena, const Product *product, Str *bytes) {
    if (!product->is_stored) {
        *bytes = str_copy(arena, product->bytes);
        return true;
    }
    Digest digest;
    stamps_read(&build->stamps, arena, path_of(build, arena, product), bytes, &digest);
    return digest_equal(digest, product->digest);
}
