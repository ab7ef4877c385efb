// Siblings spawn in the file's order, so a new order is a change like any other.
#include "prefab/edit/compare.h"

#include "base/map.h"

// The entities that all three files have, as their ranks in the base.
typedef VEC(uint32_t) Order;

static Order order_of(Syntax *side, const StrMap *ranks) {
    Order order = {0};
    SYNTAX_EACH (member, side) {
        uint32_t rank = str_map_get(ranks, member->key);
        if (rank != NO_INDEX)
            VEC_PUSH(side->arena, &order, rank);
    }
    return order;
}

// By rank. The fewest moves that explain an order leave its longest rising subsequence alone.
static const bool *find_unmoved(Arena *arena, const Order *order) {
    uint32_t *lowest_end = ARENA_ARRAY(arena, uint32_t, order->count); // Of the subsequences of each length.
    uint32_t *before = ARENA_ARRAY(arena, uint32_t, order->count);
    size_t longest = 0;
    for (size_t i = 0; i < order->count; i++) {
        uint32_t rank = order->items[i];
        size_t low = 0;
        for (size_t high = longest; low < high;) {
            size_t middle = low + (high - low) / 2;
            if (lowest_end[middle] < rank)
                low = middle + 1;
            else
                high = middle;
        }
        before[rank] = low ? lowest_end[low - 1] : NO_INDEX;
        lowest_end[low] = rank;
        longest += low == longest;
    }
    bool *is_unmoved = ARENA_ARRAY(arena, bool, order->count);
    for (uint32_t rank = longest ? lowest_end[longest - 1] : NO_INDEX; rank != NO_INDEX; rank = before[rank])
        is_unmoved[rank] = true;
    return is_unmoved;
}

void merge_order(Syntax *base, Syntax *ours, Syntax *theirs) {
    Arena *arena = ours->arena;
    StrMap ranks = {0};
    VEC(Syntax *) our_members = {0};
    SYNTAX_EACH (member, base) {
        Syntax *own = syntax_find(ours, member->key);
        if (!own || !syntax_find(theirs, member->key))
            continue;
        str_map_add(arena, &ranks, member->key, (uint32_t)our_members.count);
        VEC_PUSH(arena, &our_members, own);
    }
    Order our_order = order_of(ours, &ranks);
    Order their_order = order_of(theirs, &ranks);
    const bool *we_left = find_unmoved(arena, &our_order);
    const bool *they_left = find_unmoved(arena, &their_order);
    Syntax *previous = NULL;
    for (size_t i = 0; i < their_order.count; i++) {
        uint32_t rank = their_order.items[i];
        if (!we_left[rank])
            continue;
        if (!they_left[rank]) {
            syntax_unlink(our_members.items[rank]);
            syntax_link(ours, previous, our_members.items[rank]);
        }
        previous = our_members.items[rank];
    }
}
