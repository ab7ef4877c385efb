// Shows a loaded texture.
#pragma once

#include <precast/texture.h>

#include "precast/command.h"

// False if it is null.
bool texture_report(Call *call, const pc_texture_view *texture);
