#include "import/aerscene/format.h"

#include "base/path.h"
#include "base/steady.h"
#include "base/text.h"
#include "import/shapes/shapes.h"

#include <math.h>

// Files hold floats.
#define NOISE 1e-6

const char *const AERSCENE_COLLIDERS[] = {"boxCollider", "sphereCollider", "capsuleCollider", NULL};

bool aerscene_is_in_body(Str component) {
    return str_choice(component, AERSCENE_COLLIDERS) != NOT_FOUND || str_is(component, "physicsMaterial");
}

Str aerscene_spelling(Arena *arena, Str name) {
    Buffer spelt = {.arena = arena};
    for (size_t i = 0; i < name.size; i++) {
        char c = i == 0 ? char_lower(name.data[i]) : name.data[i];
        if (c == '_' && i > 0 && i + 1 < name.size && name.data[i + 1] >= 'a' && name.data[i + 1] <= 'z')
            c = (char)(name.data[++i] - 'a' + 'A');
        buffer_add_char(&spelt, c);
    }
    return buffer_text(&spelt);
}

Quat aerscene_turn_through(Vec3 scale, Quat turn) {
    for (int axis = 0; axis < 3; axis++)
        turn.v[axis] *= (scale.v[(axis + 1) % 3] < 0) == (scale.v[(axis + 2) % 3] < 0) ? 1 : -1;
    return turn;
}

bool aerscene_split(const Matrix *matrix, Quat turn, Trs *trs) {
    Matrix rest = matrix_multiply(matrix_from_quat(quat_conjugate(turn)), *matrix);
    bool is_whole = true;
    *trs = (Trs){matrix_column(matrix, 3), .rotation = turn};
    for (int axis = 0; axis < 3; axis++) {
        trs->scale.v[axis] = rest.m[axis][axis];
        is_whole &= steady_hypot(rest.m[(axis + 1) % 3][axis], rest.m[(axis + 2) % 3][axis]) <=
                    NOISE * fabs(rest.m[axis][axis]);
    }
    return is_whole;
}

bool aerscene_is_identity(const Trs *trs) {
    Matrix matrix = matrix_from_trs(trs);
    bool is_same = true;
    for (int i = 0; i < 12; i++)
        is_same &= fabs(matrix.m[i / 4][i % 4] - (i % 5 == 0)) <= NOISE;
    return is_same;
}

size_t aerscene_model_rank(Arena *arena, Str name) {
    static const char *const endings[] = {".obj", ".fbx", ".glb", ".gltf", ".blend", ".dae", ".ply", ".stl", NULL};
    return str_choice(folded_copy(arena, path_extension(name)), endings);
}

Str aerscene_stem(Arena *arena, Str name) {
    name = folded_copy(arena, path_file_name(path_normalize(arena, name)));
    return aerscene_model_rank(arena, name) == NOT_FOUND ? name : path_stem(name);
}

Str aerscene_mesh_name(Arena *arena, Str asset) {
    size_t mark = MIN(str_find_text(asset, STR("#mesh/")),
                      MIN(str_find_text(asset, STR("#hull/")), str_find_text(asset, STR("#collision/"))));
    Str key = str_skip(asset, mark);
    str_cut(&key, '/');
    if (!key.size)
        return asset;
    if (str_is(str_prefix(asset, mark), SHAPES_SCENE))
        return str_format(arena, "%c%.*s", key.data[0] - 'a' + 'A', STR_ARG(str_skip(key, 1)));
    return scene_part_name(arena, str_prefix(asset, mark), "mesh", key);
}
