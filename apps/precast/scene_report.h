// Shows a scene as it is imported.
#pragma once

#include "precast/command.h"
#include "scene/scene.h"

void scene_report_json(Call *call, const Scene *scene);
void scene_report_text(Call *call, const Scene *scene);
