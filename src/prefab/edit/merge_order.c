// Siblings spawn in the file's order, and a keyed list keeps it, so a new order is a change like any other.
#include "prefab/edit/merge.h"

#include "base/map.h"

typedef struct Nesting {
    Level level;
    size_t steps; // Of a field's path: three for "Bag.items.coin".
} Nesting;

static Nesting nesting_of(const Syntax *member) {
    if (!member->parent)
        return (Nesting){LEVEL_ENTITY, 0};
    Nesting holder = nesting_of(member->parent);
    Level level = merge_level_of(holder.level, member->key);
    // A data asset's paths do not start with its type.
    if (level != LEVEL_VALUE)
        return (Nesting){level, level == LEVEL_FIELDS && str_is(member->key, "values")};
    size_t steps = holder.steps + 1;
    for (size_t i = 0; i < member->key.size; i++)
        steps += member->key.data[i] == '.';
    return (Nesting){level, steps};
}

// An override's place counts among the new siblings that its parent gives it. Without types, any object inside a field
// may be an item of a keyed list, also one that a dotted key only passes through.
static bool place_counts(Syntax *member) {
    enum { ITEM_STEPS = 3 };
    Nesting nesting = nesting_of(member);
    if (nesting.level == LEVEL_OVERRIDE)
        return syntax_find(member, STR("parent")) != NULL;
    return nesting.level == LEVEL_ENTITY || (nesting.steps >= ITEM_STEPS && syntax_kind(member) == JSON_OBJECT) ||
           (nesting.steps > ITEM_STEPS && str_find(member->key, '.') != NOT_FOUND);
}

// Of two values that are the same but for their orders.
static bool have_same_order(Syntax *a, Syntax *b) {
    bool is_object = syntax_kind(a) == JSON_OBJECT;
    Syntax *other = syntax_first(b);
    SYNTAX_EACH (item, a) {
        Syntax *like = is_object ? syntax_find(b, item->key) : other;
        if (!have_same_order(item, like))
            return false;
        if (is_object && !place_counts(item))
            continue;
        while (is_object && other && !place_counts(other))
            other = other->next;
        if (!other || other != like)
            return false;
        other = other->next;
    }
    return true;
}

bool merge_means_same(Syntax *a, Syntax *b) {
    return syntax_means_same(a, b) && have_same_order(a, b);
}

// The members that all three files have, as their ranks in the base.
typedef struct Order {
    size_t count;
    uint32_t *ranks;
    uint32_t *places; // By rank.
} Order;

typedef struct Orders {
    Order base;
    Order ours;
    Order theirs;
    StrMap ranks;         // By key.
    Syntax **our_members; // By rank.
} Orders;

typedef struct Sibling {
    const Orders *orders;
    uint32_t rank;
} Sibling;

static Order order_with_room(Arena *arena, size_t room) {
    return (Order){0, ARENA_ARRAY(arena, uint32_t, room), ARENA_ARRAY(arena, uint32_t, room)};
}

static void order_add(Order *order, uint32_t rank) {
    order->places[rank] = (uint32_t)order->count;
    order->ranks[order->count++] = rank;
}

static Order order_of(Arena *arena, Syntax *side, const StrMap *ranks) {
    Order order = order_with_room(arena, ranks->count);
    SYNTAX_EACH (member, side) {
        uint32_t rank = str_map_get(ranks, member->key);
        if (rank != NO_INDEX)
            order_add(&order, rank);
    }
    return order;
}

static Orders read_orders(Three objects, bool only_where_it_counts) {
    Arena *arena = objects.ours->arena;
    StrMap ranks = {0};
    VEC(Syntax *) members = {0};
    SYNTAX_EACH (member, objects.base) {
        Syntax *own = syntax_find(objects.ours, member->key);
        Syntax *theirs = syntax_find(objects.theirs, member->key);
        if (!own || !theirs || (only_where_it_counts && !place_counts(own) && !place_counts(theirs)))
            continue;
        str_map_add(arena, &ranks, member->key, (uint32_t)members.count);
        VEC_PUSH(arena, &members, own);
    }
    return (Orders){order_of(arena, objects.base, &ranks), order_of(arena, objects.ours, &ranks),
                    order_of(arena, objects.theirs, &ranks), ranks, members.items};
}

// By rank, how many others are on a member's other side in the second order. `seen` is a Fenwick tree.
static const size_t *count_each_ones_swaps(Arena *arena, const Order *from, const Order *to) {
    size_t *swaps = ARENA_ARRAY(arena, size_t, to->count);
    uint32_t *seen = ARENA_ARRAY(arena, uint32_t, to->count + 1);
    for (size_t place = 0; place < to->count; place++) {
        size_t former = from->places[to->ranks[place]];
        size_t before_in_both = 0;
        for (size_t k = former; k > 0; k &= k - 1)
            before_in_both += seen[k];
        for (size_t k = former + 1; k <= to->count; k += k & (0 - k))
            seen[k]++;
        swaps[to->ranks[place]] = former + place - 2 * before_in_both;
    }
    return swaps;
}

