#include "generate/recipes.h"

#include "generate/variants.h"

typedef struct Cookbook {
    SceneView *view;
    const MeshPlan *plan;
    Arena *arena;
    Recipes recipes;
    StrMap by_key; // From each serving's key to its recipe.
} Cookbook;

static void add_serving(Cookbook *book, uint32_t recipe, Str key, Reduction reduction) {
    if (str_map_get(&book->by_key, key) != NO_INDEX)
        return;
    str_map_add(book->arena, &book->by_key, key, recipe);
    VEC_PUSH(book->arena, &book->recipes.list.items[recipe].servings, (Serving){key, reduction});
}

static void add_recipe(Cookbook *book, Str key, MeshPieces pieces, StrVec slots, float keep) {
    VEC_PUSH(book->arena, &book->recipes.list, (Recipe){.pieces = pieces, .slots = slots});
    add_serving(book, (uint32_t)book->recipes.list.count - 1, key, (Reduction){.keep = keep});
}

static MeshPieces lone_piece(Arena *arena, uint32_t mesh) {
    return (MeshPieces){arena_copy(arena, &(MeshPiece){mesh, MATRIX_IDENTITY, {0}}, 1, sizeof(MeshPiece)), 1, 1};
}

static StrVec slots_of(const Cookbook *book, const Drawing *drawing, bool is_for_shapes) {
    return is_for_shapes ? drawing_surfaces(book->arena, book->view, &book->plan->steerings, drawing) : drawing->slots;
}

// A mesh is in its node's space, so the origin is left out.
static Cookbook add_all_meshes(SceneView *view, const MeshPlan *plan, bool is_for_shapes) {
    Cookbook book = {view, plan, view->views->arena, .recipes.conversion = view->conversion};
    book.recipes.conversion.origin = (Vec3){0};
    for (uint32_t i = 0; i < plan->keys.count; i++) {
        const MeshUse *use = &plan->uses[i];
        Drawing drawing =
            use->node == NO_INDEX ? (Drawing){0} : drawing_of_node(view, plan, &view->scene.nodes.items[use->node]);
        if (plan->keys.items[i].size)
            add_recipe(&book, plan->keys.items[i], lone_piece(book.arena, i),
                       drawing.key.size ? slots_of(&book, &drawing, is_for_shapes) : view->keys.slots[i], use->keep);
    }
    for (size_t i = 0; i < plan->groups.count; i++) {
        const Drawing *drawing = &plan->groups.items[i].drawing;
        if (str_map_get(&book.by_key, drawing->key) == NO_INDEX)
            add_recipe(&book, drawing->key, drawing->pieces, slots_of(&book, drawing, is_for_shapes),
                       node_keep(view, &plan->steerings, drawing->node));
    }
    return book;
}

static void add_reduced(Cookbook *book, const Drawing *drawing) {
    const Steerings *steerings = &book->plan->steerings;
    uint32_t recipe = str_map_get(&book->by_key, drawing->whole_key);
    Reductions levels = node_levels(book->arena, book->view, steerings, drawing->node);
    if (recipe == NO_INDEX)
        return;
    add_serving(book, recipe, drawing->key, (Reduction){.keep = node_keep(book->view, steerings, drawing->node)});
    for (size_t i = 0; i < levels.count; i++)
        add_serving(book, recipe, reduced_key(book->arena, drawing->whole_key, levels.items[i]), levels.items[i]);
}

Recipes mesh_recipes(SceneView *view, const MeshPlan *plan) {
    Cookbook book = add_all_meshes(view, plan, false);
    for (size_t i = 0; i < view->scene.nodes.count; i++) {
        Drawing drawing = drawing_of_node(view, plan, &view->scene.nodes.items[i]);
        if (drawing.key.size)
            add_reduced(&book, &drawing);
    }
    for (size_t i = 0; i < plan->groups.count; i++)
        add_reduced(&book, &plan->groups.items[i].drawing);
    return book.recipes;
}

Recipes shape_recipes(SceneView *view, const MeshPlan *plan) {
    Cookbook book = add_all_meshes(view, plan, true);
    for (size_t i = 0; i < view->scene.nodes.count; i++) {
        Drawing drawing = drawing_of_node(view, plan, &view->scene.nodes.items[i]);
        Str key = drawing.key.size && plan->keys.items[drawing.mesh].size
                      ? collision_key(book.arena, view, plan, &drawing)
                      : (Str){0};
        if (key.size && str_map_get(&book.by_key, key) == NO_INDEX)
            add_recipe(&book, key, lone_piece(book.arena, drawing.mesh), slots_of(&book, &drawing, true),
                       plan->uses[drawing.mesh].keep);
    }
    return book.recipes;
}

const Mesh *recipe_lone_mesh(const Recipe *recipe, const Scene *scene) {
    const MeshPiece *first = recipe->pieces.items;
    return recipe->pieces.count == 1 && matrix_equal(&first->place, &MATRIX_IDENTITY)
               ? &scene->meshes.items[first->mesh]
               : NULL;
}

static void transfer_recipe(Wire *wire, Recipe *recipe) {
    wire_strs(wire, &recipe->slots);
    WIRE_VEC(wire, recipe->pieces);
    for (size_t i = 0; i < recipe->pieces.count; i++) {
        MeshPiece *piece = &recipe->pieces.items[i];
        WIRE_PLAIN(wire, piece->mesh);
        WIRE_PLAIN(wire, piece->place);
        WIRE_PLAIN(wire, piece->slots.count);
        WIRE_ARRAY(wire, piece->slots.items, piece->slots.count);
    }
    WIRE_VEC(wire, recipe->servings);
    for (size_t i = 0; i < recipe->servings.count; i++) {
        wire_str(wire, &recipe->servings.items[i].key);
        WIRE_PLAIN(wire, recipe->servings.items[i].reduction);
    }
}

static void transfer(Wire *wire, Recipes *recipes) {
    WIRE_PLAIN(wire, recipes->conversion);
    WIRE_VEC(wire, recipes->list);
    for (size_t i = 0; i < recipes->list.count; i++)
        transfer_recipe(wire, &recipes->list.items[i]);
}

Str recipes_save(Arena *arena, const Recipes *recipes) {
    Wire wire = wire_saver(arena);
    Recipes copy = *recipes;
    transfer(&wire, &copy);
    return buffer_text(&wire.output);
}

Recipes recipes_load(Arena *arena, Str bytes) {
    Wire wire = wire_loader(arena, bytes);
    Recipes recipes = {0};
    transfer(&wire, &recipes);
    return recipes;
}
