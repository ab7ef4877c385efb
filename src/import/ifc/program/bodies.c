// From a product to its mesh. Products that come to the same items in the same places share one.
#include "import/ifc/program/ifc.h"

#include <math.h>

// It has no padding, since its bytes are a key.
typedef struct Piece {
    Term item;
    Matrix place;
    uint32_t material;
    uint32_t is_opening;
} Piece;

typedef VEC(Piece) Pieces;

// Zero for an axis, a footprint, a box, and the like.
static int rank_as_body(const Term *representation) {
    static const char *const solid_types[] = {"SweptSolid",
                                              "Brep",
                                              "Clipping",
                                              "CSG",
                                              "SurfaceModel",
                                              "Tessellation",
                                              "AdvancedSweptSolid",
                                              "MappedRepresentation",
                                              "AdvancedBrep",
                                              "SolidModel",
                                              NULL};
    static const char *const other_roles[] = {"Axis", "FootPrint", "Box",      "Annotation", "Reference", "Clearance",
                                              "Plan", "Profile",   "Lighting", "CoG",        NULL};
    Str role = term_at(representation, 1)->text;
    if (str_equal_folded(role, STR("Body")))
        return 2;
    for (size_t i = 0; other_roles[i]; i++)
        if (str_equal_folded(role, str_from(other_roles[i])))
            return 0;
    return str_choice(term_at(representation, 2)->text, solid_types) != NOT_FOUND;
}

static void add_pieces(Ifc *ifc, Pieces *pieces, const Term *representation, Piece like) {
    TERM_EACH (item, term_at(representation, 3)) {
        Piece piece = like;
        descend(ifc, item);
        if (term_is(item, "IFCMAPPEDITEM")) {
            const Term *map = term_at(item, 0);
            piece.place = matrix_multiply(matrix_multiply(like.place, read_frame(ifc, term_at(item, 1))),
                                          read_frame(ifc, term_at(map, 0)));
            piece.material = material_of_item(ifc, item, like.material);
            add_pieces(ifc, pieces, term_at(map, 1), piece);
        } else {
            piece.item = *item;
            import_spend(ifc->import, 1, sizeof piece);
            VEC_PUSH(&ifc->import->step, pieces, piece);
        }
        ascend(ifc);
    }
}

static void add_body_pieces(Ifc *ifc, Pieces *pieces, const Term *product, Piece like) {
    const Term *all = term_at(term_at(product, 6), 2);
    int best = 1;
    spend_effort(ifc->import, all->count);
    TERM_EACH (representation, all)
        best = MAX(best, rank_as_body(representation));
    // Several in one context are parts, and those in another are alternatives.
    const Term *context = NULL;
    TERM_EACH (representation, all) {
        if (rank_as_body(representation) != best)
            continue;
        context = context ? context : term_at(representation, 0);
        if (term_id(context) == term_id(term_at(representation, 0)))
            add_pieces(ifc, pieces, representation, like);
    }
}

static Solids solids_of(Ifc *ifc, const Term *product, Pieces pieces) {
    Solids kinds[2] = {{0}, {0}};
    VEC_EACH (const Piece, piece, &pieces) {
        Solids solids = read_item(ifc, &piece->item, piece->material);
        if (!matrix_is_sound(&piece->place))
            import_fail(ifc->import, DIAG_SCENE_DAMAGED, exchange_place(&ifc->file, product),
                        "this element's shape has a transform that is not finite");
        for (size_t i = 0; i < solids.count; i++) {
            solid_transform(ifc->import, &solids.items[i], &piece->place);
            VEC_PUSH(&ifc->import->step, &kinds[piece->is_opening], solids.items[i]);
        }
    }
    const Term *opening = first_link(ifc, LINK_OPENING, product);
    cut_solids(ifc, opening->count ? opening : product, kinds[false], kinds[true]);
    return kinds[false];
}

// In the model's space.
static Bounds measure(Ifc *ifc, const Term *product) {
    Pieces pieces = {0};
    ifc->is_measuring = true;
    add_body_pieces(ifc, &pieces, product, (Piece){.place = read_placement(ifc, term_at(product, 5)), NO_INDEX, false});
    Bounds bounds = solids_bounds(solids_of(ifc, product, pieces));
    ifc->is_measuring = false;
    return bounds;
}

