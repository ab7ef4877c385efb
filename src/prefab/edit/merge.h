// What the files of the merge share.
#pragma once

#include "prefab/edit/compare.h"

typedef struct Merge {
    Transaction *transaction;
    Syntax *base;
    Syntax *sides[2]; // Ours as it was, and theirs.
    size_t conflict_count;
} Merge;

// One item in each version. Any may be null.
typedef struct Three {
    Syntax *base;
    Syntax *ours;
    Syntax *theirs;
} Three;

// What a member is. For the first three, being absent and being empty are the same.
typedef enum Level { LEVEL_ENTITIES, LEVEL_OVERRIDES, LEVEL_FIELDS, LEVEL_OVERRIDE, LEVEL_ENTITY, LEVEL_VALUE } Level;

// merge.c
Level merge_level_of(Level holder, Str key);
// Such as "car > Health > max".
Str merge_label(const Syntax *object, Str key);
// Puts a dispute in the draft's object, in the place that the member has there or on a side.
void merge_dispute(Merge *merge, Syntax *object, Str key, const Syntax *ours, const Syntax *theirs);
void merge_report(Merge *merge, const char *format, ...) PRINTF_LIKE(2);

// clashes.c. Finds changes that do not overlap in the text, but cannot both hold.
void merge_find_clashes(Merge *merge);
// The member at the same place in another tree, or null.
Syntax *merge_member_like(Syntax *root, const Syntax *member);
// Disputes the draft's member at the place of this one, which is of any tree. Returns whether that is a new dispute.
bool merge_dispute_member(Merge *merge, const Syntax *member);

// merge_spellings.c
void merge_spellings(Merge *merge);

// merge_order.c. Gives ours their changes of order too. It warns if it cannot keep those of both sides.
void merge_order(Merge *merge, Three objects);
// As syntax_means_same, but not if they differ in an order that counts.
bool merge_means_same(Syntax *a, Syntax *b);

// merge_comments.c. Each that returns text gives the first line of a new comment that would be lost, or nothing.
// Brings the comments around their item to ours.
Str merge_comments_around(Three items);
// And those before the closing bracket.
void merge_closing_comments(Three objects);
// If the value of `side` gave way to that of `kept`.
Str merge_comment_lost_inside(const Syntax *base, const Syntax *side, const Syntax *kept);
// If `side` were deleted, leaving aside the comments of its members.
Str merge_comment_lost_around(Syntax *base, Syntax *side);
