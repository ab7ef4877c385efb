// A frame's sun and lamps. The sky's light is fixed, so a level's lights are dimmed if they would blind beside it.
#pragma once

#include "view/sight.h"

enum { MOST_LAMPS_ON_A_BATCH = 16, SHADOW_SIDE = 2048 };

typedef struct Lamp {
    vec4s numbers[3]; // As surface.glsl takes them.
    ViewBounds box;
    float distance; // From what the camera looks at.
} Lamp;

// It starts as zeros.
typedef struct Lighting {
    mat4s to_shadow;
    vec3s to_sun;
    vec3s sun_color;
    float shadow_texel; // Metres.
    LIST(Lamp) lamps;   // The nearest first.
} Lighting;

// `marks` are the lights and cameras whose reach is in sight.
void lighting_gather(Lighting *lighting, const Stage *stage, const Camera *camera, const Pointers *marks);

// Returns how many reach into the box.
int lighting_choose(const Lighting *lighting, const ViewBounds *box, vec4s numbers[MOST_LAMPS_ON_A_BATCH * 3]);
