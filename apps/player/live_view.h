// A view of what a watcher has cooked, with the types that the watcher describes.
#pragma once

#include "view/view.h"

#include <precast/live.h>

View *live_view_create(pc_live *live, const pc_live_types *types);
