// What a new export does to a project, as impact and replace show it.
#pragma once

#include "pipeline/impact.h"
#include "precast/command.h"

void report_impact(Call *call, const Impact *impact);
