#include "generate/fits.h"

const IndexVec *node_children(SceneView *view, uint32_t node) {
    const Scene *scene = &view->scene;
    if (!view->children) {
        view->children = ARENA_ARRAY(view->views->arena, IndexVec, scene->nodes.count);
        for (uint32_t i = 0; i < scene->nodes.count; i++)
            if (scene->nodes.items[i].parent != NO_INDEX)
                VEC_PUSH(view->views->arena, &view->children[scene->nodes.items[i].parent], i);
    }
    return &view->children[node];
}

static Fit fit_pieces(SceneView *view, const MeshPieces *pieces) {
    if (!view->views->load_geometry(view->views, view))
        return (Fit){0};
    if (pieces->count != 1 || !matrix_equal(&pieces->items[0].place, &MATRIX_IDENTITY))
        return fit_meshes(view->scene.meshes.items, pieces);
    if (!view->fits)
        view->fits = ARENA_ARRAY(view->views->arena, Fit, view->scene.meshes.count);
    Fit *fit = &view->fits[pieces->items[0].mesh];
    if (!fit->has_points)
        *fit = fit_meshes(view->scene.meshes.items, pieces);
    return *fit;
}

Fit fit_drawing(SceneView *view, const Drawing *drawing) {
    MeshPiece own = {drawing->mesh, MATRIX_IDENTITY, {0}};
    return fit_pieces(view, drawing->pieces.count ? &drawing->pieces : &(MeshPieces){&own, 1, 1});
}

static void add_pieces_below(Arena *arena, SceneView *view, const Steerings *steerings, uint32_t top,
                             const Matrix *place, MeshPieces *pieces) {
    const IndexVec *children = node_children(view, top);
    for (size_t i = 0; i < children->count; i++) {
        const Node *child = &view->scene.nodes.items[children->items[i]];
        Matrix inner = matrix_multiply(*place, matrix_from_trs(&child->local));
        if (steerings->is_excluded[children->items[i]])
            continue;
        if (node_draws_mesh(child))
            VEC_PUSH(arena, pieces, (MeshPiece){child->mesh, inner, {0}});
        add_pieces_below(arena, view, steerings, children->items[i], &inner, pieces);
    }
}

Fit fit_node(SceneView *view, const Steerings *steerings, uint32_t node) {
    if (node_draws_mesh(&view->scene.nodes.items[node]))
        return fit_drawing(view, &(Drawing){.mesh = view->scene.nodes.items[node].mesh});
    Arena scratch = {0};
    MeshPieces pieces = {0};
    add_pieces_below(&scratch, view, steerings, node, &MATRIX_IDENTITY, &pieces);
    Fit fit = pieces.count ? fit_pieces(view, &pieces) : (Fit){0};
    arena_free(&scratch);
    return fit;
}