// The member with the most swaps that the second leg of this way takes back. NO_INDEX if it takes back none.
static uint32_t find_most_undone(Arena *arena, const Order *from, const Order *via, const Order *to) {
    const size_t *first_leg = count_each_ones_swaps(arena, from, via);
    const size_t *second_leg = count_each_ones_swaps(arena, via, to);
    const size_t *direct = count_each_ones_swaps(arena, from, to);
    uint32_t found = NO_INDEX;
    size_t most = 0;
    for (uint32_t rank = 0; rank < to->count; rank++) {
        size_t detour = first_leg[rank] + second_leg[rank] - direct[rank];
        found = detour > most ? rank : found;
        most = MAX(most, detour);
    }
    return found;
}

// A member with a swap of either side that the merged order lacks, or NO_INDEX.
static uint32_t find_disputed(Arena *arena, const Orders *orders, const Order *merged) {
    uint32_t rank = find_most_undone(arena, &orders->base, &orders->theirs, merged);
    return rank != NO_INDEX ? rank : find_most_undone(arena, &orders->base, &orders->ours, merged);
}

static int compare_as_swapped(const void *first, const void *second) {
    const Orders *orders = ((const Sibling *)first)->orders;
    uint32_t a = ((const Sibling *)first)->rank;
    uint32_t b = ((const Sibling *)second)->rank;
    int ours = COMPARE(orders->ours.places[a], orders->ours.places[b]);
    return ours != COMPARE(a, b) ? ours : COMPARE(orders->theirs.places[a], orders->theirs.places[b]);
}

// The order with each pair that either side has swapped, and no other. Those pairs can form a circle; then none has.
static bool find_agreed(Arena *arena, const Orders *orders, Order *agreed) {
    VEC(Sibling) siblings = {0};
    for (uint32_t rank = 0; rank < orders->base.count; rank++)
        VEC_PUSH(arena, &siblings, (Sibling){orders, rank});
    VEC_SORT(&siblings, compare_as_swapped);
    *agreed = order_with_room(arena, siblings.count);
    VEC_EACH (const Sibling, each, &siblings)
        order_add(agreed, each->rank);
    bool swaps_no_other = find_most_undone(arena, &orders->ours, agreed, &orders->theirs) == NO_INDEX;
    return swaps_no_other && find_disputed(arena, orders, agreed) == NO_INDEX;
}

// By rank. The fewest moves that explain an order leave its longest rising subsequence alone.
static const bool *find_unmoved(Arena *arena, const Order *from, const Order *to) {
    uint32_t *lowest_end = ARENA_ARRAY(arena, uint32_t, to->count); // Of the subsequences of each length.
    uint32_t *before = ARENA_ARRAY(arena, uint32_t, to->count);
    size_t longest = 0;
    for (size_t i = 0; i < to->count; i++) {
        uint32_t rank = to->ranks[i];
        size_t low = 0;
        for (size_t high = longest; low < high;) {
            size_t middle = low + (high - low) / 2;
            if (from->places[lowest_end[middle]] < from->places[rank])
                low = middle + 1;
            else
                high = middle;
        }
        before[rank] = low ? lowest_end[low - 1] : NO_INDEX;
        lowest_end[low] = rank;
        longest += low == longest;
    }
    bool *is_unmoved = ARENA_ARRAY(arena, bool, to->count);
    for (uint32_t rank = longest ? lowest_end[longest - 1] : NO_INDEX; rank != NO_INDEX; rank = before[rank])
        is_unmoved[rank] = true;
    return is_unmoved;
}

// Makes the moves that lead from one order to the other, but not those of members that we have moved since `from`.
static void replay_moves(Syntax *ours, const Orders *orders, const Order *from, const Order *to) {
    const bool *we_left = find_unmoved(ours->arena, from, &orders->ours);
    const bool *they_left = find_unmoved(ours->arena, from, to);
    Syntax *previous = NULL;
    for (size_t i = 0; i < to->count; i++) {
        uint32_t rank = to->ranks[i];
        if (!we_left[rank])
            continue;
        if (!they_left[rank]) {
            syntax_unlink(orders->our_members[rank]);
            syntax_link(ours, previous, orders->our_members[rank]);
        }
        previous = orders->our_members[rank];
    }
}

static bool take_agreed(Syntax *ours, const Orders *orders) {
    Order agreed;
    if (!find_agreed(ours->arena, orders, &agreed))
        return false;
    replay_moves(ours, orders, &orders->ours, &agreed);
    return true;
}

void merge_order(Merge *merge, Three objects) {
    Syntax *ours = objects.ours;
    Orders orders = read_orders(objects, false);
    if (take_agreed(ours, &orders))
        return;
    orders = read_orders(objects, true);
    if (take_agreed(ours, &orders))
        return;
    replay_moves(ours, &orders, &orders.base, &orders.theirs);
    Order merged = order_of(ours->arena, ours, &orders.ranks);
    uint32_t disputed = find_disputed(ours->arena, &orders, &merged);
    if (disputed != NO_INDEX)
        diag_report(merge->transaction->diags, DIAG_ORDER_DISPUTED, place_of_file(merge->transaction->document.file),
                    "the two sides' new orders contradict each other, so check the place of \"%.*s\"",
                    STR_ARG(merge_label(ours, orders.our_members[disputed]->key)));
}
