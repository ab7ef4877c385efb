// What an editor draws for things that have no mesh.
#pragma once

#include "view/strokes.h"

// For a light or a camera, at its origin. A selected one also shows where it shines or looks.
void mark_icon(Strokes *strokes, const Stage *stage, const Node *node, bool is_selected);

void mark_colliders(Strokes *strokes, const Stage *stage, const Node *node);
