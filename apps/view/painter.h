// The passes of a frame, in their order.
#pragma once

#include "view/canvas.h"
#include "view/strokes.h"
#include "view/surfaces.h"

// As common.glsl describes them.
typedef struct FrameUniforms {
    mat4s to_clip;
    mat4s to_shadow;
    vec4s eye;
    vec4s to_sun;
    vec4s sun_color;
    vec4s sky_rays[3];
    vec4s grid;
    vec4s outline;
} FrameUniforms;

typedef struct Painter {
    Programs programs;
    Surfaces surfaces;
    Strokes strokes;
    Lighting lighting;
    Sight sight;
    Pointers nodes;
    Pointers marks;
    GLuint uniforms;
    GLuint no_vertices;
    GLuint shadowing;
    GLuint shadow_map;
    const Stage *shadowed; // What the shadow map is of, if it can be used again.
    uint64_t shadowed_version;
    mat4s shadowed_from;
    Ids selection;
    IdTable selected; // The same, to look them up.
    ViewCounts counts;
    bool is_software;
} Painter;

// It must stay where it is.
void painter_create(Painter *painter);
void painter_free(Painter *painter);

// A thumbnail is a still with no sky.
typedef enum PictureKind { PICTURE_MOVING, PICTURE_STILL, PICTURE_THUMBNAIL } PictureKind;

// `stage` may be null.
void painter_paint(Painter *painter, Canvas *canvas, Stage *stage, const ViewFrame *frame, PictureKind kind);
