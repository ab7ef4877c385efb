// Items that list their faces: boundary representations, surface models and tessellated sets.
#include "import/ifc/program/ifc.h"

static void add_edge(Ifc *ifc, Points *points, const Term *oriented) {
    const Term *edge = term_at(oriented, 2);
    const Term *curve = term_at(edge, 2);
    Points own = {0};
    if (curve->kind == TERM_UNSET || (term_is(curve, "IFCPOLYLINE") && term_at(curve, 0)->count == 2))
        for (size_t end = 0; end < 2; end++)
            VEC_PUSH(&ifc->import->step, &own, read_point(ifc, term_at(term_at(edge, end), 0)));
    else
        add_trimmed(ifc, &own, curve, term_at(edge, 0), term_at(edge, 1), !term_is(term_at(edge, 3), "F"));
    for (size_t i = 0; i < own.count; i++)
        VEC_PUSH(&ifc->import->step, points, own.items[term_is(term_at(oriented, 3), "F") ? own.count - 1 - i : i]);
}

static Points read_bound(Ifc *ifc, const Term *bound) {
    const Term *loop = term_at(bound, 0);
    Points points = {0};
    if (term_is(loop, "IFCEDGELOOP"))
        TERM_EACH (edge, term_at(loop, 0)) {
            descend(ifc, edge);
            add_edge(ifc, &points, edge);
            ascend(ifc);
        }
    else
        add_curve(ifc, &points, loop);
    points_reverse(points.items, term_is(term_at(bound, 1), "F") ? points.count : 0);
    return points;
}

// Exporters do not always mark the outer bound, or mark all.
static void put_largest_first(Loops loops) {
    double most = 0;
    for (size_t i = 0; i < loops.count && loops.count > 1; i++) {
        Points loop = loops.items[i];
        double area = vec3_length(loop_area(loop.items, loop.count));
        if (area <= most)
            continue;
        most = area;
        loops.items[i] = loops.items[0];
        loops.items[0] = loop;
    }
}

static void add_shell(Ifc *ifc, Solids *solids, const Term *shell) {
    Solid solid = {0};
    descend(ifc, shell);
    TERM_EACH (face, term_at(shell, 0)) {
        const Term *surface = term_at(face, 1);
        Loops loops = {0};
        spend_effort(ifc->import, 1);
        if (surface->kind != TERM_UNSET && !term_is(surface, "IFCPLANE")) {
            leave_out(ifc, surface, UNREAD);
            break;
        }
        TERM_EACH (bound, term_at(face, 0))
            VEC_PUSH(&ifc->import->step, &loops, read_bound(ifc, bound));
        put_largest_first(loops);
        solid_add_polygon(ifc->import, &solid, loops, (Face){.material = material_of_item(ifc, face, NO_INDEX)});
    }
    ascend(ifc);
    solid_finish(ifc->import, &solid);
    VEC_PUSH(&ifc->import->step, solids, solid);
}

static Points indexed_points(Ifc *ifc, const Term *set, const Term *indices) {
    const Term *renumbering = term_at(set, term_is(set, "IFCPOLYGONALFACESET") ? 3 : 4);
    Points points = {0};
    spend_effort(ifc->import, indices->count + 1ULL);
    TERM_EACH (index, indices) {
        // In the first release of IFC4, that attribute lists normals, by triangle.
        bool is_renumbered = term_at(renumbering, 0)->kind == TERM_NUMBER;
        const Term *direct = is_renumbered ? exchange_item(&ifc->file, renumbering, index) : index;
        VEC_PUSH(&ifc->import->step, &points,
                 read_point(ifc, exchange_item(&ifc->file, term_at(term_at(set, 0), 0), direct)));
    }
    return points;
}

static void add_face_set(Ifc *ifc, Solids *solids, const Term *set) {
    bool has_polygons = term_is(set, "IFCPOLYGONALFACESET");
    const Term *faces = term_at(set, has_polygons ? 2 : 3);
    const Term *colours = first_link(ifc, LINK_COLOURS, set);
    Solid solid = {0};
    for (size_t i = 0; i < faces->count; i++) {
        const Term *face = term_at(faces, i);
        Loops loops = {0};
        VEC_PUSH(&ifc->import->step, &loops, indexed_points(ifc, set, has_polygons ? term_at(face, 0) : face));
        TERM_EACH (hole, has_polygons ? term_at(face, 1) : term_unset())
            VEC_PUSH(&ifc->import->step, &loops, indexed_points(ifc, set, hole));
        solid_add_polygon(ifc->import, &solid, loops,
                          (Face){.material = material_of_colour(ifc, colours, i), .may_be_curved = !has_polygons});
    }
    solid_finish(ifc->import, &solid);
    VEC_PUSH(&ifc->import->step, solids, solid);
}

bool read_faces(Ifc *ifc, const Term *item, Solids *solids) {
    if (str_starts_with(item->text, "IFCFACETEDBREP") || str_starts_with(item->text, "IFCADVANCEDBREP"))
        add_shell(ifc, solids, term_at(item, 0));
    else if (term_is(item, "IFCSHELLBASEDSURFACEMODEL") || term_is(item, "IFCFACEBASEDSURFACEMODEL"))
        TERM_EACH (shell, term_at(item, 0)) {
            size_t first = solids->count;
            add_shell(ifc, solids, shell);
            solid_paint(&solids->items[first], material_of_item(ifc, shell, NO_INDEX));
        }
    else if (term_is(item, "IFCPOLYGONALFACESET") || str_starts_with(item->text, "IFCTRIANGULATED"))
        add_face_set(ifc, solids, item);
    else
        return false;
    return true;
}
