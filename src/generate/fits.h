// The sizes of a scene's things. Each loads its geometry, so that only scenes that ask depend on that.
#pragma once

#include "generate/meshes.h"
#include "geometry/fit.h"

// In the space of the entity that draws it.
Fit fit_drawing(SceneView *view, const Drawing *drawing);

// In the node's space: its own mesh, or if it has none, all those below it that are not excluded.
Fit fit_node(SceneView *view, const Steerings *steerings, uint32_t node);

const IndexVec *node_children(SceneView *view, uint32_t node);
