// A three-way merge, member by member, in our text.
#include "prefab/edit/merge.h"

Level merge_level_of(Level holder, Str key) {
    if (holder == LEVEL_ENTITIES || holder == LEVEL_OVERRIDES)
        return holder == LEVEL_ENTITIES ? LEVEL_ENTITY : LEVEL_OVERRIDE;
    if (holder != LEVEL_ENTITY && holder != LEVEL_OVERRIDE)
        return LEVEL_VALUE;
    if (str_is(key, "entities") || str_is(key, "overrides"))
        return str_is(key, "entities") ? LEVEL_ENTITIES : LEVEL_OVERRIDES;
    return str_is(key, "components") || str_is(key, "values") ? LEVEL_FIELDS : LEVEL_VALUE;
}

void merge_report(Merge *merge, const char *format, ...) {
    Transaction *transaction = merge->transaction;
    va_list arguments;
    va_start(arguments, format);
    Str message = str_vformat(transaction->arena, format, arguments);
    va_end(arguments);
    diag_report(transaction->diags, DIAG_MERGE_CONFLICT, place_of_file(transaction->document.file), "%.*s",
                STR_ARG(message));
    diag_note(transaction->diags, "fix: both sides are in the file, between markers; keep one, and delete the markers");
    merge->conflict_count++;
}

// Our member for the nearest one before this, which is of another tree. Null if we have none.
static Syntax *own_predecessor(Syntax *ours, const Syntax *member) {
    Syntax *previous = NULL;
    for (const Syntax *sibling = member->previous; sibling && !previous; sibling = sibling->previous)
        previous = syntax_find(ours, sibling->key);
    return previous;
}

void merge_dispute(Merge *merge, Syntax *object, Str key, const Syntax *ours, const Syntax *theirs) {
    Arena *arena = merge->transaction->arena;
    Syntax *member = syntax_find(object, key);
    const Syntax *kept = ours ? ours : theirs;
    Dispute dispute = {{ours ? arena_copy(arena, ours, 1, sizeof *ours) : NULL, theirs}};
    if (!member && kept)
        member = syntax_insert(object, own_predecessor(object, kept), key, kept->layout, STR("null"));
    if (member && !member->dispute)
        member->dispute = arena_copy(arena, &dispute, 1, sizeof dispute);
}

Str merge_label(const Syntax *object, Str key) {
    for (; object->parent; object = object->parent)
        if (!str_is(object->key, "entities") && !str_is(object->key, "overrides") && !str_is(object->key, "components"))
            key = str_format(object->arena, "%.*s > %.*s", STR_ARG(object->key), STR_ARG(key));
    return key;
}

static Str shown(const Syntax *value) {
    return value ? syntax_compact(value) : STR("deleted");
}

static bool is_same_text(const Syntax *a, const Syntax *b) {
    return a && b && str_equal(syntax_value_text(a), syntax_value_text(b));
}

// After the member that it follows in their file, and after whatever we added there.
static Syntax *adopt(Three holders, const Syntax *theirs, Str value) {
    Syntax *previous = own_predecessor(holders.ours, theirs);
    Syntax *next = previous ? previous->next : syntax_first(holders.ours);
    for (; next && !syntax_find(holders.base, next->key) && !syntax_find(holders.theirs, next->key); next = next->next)
        previous = next;
    if (!holders.ours->first && str_trim(holders.ours->closing).size == 0)
        holders.ours->closing = holders.theirs->closing;
    return syntax_insert(holders.ours, previous, theirs->key, theirs->layout, value);
}

static void take_theirs(Three holders, Three three) {
    if (three.ours && three.theirs)
        syntax_set_value(three.ours, syntax_value_text(three.theirs));
    else if (three.theirs)
        adopt(holders, three.theirs, syntax_value_text(three.theirs));
    else if (three.ours)
        syntax_remove(three.ours);
}

static void merge_objects(Merge *merge, Three holders, Level level);

// Half of one rotation and half of another is one that nobody wrote.
static bool is_rotation(Syntax *object) {
    return syntax_find(object, STR("euler")) || (syntax_find(object, STR("w")) && syntax_find(object, STR("x")));
}

static bool can_merge_inside(Three three, Level level) {
    Syntax *sides[] = {three.base, three.ours, three.theirs};
    for (size_t i = 0; i < COUNT_OF(sides); i++)
        if (sides[i] ? syntax_kind(sides[i]) != JSON_OBJECT || (level == LEVEL_VALUE && is_rotation(sides[i]))
                     : level >= LEVEL_ENTITY && (i > 0 || level == LEVEL_ENTITY))
            return false;
    return true;
}

