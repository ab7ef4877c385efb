// The Lod component, for levels that an artist made or that are simplified from the entity's mesh.
#include "generate/builtins.h"
#include "generate/fits.h"
#include "generate/lod_sets.h"
#include "generate/variants.h"
#include "prefab/references.h"

#include <math.h>

// A mesh is drawn whole up to this many times its size away. Further off, fewer triangles are as dense on the screen.
#define SIZES_TO_WHOLE 4
// An error covers about a pixel of a 1080-line screen from this many times as far.
#define ERRORS_TO_PIXEL 1000

typedef struct Level {
    Str entity;
    Str mesh;
    double threshold;
    double usual_sizes; // The threshold that it has by default, in sizes of the thing.
} Level;

typedef struct Lod {
    VEC(Level) levels;
    bool by_screen_size;
    // Whose size counts: the drawing's, or else the node's.
    SceneView *view;
    uint32_t node;
    const Drawing *drawing;
} Lod;

static Str own_address(const Subject *subject) {
    return subject->placement ? subject->placement->key : STR(".");
}

static Lod authored_lod(const Subject *subject, const LodSet *set) {
    Lod lod = {.by_screen_size = set->by_screen_size};
    for (size_t i = 0; i < set->levels.count; i++) {
        const LodLevel *level = &set->levels.items[i];
        VEC_PUSH(subject->scratch, &lod.levels,
                 (Level){level->placement->key, .threshold = level->threshold,
                         .usual_sizes = ldexp(SIZES_TO_WHOLE, (int)MIN(i, 32))});
    }
    lod.view = set->levels.count ? set->levels.items[0].placement->view : NULL;
    lod.node = set->levels.count ? set->levels.items[0].placement->node : NO_INDEX;
    return lod;
}

static Lod generated_lod(const Source *source) {
    const Subject *subject = source->subject;
    Arena *scratch = subject->scratch;
    Lod lod = {.view = source->drawn_from, .node = source->drawing.node, .drawing = &source->drawing};
    const Steerings *steerings = generation_steerings_of(subject->generation, lod.view);
    Reductions reductions = node_levels(scratch, lod.view, steerings, lod.node);
    if (reductions.count)
        VEC_PUSH(scratch, &lod.levels, (Level){.entity = own_address(subject)});
    for (size_t i = 0; i < reductions.count; i++) {
        Reduction reduction = reductions.items[i];
        double whole = node_keep(lod.view, steerings, lod.node);
        double by_ratio = reduction.keep > 0 ? SIZES_TO_WHOLE * sqrt(whole / reduction.keep) : INFINITY;
        double by_error = reduction.error > 0 ? ERRORS_TO_PIXEL * (double)reduction.error : INFINITY;
        Str key = reduced_key(scratch, source->drawing.whole_key, reduction);
        VEC_PUSH(scratch, &lod.levels,
                 (Level){own_address(subject), scene_part_name(scratch, lod.view->name, "mesh", key), NO_THRESHOLD,
                         MIN(by_ratio, by_error)});
    }
    return lod;
}

static void report(const Subject *subject, const char *fault) {
    SceneView *view = subject->generation->view;
    Str address = own_address(subject);
    if (view_first_warning(view, str_format(subject->scratch, "lod distances %.*s", STR_ARG(address))))
        diag_report(view->views->diags, DIAG_BAD_LOD, place_of_file(view->file), "the levels of detail of \"%.*s\" %s",
                    STR_ARG(subject->placement ? address : view->name), fault);
}

// `precast.lod_distances` is on the node that has the Lod. A level's own `precast.lod_distance` outweighs it.
static void take_distances(const Subject *subject, SceneView *view, uint32_t node, Lod *lod) {
    const Value *distances =
        node_setting(view, generation_steerings_of(subject->generation, view), node, SETTING_LOD_DISTANCES);
    if (distances->count && distances->count + 1 != lod->levels.count && !subject->blueprint->is_excerpt)
        report(subject, str_format(subject->scratch,
                                   "need a distance for each level after the first, which is %zu; "
                                   "\"lod_distances\" has %u",
                                   lod->levels.count - 1, distances->count)
                            .data);
    for (size_t i = 1; i < lod->levels.count && i <= distances->count; i++)
        if (lod->levels.items[i].threshold == NO_THRESHOLD)
            lod->levels.items[i].threshold = distances->items[i - 1].real;
}

