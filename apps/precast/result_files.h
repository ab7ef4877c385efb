// The files that a command writes where the user says.
#pragma once

#include "pipeline/project.h"
#include "precast/command.h"

// Refuses options whose file is a source: with the name after such an option forgotten, an operand takes its place.
bool result_files_spare_sources(Call *call, const Project *project);

// Durably. False after an error.
bool result_file_write(Call *call, Str path, Str bytes);