// `comment` is empty if it is the values that disagree.
static void report_conflict(Merge *merge, Three holders, Str key, Three three, Str comment) {
    Str label = merge_label(holders.ours, key);
    if (comment.size)
        merge_report(merge, "%.*s: one side deletes or changes this, which would lose the other's comment: %.*s",
                     STR_ARG(label), STR_ARG(comment));
    else
        merge_report(merge, "%.*s: ours is %.*s, and theirs is %.*s", STR_ARG(label), STR_ARG(shown(three.ours)),
                     STR_ARG(shown(three.theirs)));
    if (!three.ours)
        adopt(holders, three.theirs, STR("null"));
    merge_dispute(merge, holders.ours, key, three.ours, three.theirs);
}

// Both sides have changed the text of a value that only one can supply.
static void choose_whole(Merge *merge, Three holders, Str key, Three three) {
    bool are_alike = merge_means_same(three.ours, three.theirs);
    bool ours_will_do = are_alike || merge_means_same(three.base, three.theirs);
    bool theirs_will_do = are_alike || merge_means_same(three.base, three.ours);
    Str their_comment = ours_will_do ? merge_comment_lost_inside(three.base, three.theirs, three.ours) : (Str){0};
    Str our_comment = theirs_will_do ? merge_comment_lost_inside(three.base, three.ours, three.theirs) : (Str){0};
    if (ours_will_do && !their_comment.size)
        return;
    if (theirs_will_do && !our_comment.size)
        take_theirs(holders, three);
    else
        report_conflict(merge, holders, key, three, their_comment.size ? their_comment : our_comment);
}

static void merge_member(Merge *merge, Three holders, Str key, Level level) {
    Three three = {syntax_find(holders.base, key), syntax_find(holders.ours, key), syntax_find(holders.theirs, key)};
    if (!three.ours && !three.theirs)
        return;
    bool may_vanish = !three.ours || !three.theirs;
    Str lost = !may_vanish  ? merge_comments_around(three)
               : three.base ? merge_comment_lost_around(three.base, three.ours ? three.ours : three.theirs)
                            : (Str){0};
    if (lost.size) {
        report_conflict(merge, holders, key, three, lost);
    } else if (is_same_text(three.base, three.theirs)) {
        return;
    } else if (is_same_text(three.base, three.ours) || (!three.base && !three.ours)) {
        take_theirs(holders, three);
    } else if (can_merge_inside(three, level)) {
        three.ours = three.ours ? three.ours : adopt(holders, three.theirs, STR("{}"));
        merge_objects(merge, three, level);
        if (may_vanish && !three.ours->first)
            syntax_remove(three.ours);
    } else {
        choose_whole(merge, holders, key, three);
    }
}

static void merge_objects(Merge *merge, Three holders, Level level) {
    syntax_first(holders.base);
    syntax_first(holders.ours);
    if (level != LEVEL_ENTITY && level != LEVEL_OVERRIDE)
        merge_order(merge, holders);
    SYNTAX_EACH (member, holders.theirs)
        merge_member(merge, holders, member->key, merge_level_of(level, member->key));
    SYNTAX_EACH (member, holders.base)
        if (!syntax_find(holders.theirs, member->key))
            merge_member(merge, holders, member->key, merge_level_of(level, member->key));
    merge_closing_comments(holders);
}

size_t prefabs_merge(Transaction *ours, Syntax *base, Syntax *theirs) {
    Merge merge = {
        ours, base, {syntax_parse(ours->arena, ours->document.file, ours->document.bytes, ours->diags), theirs}, 0};
    merge_comments_around((Three){base, ours->draft, theirs});
    merge_objects(&merge, (Three){base, ours->draft, theirs}, LEVEL_ENTITY);
    merge_find_clashes(&merge);
    return merge.conflict_count;
}

void prefabs_settle(Syntax *draft, bool keeps_ours) {
    SYNTAX_EACH (item, draft->is_open ? draft : NULL) {
        const Syntax *side = item->dispute ? item->dispute->sides[!keeps_ours] : NULL;
        if (side)
            syntax_set_value(item, syntax_value_text(side));
        else if (item->dispute)
            syntax_remove(item);
        else
            prefabs_settle(item, keeps_ours);
    }
}
