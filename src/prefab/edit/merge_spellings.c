// "Health": null, "Health.max" and "Health": {"max"} are different members, but speak of one field. A conflict about a
// field takes in all of them, so that choosing a side gives all that it said there.
#include "prefab/edit/merge.h"

// One side's word on a field and all that is inside it.
typedef struct Claim {
    Statement statement; // Without a value if it takes out a component.
    size_t side;
    const Statement *rival;      // What the other side says there in a member of its own.
    VEC(const Syntax *) members; // Of both sides.
} Claim;

typedef struct Claims {
    Arena *arena;
    VEC(Claim) list;
    StrMap by_key;
} Claims;

static Str key_of(Arena *arena, Str entity, Str field) {
    return str_format(arena, "%.*s\n%.*s", STR_ARG(entity), STR_ARG(field));
}

static Str component_of(const Statement *statement) {
    return str_prefix(statement->field, str_find(statement->field, '.'));
}

static bool sets_whole_field(const Statement *statement) {
    return statement->is_component && syntax_kind(statement->value) != JSON_OBJECT;
}

// The outermost member around the statement that says nothing outside `field`.
static const Syntax *member_within(const Statement *statement, Str field) {
    const Syntax *member = statement->value;
    for (size_t end = statement->field.size; end > member->key.size + field.size; member = member->parent)
        end -= member->key.size + 1;
    return member;
}

static bool is_in_dispute(const Merge *merge, const Syntax *member) {
    for (; member->parent; member = member->parent) {
        const Syntax *own = merge_member_like(merge->transaction->draft, member);
        if (own && own->dispute)
            return true;
    }
    return false;
}

static void add_claim(Claims *claims, Statement statement, size_t side) {
    Str key = key_of(claims->arena, statement.entity, statement.field);
    if (str_map_add(claims->arena, &claims->by_key, key, (uint32_t)claims->list.count) == claims->list.count)
        VEC_PUSH(claims->arena, &claims->list, (Claim){statement, .side = side});
}

// Whether the side's entity lacks the component once it is left out. In an override or an instance that only sets
// fields back, and so it does for a Transform, which every entity has.
static bool goes_if_left_out(const Statement *statement, Syntax *side) {
    const Syntax *fields = member_within(statement, component_of(statement))->parent;
    Syntax *entity = merge_member_like(side, fields->parent);
    return entity && str_is(fields->key, "components") && !str_is(component_of(statement), "Transform") &&
           !syntax_find(entity, STR("prefab")) && (!entity->parent || str_is(entity->parent->key, "entities"));
}

static void find_claims(const Merge *merge, Claims *claims, const Statements *base, const Statements *said,
                        size_t side) {
    Arena *arena = claims->arena;
    StrMap components = {0};
    VEC_EACH (const Statement, each, said) {
        if (each->is_component)
            str_map_add(arena, &components, key_of(arena, each->entity, component_of(each)), 0);
        if (sets_whole_field(each) && !syntax_means_same(each->value, merge_member_like(merge->base, each->value)))
            add_claim(claims, *each, side);
    }
    VEC_EACH (const Statement, each, base)
        if (each->is_component && !merge_member_like(merge->sides[side], each->value) &&
            str_map_get(&components, key_of(arena, each->entity, component_of(each))) == NO_INDEX &&
            goes_if_left_out(each, merge->sides[side]))
            add_claim(claims, (Statement){each->entity, component_of(each), NULL, true}, side);
}

static Claim *outermost_claim(const Claims *claims, const Statement *statement) {
    Str key = key_of(claims->arena, statement->entity, statement->field);
    for (size_t end = statement->entity.size + 1; end <= key.size; end++) {
        bool ends_step = end == key.size || key.data[end] == '.';
        uint32_t index = ends_step ? str_map_get(&claims->by_key, str_prefix(key, end)) : NO_INDEX;
        if (index != NO_INDEX)
            return &claims->list.items[index];
    }
    return NULL;
}

