// The game's own renderer: flat triangles through SDL, the farthest first.
#pragma once

#include <precast/edit.h>
#include <precast/world.h>

#include <SDL.h>

typedef struct Face {
    float depth;
    SDL_Vertex corners[3];
} Face;

typedef struct Painter {
    SDL_Renderer *renderer;
    const pc_edit_input *view;
    Face *faces;
    size_t face_count;
    size_t face_room;
} Painter;

void paint_world(Painter *painter, const pc_context *context, pc_world *world);
void paint_shapes(const Painter *painter, pc_edit_shapes shapes);
