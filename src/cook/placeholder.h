// What the stand-in for a missing mesh looks like.
#pragma once

#include "cook/cook.h"
#include "cook/mesh_options.h"

// A diamond 1 m across, around the origin.
Cooked cook_placeholder_mesh(const CookRequest *request, const MeshOptions *options);
// The same, as a hull.
Cooked cook_placeholder_shape(const CookRequest *request);

// If the Mesh component will draw that diamond, it gets the magenta material in place of its own.
void paint_if_placeholder(Reader *reader, Component *mesh, Arena *scratch);
