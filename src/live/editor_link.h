// The editor's end of the live link. It finds the project's watcher, or starts one that ends with the editor, and does
// so again whenever that goes. Nothing here waits, and all of it is for one thread.
#pragma once

#include "edit/editor.h"

typedef struct EditorLink EditorLink;

// It keeps `options`, whose root has to be set. `program` is the path of `precast`.
EditorLink *editor_link_open(const ProjectOptions *options, Str program);
// Games return to what is saved. It accepts null.
void editor_link_close(EditorLink *link);

// It never changes, and has input for as long as a poll has work. Any thread may give it to os_wait_for_input.
FileHandle editor_link_handle(const EditorLink *link);

// Valid until the next poll.
typedef struct LinkNews {
    bool is_connected;
    bool is_building; // Or a wanted asset is not cooked yet.
    Str trouble;      // Why there is no connection. Empty while there is hope of one.
    bool has_cycle;   // One or more have ended since the last poll: call editor_refresh, and pc_reload.
    bool has_unknown_changes;
    StrVec changed;          // The names of the assets that those cooked anew, unless the changes are unknown.
    Diagnostics diagnostics; // Of the last cycle, whenever that was. Valid until `has_cycle` is next set.
} LinkNews;

// Call it when the handle has input, and after each frame that edits, undoes or saves. It sends the editor's drafts,
// drops those that are saved or clean again, and wants what is open. `editor` may be null.
LinkNews editor_link_poll(EditorLink *link, Editor *editor);

// Call it from EditorOutlet.drafted. It only notes what the next poll has to send.
void editor_link_drafted(EditorLink *link, Str name, const Pieces *pieces);

// Keeps an asset cooked, with all that it needs, though the `roots` do not reach it.
void editor_link_want(EditorLink *link, Str name);
