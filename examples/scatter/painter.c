#include "painter.h"

#include "precast_types.h"

#include <math.h>
#include <precast/mesh.h>
#include <stdlib.h>

// Returns the depth. The camera's matrix only turns and moves, so its columns are its axes.
static float project(const pc_edit_input *view, const float point[3], SDL_FPoint *pixel) {
    float seen[3] = {0};
    for (int axis = 0; axis < 3; axis++)
        for (int i = 0; i < 3; i++)
            seen[axis] += (point[i] - view->camera[4 * i + 3]) * view->camera[4 * i + axis];
    float scale = view->size[1] / 2 / tanf(view->fov_y / 2) / -seen[2];
    *pixel = (SDL_FPoint){view->size[0] / 2 + seen[0] * scale, view->size[1] / 2 - seen[1] * scale};
    return -seen[2];
}

static SDL_Color color_of(const float color[4], float light) {
    return (SDL_Color){(Uint8)(255 * fminf(color[0] * light, 1)), (Uint8)(255 * fminf(color[1] * light, 1)),
                       (Uint8)(255 * fminf(color[2] * light, 1)), (Uint8)(255 * color[3])};
}

static void add_face(Painter *painter, float points[3][3], const float color[4]) {
    float u[3];
    float v[3];
    for (int i = 0; i < 3; i++) {
        u[i] = points[1][i] - points[0][i];
        v[i] = points[2][i] - points[0][i];
    }
    float normal[] = {u[1] * v[2] - u[2] * v[1], u[2] * v[0] - u[0] * v[2], u[0] * v[1] - u[1] * v[0]};
    float sun =
        (0.4F * normal[0] + 0.8F * normal[1] + 0.45F * normal[2]) / hypotf(hypotf(normal[0], normal[1]), normal[2]);
    Face face = {0};
    for (int i = 0; i < 3; i++) {
        face.depth = fmaxf(face.depth, project(painter->view, points[i], &face.corners[i].position));
        face.corners[i].color = color_of(color, 0.35F + 0.5F * fmaxf(sun, 0));
    }
    // The camera is above the ground, so that hides what is below it and nothing else.
    float top = fmaxf(points[0][1], fmaxf(points[1][1], points[2][1]));
    face.depth += top < -0.01F ? 2e3F : top < 0.01F ? 1e3F : 0;
    if (painter->face_count == painter->face_room) {
        painter->face_room = 2 * painter->face_room + 1024;
        Face *grown = realloc(painter->faces, painter->face_room * sizeof face);
        if (!grown)
            abort();
        painter->faces = grown;
    }
    painter->faces[painter->face_count++] = face;
}

static void add_mesh(Painter *painter, const pc_mesh_view *mesh, const float matrix[16], const float color[4]) {
    for (uint32_t first = 0; first < mesh->index_count; first += 3) {
        float points[3][3];
        for (uint32_t corner = 0; corner < 3; corner++) {
            float p[4];
            pc_mesh_read(mesh, mesh->streams, pc_mesh_index(mesh, first + corner), p);
            for (size_t i = 0; i < 3; i++)
                points[corner][i] =
                    matrix[4 * i] * p[0] + matrix[4 * i + 1] * p[1] + matrix[4 * i + 2] * p[2] + matrix[4 * i + 3];
        }
        add_face(painter, points, color);
    }
}

static int farthest_first(const void *a, const void *b) {
    float difference = ((const Face *)b)->depth - ((const Face *)a)->depth;
    return (difference > 0) - (difference < 0);
}

void paint_world(Painter *painter, const pc_context *context, pc_world *world) {
    painter->face_count = 0;
    for (pc_query query = {.types = {PC_TYPE_Mesh}, .type_count = 1}; pc_world_next(world, &query);) {
        for (uint32_t i = 0; i < query.count; i++) {
            const pc_mesh *mesh = &PC_VALUES(&query, Mesh)[i];
            const pc_material *material =
                mesh->materials.count ? pc_get_data(context, mesh->materials.items->material, PC_TYPE_Material) : NULL;
            float matrix[16];
            pc_matrix(context, pc_world_host(world), query.entities[i], matrix);
            if (pc_get_mesh(context, mesh->asset))
                add_mesh(painter, pc_get_mesh(context, mesh->asset), matrix,
                         material ? material->base_color : (const float[]){0.8F, 0.75F, 0.65F, 1});
        }
    }
    if (painter->faces)
        qsort(painter->faces, painter->face_count, sizeof(Face), farthest_first);
    SDL_SetRenderDrawColor(painter->renderer, 40, 50, 70, 255);
    SDL_RenderClear(painter->renderer);
    for (size_t i = 0; i < painter->face_count; i++)
        SDL_RenderGeometry(painter->renderer, NULL, painter->faces[i].corners, 3, NULL, 0);
}

void paint_shapes(const Painter *painter, pc_edit_shapes shapes) {
    SDL_SetRenderDrawBlendMode(painter->renderer, SDL_BLENDMODE_BLEND);
    for (const pc_edit_shape *shape = shapes.items; shape && shape < shapes.items + shapes.count; shape++) {
        SDL_Color color = color_of(shape->color, 1);
        SDL_Vertex corners[3] = {{.color = color}, {.color = color}, {.color = color}};
        for (uint32_t i = 0; i < shape->point_count; i++)
            project(painter->view, shape->points[i], &corners[i].position);
        SDL_SetRenderDrawColor(painter->renderer, color.r, color.g, color.b, color.a);
        if (shape->point_count == 3)
            SDL_RenderGeometry(painter->renderer, NULL, corners, 3, NULL, 0);
        else
            SDL_RenderDrawLineF(painter->renderer, corners[0].position.x, corners[0].position.y, corners[1].position.x,
                                corners[1].position.y);
    }
}
