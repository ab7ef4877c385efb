// The JSON scenes that AerRacers' exporter writes from Unity, and its engine saves.
#pragma once

#include "import/engine/translation.h"

bool aerscene_recognises(Str bytes);
Str aerscene_translate(Translation *translation);
