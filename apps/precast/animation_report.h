// What dump shows of a skeleton or a clip.
#pragma once

#include <precast/animation.h>

#include "json/writer.h"

void write_skeleton(JsonWriter *writer, const pc_skeleton *skeleton);
void write_clip(JsonWriter *writer, const pc_clip *clip);
