// Shows an asset that is no prefab: a mesh in grey, a material on a ball, or a texture on a card.
#pragma once

#include "view/stage.h"

// Also after a reload. False if the stage's asset is none of those.
bool specimen_show(Stage *stage);