// Its longest side, as the scene scales it.
static double size_of(const Subject *subject, const Lod *lod) {
    Fit fit = lod->drawing ? fit_drawing(lod->view, lod->drawing)
                           : fit_node(lod->view, generation_steerings_of(subject->generation, lod->view), lod->node);
    const Placement *placed = lod->drawing ? subject->placement : NULL;
    Matrix world = !lod->drawing            ? view_worlds(lod->view)[lod->node]
                   : placed && placed->view ? view_worlds(placed->view)[placed->node]
                                            : MATRIX_IDENTITY;
    double size = 0;
    for (int axis = 0; axis < 3; axis++)
        size = MAX(size, fit.size.v[axis] * vec3_length(matrix_column(&world, axis)));
    return size > 1e-6 ? MIN(size, 1e12) : 1;
}

// To two digits, so that a small change to the mesh leaves the prefab as it is.
static double rounded(double distance) {
    double unit = 1e-12;
    while (distance / unit >= 100)
        unit *= 10;
    return round(distance / unit) * unit;
}

// A default stays between the distances that are given on either side of it.
static void fill_thresholds(const Subject *subject, Lod *lod) {
    Level *levels = lod->levels.items;
    double size = 0;
    if (lod->levels.count)
        levels[0].threshold = lod->by_screen_size ? 1 : 0;
    for (size_t i = 1, next = 1; i < lod->levels.count; i++) {
        double before = levels[i - 1].threshold;
        if (levels[i].threshold != NO_THRESHOLD || lod->by_screen_size) {
            levels[i].threshold = levels[i].threshold == NO_THRESHOLD ? before / 2 : levels[i].threshold;
            continue;
        }
        for (next = MAX(next, i); next < lod->levels.count && levels[next].threshold == NO_THRESHOLD;)
            next++;
        size = size > 0 ? size : size_of(subject, lod);
        double usual = rounded(MIN(MAX(size * levels[i].usual_sizes, 1.25 * before), 1e30));
        bool fits = next == lod->levels.count || usual < levels[next].threshold;
        levels[i].threshold = fits ? usual : (before + levels[next].threshold) / 2;
    }
}

static void check_order(const Subject *subject, const Lod *lod) {
    for (size_t i = 1; i < lod->levels.count; i++)
        if (lod->levels.items[i].threshold <= lod->levels.items[i - 1].threshold)
            report(subject,
                   str_format(subject->scratch, "need rising distances, but level %zu starts at %g and level %zu at %g",
                              i - 1, lod->levels.items[i - 1].threshold, i, lod->levels.items[i].threshold)
                       .data);
}

static void write_lod(const Source *source, JsonWriter *writer) {
    const Subject *subject = source->subject;
    const LodSet *set = lod_set_of(subject);
    Lod lod = set ? authored_lod(subject, set) : generated_lod(source);
    if (!set)
        take_distances(subject, lod.view, lod.node, &lod);
    else if (subject->node && !set->is_group)
        take_distances(subject, subject->view, subject->placement->node, &lod);
    fill_thresholds(subject, &lod);
    if (!set || !set->is_group)
        check_order(subject, &lod);
    json_begin_array(json_member(writer, "levels"));
    for (size_t i = 0; i < lod.levels.count; i++) {
        json_begin_object(writer);
        json_write_string(json_member(writer, "entity"), lod.levels.items[i].entity);
        if (lod.levels.items[i].mesh.size)
            json_write_string(json_member(writer, "mesh"), lod.levels.items[i].mesh);
        json_write_float(json_member(writer, "threshold"), (float)lod.levels.items[i].threshold);
        json_end_object(writer);
    }
    json_end_array(writer);
    json_write_bool(json_member(writer, "by_screen_size"), lod.by_screen_size);
}

// An artist's levels outweigh generated ones.
void add_lod_component(const Source *source, SceneComponents *components) {
    if (lod_set_of(source->subject) || (source->drawing.key.size && generated_lod(source).levels.count))
        add_builtin(source, components, "Lod", write_lod);
}
