// The cookers of skeletons and clips. The scene has its outline and its motion, and is not converted.
#pragma once

#include "cook/animation/portion.h"
#include "cook/cook.h"

Cooked cook_skeleton(const CookRequest *request, const Scene *scene, const Rig *rig);
Cooked cook_clip(const CookRequest *request, Portions *portions, const RigClip *clip);
