#include "import/gltf/modules.h"

#include "os/program.h"

DracoDecode *gltf_draco_decoder(Arena *arena, Str *reason) {
    return (DracoDecode *)os_module_function(arena, "draco", "precast_draco_decode", reason);
}

MeshoptDecode *gltf_meshopt_decoder(Arena *arena, Str *reason) {
    return (MeshoptDecode *)os_module_function(arena, "meshopt", "precast_meshopt_decode", reason);
}
