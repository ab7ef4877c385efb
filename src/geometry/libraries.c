#include "geometry/libraries.h"

#include "os/program.h"

bool meshopt_load(Arena *arena, Meshopt *meshopt, Str *reason) {
    meshopt->order = (MeshoptOrder *)os_module_function(arena, "meshopt", "precast_meshopt_order", reason);
    meshopt->simplify = (MeshoptSimplify *)os_module_function(arena, "meshopt", "precast_meshopt_simplify", reason);
    return meshopt->order && meshopt->simplify;
}

QhullRun *qhull_load(Arena *arena, Str *reason) {
    return (QhullRun *)os_module_function(arena, "qhull", "precast_qhull_run", reason);
}