static bool agrees(const Statement *claimed, const Statement *other) {
    return str_equal(claimed->field, other->field) &&
           (claimed->value ? merge_means_same(claimed->value, other->value) : syntax_kind(other->value) == JSON_NULL);
}

static void gather_members(const Merge *merge, const Claims *claims, const Statements *said) {
    VEC_EACH (const Statement, each, said) {
        Claim *claim = each->is_component ? outermost_claim(claims, each) : NULL;
        if (!claim)
            continue;
        VEC_PUSH(claims->arena, &claim->members, member_within(each, claim->statement.field));
        if (!claim->rival && !merge_member_like(merge->sides[claim->side], each->value) &&
            merge_member_like(merge->transaction->draft, each->value) && !agrees(&claim->statement, each))
            claim->rival = each;
    }
}

static Str deed_of(Arena *arena, const Statement *statement) {
    if (!statement->value)
        return str_format(arena, "takes out %.*s", STR_ARG(statement->field));
    return str_format(arena, "sets %.*s to %.*s", STR_ARG(statement->field), STR_ARG(syntax_compact(statement->value)));
}

static void settle_claim(Merge *merge, const Claim *claim) {
    bool is_reported = false;
    for (size_t i = 0; i < claim->members.count; i++)
        is_reported |= is_in_dispute(merge, claim->members.items[i]);
    if (!is_reported && !claim->rival)
        return;
    if (!is_reported) {
        Str own = deed_of(merge->transaction->arena, &claim->statement);
        Str other = deed_of(merge->transaction->arena, claim->rival);
        merge_report(merge, "%.*s: ours %.*s, and theirs %.*s", STR_ARG(claim->statement.entity),
                     STR_ARG(claim->side ? other : own), STR_ARG(claim->side ? own : other));
    }
    for (size_t i = 0; i < claim->members.count; i++) {
        const Syntax *member = claim->members.items[i];
        if (!is_in_dispute(merge, member) &&
            !merge_means_same(merge_member_like(merge->sides[0], member), merge_member_like(merge->sides[1], member)))
            merge_dispute_member(merge, member);
    }
}

static void drop_repeat(Merge *merge, const Statement *first, Syntax *repeat) {
    Str lost = merge_comment_lost_inside(NULL, repeat, first->value);
    lost = lost.size ? lost : merge_comments_around((Three){NULL, first->value, repeat});
    if (!lost.size) {
        syntax_remove(repeat);
        return;
    }
    merge_report(merge, "%.*s: both sides set %.*s alike, but one with the comment: %.*s", STR_ARG(first->entity),
                 STR_ARG(first->field), STR_ARG(lost));
    merge_dispute_member(merge, first->value);
    merge_dispute_member(merge, repeat);
}

// The sides may have given a field the same value in two spellings, and a file must set it once.
static void drop_repeats(Merge *merge) {
    Arena *arena = merge->transaction->arena;
    Statements all = statements_of(merge->transaction->draft);
    StrMap firsts = {0};
    for (uint32_t i = 0; i < all.count; i++) {
        const Statement *each = &all.items[i];
        if (!sets_whole_field(each))
            continue;
        const Statement *first = &all.items[str_map_add(arena, &firsts, key_of(arena, each->entity, each->field), i)];
        if (first != each && agrees(first, each) && !is_in_dispute(merge, first->value) &&
            !is_in_dispute(merge, each->value))
            drop_repeat(merge, first, each->value);
    }
}

void merge_spellings(Merge *merge) {
    Statements base = statements_of(merge->base);
    Statements said[] = {statements_of(merge->sides[0]), statements_of(merge->sides[1])};
    Claims claims = {.arena = merge->transaction->arena};
    for (size_t side = 0; side < COUNT_OF(said); side++)
        find_claims(merge, &claims, &base, &said[side], side);
    for (size_t side = 0; side < COUNT_OF(said); side++)
        gather_members(merge, &claims, &said[side]);
    VEC_EACH (const Claim, claim, &claims.list)
        settle_claim(merge, claim);
    drop_repeats(merge);
}
