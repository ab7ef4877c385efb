#include "prefab/identity/buckets.h"

void buckets_add(Arena *arena, Buckets *buckets, uint64_t key, uint32_t index) {
    uint32_t position = (uint32_t)buckets->filed.count;
    uint32_t number = id_map_add(arena, &buckets->by_key, key, (uint32_t)buckets->buckets.count);
    VEC_PUSH(arena, &buckets->filed, (Filed){index, NO_INDEX});
    if (number == buckets->buckets.count) {
        VEC_PUSH(arena, &buckets->buckets, (Bucket){key, position, position, 1});
        return;
    }
    Bucket *bucket = &buckets->buckets.items[number];
    buckets->filed.items[bucket->last].next = position;
    bucket->last = position;
    bucket->count++;
}

Bucket buckets_find(const Buckets *buckets, uint64_t key) {
    uint32_t number = id_map_get(&buckets->by_key, key);
    return number == NO_INDEX ? (Bucket){key, NO_INDEX, NO_INDEX, 0} : buckets->buckets.items[number];
}

Pairs buckets_pair(Arena *arena, const Buckets *before, const Buckets *after, Ties ties) {
    Pairs pairs = {0};
    for (size_t i = 0; i < before->buckets.count && after->buckets.count; i++) {
        Bucket ours = before->buckets.items[i];
        Bucket theirs = buckets_find(after, ours.key);
        if (ties == TIES_REFUSED && (ours.count != 1 || theirs.count != 1))
            continue;
        const Filed *other = filed_at(after, theirs.first);
        for (const Filed *own = filed_at(before, ours.first); own && other; own = filed_at(before, own->next)) {
            VEC_PUSH(arena, &pairs, (Pair){own->index, other->index});
            other = filed_at(after, other->next);
        }
    }
    return pairs;
}
