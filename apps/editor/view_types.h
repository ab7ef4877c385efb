// The project's types, in the form that the renderer takes.
#pragma once

#include "edit/workspace.h"
#include "view/view.h"

// All but `files`. The table is copied, so it outlives the workspace.
ViewDesc view_desc_of(Arena *arena, const Workspace *workspace);
// It changes whenever that would.
Digest view_desc_digest(const Workspace *workspace);