static const BoxTree *tree_of_openings(Ifc *ifc, const Term *host, Terms openings) {
    Arena *arena = &ifc->import->working;
    uint32_t index = id_map_add(arena, &ifc->opening_trees_by_host, term_id(host), (uint32_t)ifc->opening_trees.count);
    if (index == ifc->opening_trees.count) {
        Bounds *boxes = ARENA_RAW(&ifc->import->step, Bounds, openings.count);
        for (size_t i = 0; i < openings.count; i++)
            boxes[i] = measure(ifc, openings.items[i]);
        VEC_PUSH(arena, &ifc->opening_trees, box_tree_of(arena, boxes, openings.count));
    }
    return ifc->opening_trees.items[index];
}

// A whole may have as many parts as openings, so a part gets only those that are near it.
static Terms openings_for(Ifc *ifc, const Term *host, const Term *product) {
    Terms all = links_of(ifc, LINK_OPENING, host);
    Terms near = {0};
    if (host == product || all.count == 0)
        return all;
    IndexVec found = boxes_touching(&ifc->import->step, tree_of_openings(ifc, host, all), measure(ifc, product));
    for (size_t i = 0; i < found.count; i++)
        VEC_PUSH(&ifc->import->step, &near, all.items[found.items[i]]);
    return near;
}

// The openings of a whole go through its parts too.
static void add_openings(Ifc *ifc, Pieces *pieces, const Term *product) {
    size_t depth = ifc->depth;
    for (const Term *host = product; host->count; host = first_link(ifc, LINK_WHOLE, host)) {
        descend(ifc, host);
        Terms openings = openings_for(ifc, host, product);
        for (size_t i = 0; i < openings.count; i++) {
            Matrix place = matrix_multiply(matrix_inverse(read_placement(ifc, term_at(product, 5))),
                                           read_placement(ifc, term_at(openings.items[i], 5)));
            add_body_pieces(ifc, pieces, openings.items[i], (Piece){.place = place, NO_INDEX, true});
        }
    }
    ifc->depth = depth;
}

// A surface that is not closed has no inside to hide.
static void show_both_sides(Scene *scene, Solids solids) {
    for (size_t i = 0; i < solids.count; i++)
        for (const Face *face = solids.items[i].faces; face && !solids.items[i].is_closed; face = face->next)
            if (face->material != NO_INDEX)
                scene->materials.items[face->material].values.double_sided = true;
}

static Body make_body(Ifc *ifc, Solids solids, Str name) {
    Scene *scene = ifc->import->scene;
    Bounds bounds = solids_bounds(solids);
    Body body = {.mesh = NO_INDEX};
    if (bounds_are_empty(&bounds))
        return body;
    body.origin = shift_towards(vec3_scale(vec3_add(bounds.min, bounds.max), 0.5));
    Mesh mesh = mesh_from_solids(ifc->import, solids, body.origin, &body.materials);
    if (mesh.triangle_count == 0)
        return (Body){.mesh = NO_INDEX};
    show_both_sides(scene, solids);
    mesh.name = name;
    body.mesh = (uint32_t)scene->meshes.count;
    VEC_PUSH(ifc->import->arena, &scene->meshes, mesh);
    return body;
}

Body read_body(Ifc *ifc, const Term *product, Str name) {
    Import *import = ifc->import;
    Pieces pieces = {0};
    arena_reset(&import->step);
    add_body_pieces(ifc, &pieces, product, (Piece){.place = MATRIX_IDENTITY, NO_INDEX, false});
    if (pieces.count == 0)
        return (Body){.mesh = NO_INDEX};
    VEC_EACH (Piece, piece, &pieces) {
        piece->material = material_of_item(ifc, &piece->item, piece->material);
        piece->material = piece->material == NO_INDEX ? material_of_product(ifc, product) : piece->material;
    }
    add_openings(ifc, &pieces, product);
    Str key = {(const char *)pieces.items, pieces.count * sizeof(Piece)};
    uint32_t known = str_map_get(&ifc->bodies_by_items, key);
    if (known != NO_INDEX)
        return ifc->bodies.items[known];
    str_map_add(&import->working, &ifc->bodies_by_items, str_copy(&import->working, key), (uint32_t)ifc->bodies.count);
    VEC_PUSH(&import->working, &ifc->bodies, make_body(ifc, solids_of(ifc, product, pieces), name));
    return *VEC_LAST(&ifc->bodies);
}
