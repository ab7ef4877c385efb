// What the watcher has yet to hear of an editor's drafts. It keeps names and keys, and reads the texts only when they
// are sent, so however slow the watcher is, it gets each piece once.
#pragma once

#include "edit/editor.h"
#include "live/client/line.h"

typedef struct Errand {
    Str name;
    bool is_whole;
    StrVec keys;
    StrMap by_key;
} Errand;

// Zero is empty.
typedef struct Courier {
    Arena arena;
    VEC(Errand) errands;
} Courier;

// Null pieces stand for the whole text.
void courier_note(Courier *courier, Str name, const Pieces *pieces);
// A file that is not unsaved has its draft dropped.
void courier_send(Courier *courier, Editor *editor, pcl_line *line);
void courier_clear(Courier *courier);
