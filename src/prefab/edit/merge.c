// A three-way merge, member by member, in our text.
#include "prefab/edit/compare.h"

// What a member is. For the first three, being absent and being empty are the same.
typedef enum Level { LEVEL_ENTITIES, LEVEL_OVERRIDES, LEVEL_FIELDS, LEVEL_OVERRIDE, LEVEL_ENTITY, LEVEL_VALUE } Level;

typedef struct Three {
    Syntax *base;
    Syntax *ours;
    Syntax *theirs;
} Three;

static Level level_of(Level holder, Str key) {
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

void merge_dispute(Merge *merge, Syntax *object, Str key, const Syntax *ours, const Syntax *theirs) {
    Arena *arena = merge->transaction->arena;
    Syntax *member = syntax_find(object, key);
    Dispute dispute = {{ours ? arena_copy(arena, ours, 1, sizeof *ours) : NULL, theirs}};
    member = member ? member : syntax_add(object, key, STR("null"), true);
    member->dispute = member->dispute ? member->dispute : arena_copy(arena, &dispute, 1, sizeof dispute);
}

static Str label_of(const Syntax *object, Str key) {
    for (; object->parent; object = object->parent)
        if (!str_is(object->key, "entities") && !str_is(object->key, "overrides") && !str_is(object->key, "components"))
            key = str_format(object->arena, "%.*s > %.*s", STR_ARG(object->key), STR_ARG(key));
    return key;
}

static Str shown(const Syntax *value) {
    return value ? syntax_compact(value) : STR("deleted");
}

static void merge_comment(Arena *arena, Str base, Str *ours, Str theirs) {
    if (str_equal(str_trim(theirs), str_trim(base)) || str_equal(str_trim(theirs), str_trim(*ours)))
        return;
    bool ends_open = str_find_text(str_skip(theirs, str_find_last(theirs, '\n') + 1), STR("//")) != NOT_FOUND;
    if (str_equal(str_trim(*ours), str_trim(base)))
        *ours = theirs;
    else if (str_trim(theirs).size)
        *ours = ends_open ? str_format(arena, "%.*s%.*s", STR_ARG(*ours), STR_ARG(theirs))
                          : str_format(arena, "%.*s%.*s", STR_ARG(theirs), STR_ARG(*ours));
}

static void merge_comments(Three three) {
    Layout base = three.base ? three.base->layout : (Layout){0};
    merge_comment(three.ours->arena, base.before, &three.ours->layout.before, three.theirs->layout.before);
    merge_comment(three.ours->arena, base.after, &three.ours->layout.after, three.theirs->layout.after);
}

static bool is_same_text(const Syntax *a, const Syntax *b) {
    return a && b && str_equal(syntax_value_text(a), syntax_value_text(b));
}

// After the member that it follows in their file, and after whatever we added there.
static Syntax *adopt(Three holders, const Syntax *theirs, Str value) {
    Syntax *previous = NULL;
    for (const Syntax *sibling = theirs->previous; sibling && !previous; sibling = sibling->previous)
        previous = syntax_find(holders.ours, sibling->key);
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

static void report_conflict(Merge *merge, Three holders, Str key, Three three) {
    merge_report(merge, "%.*s: ours is %.*s, and theirs is %.*s", STR_ARG(label_of(holders.ours, key)),
                 STR_ARG(shown(three.ours)), STR_ARG(shown(three.theirs)));
    if (!three.ours)
        adopt(holders, three.theirs, STR("null"));
    merge_dispute(merge, holders.ours, key, three.ours, three.theirs);
}

static bool is_new_comment(Str base, Str side) {
    return str_trim(side).size && !str_equal(str_trim(side), str_trim(base));
}

// One side deletes what the other has written a comment on.
static bool would_lose_comment(Three three) {
    const Syntax *kept = three.ours ? three.ours : three.theirs;
    return three.base && kept && !(three.ours && three.theirs) &&
           (is_new_comment(three.base->layout.before, kept->layout.before) ||
            is_new_comment(three.base->layout.after, kept->layout.after));
}

static void merge_member(Merge *merge, Three holders, Str key, Level level) {
    Three three = {syntax_find(holders.base, key), syntax_find(holders.ours, key), syntax_find(holders.theirs, key)};
    if (three.ours && three.theirs)
        merge_comments(three);
    if (would_lose_comment(three)) {
        report_conflict(merge, holders, key, three);
        return;
    }
    if (is_same_text(three.base, three.theirs) || (!three.ours && !three.theirs))
        return;
    bool is_ours_untouched = is_same_text(three.base, three.ours) || (!three.base && !three.ours);
    if (!is_ours_untouched && can_merge_inside(three, level)) {
        bool may_vanish = !three.ours || !three.theirs;
        three.ours = three.ours ? three.ours : adopt(holders, three.theirs, STR("{}"));
        merge_objects(merge, three, level);
        if (may_vanish && !three.ours->first)
            syntax_remove(three.ours);
    } else if (!is_ours_untouched &&
               (syntax_means_same(three.base, three.theirs) || syntax_means_same(three.ours, three.theirs))) {
        return;
    } else if (is_ours_untouched || syntax_means_same(three.base, three.ours)) {
        take_theirs(holders, three);
    } else {
        report_conflict(merge, holders, key, three);
    }
}

static void merge_objects(Merge *merge, Three holders, Level level) {
    syntax_first(holders.base);
    syntax_first(holders.ours);
    if (level == LEVEL_ENTITIES)
        merge_order(merge, holders.base, holders.ours, holders.theirs);
    SYNTAX_EACH (member, holders.theirs)
        merge_member(merge, holders, member->key, level_of(level, member->key));
    SYNTAX_EACH (member, holders.base)
        if (!syntax_find(holders.theirs, member->key))
            merge_member(merge, holders, member->key, level_of(level, member->key));
    if (holders.theirs)
        merge_comment(holders.ours->arena, holders.base ? holders.base->closing : (Str){0}, &holders.ours->closing,
                      holders.theirs->closing);
}

size_t prefabs_merge(Transaction *ours, Syntax *base, Syntax *theirs) {
    Merge merge = {
        ours, base, {syntax_parse(ours->arena, ours->document.file, ours->document.bytes, ours->diags), theirs}, 0};
    merge_comments((Three){base, ours->draft, theirs});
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
