# Every mesh needs meshoptimizer. It is a module all the same, since loading the C++ library would slow every start.
find_path(PRECAST_meshopt_INCLUDE meshoptimizer.h REQUIRED)
find_library(PRECAST_meshopt_LIBRARY meshoptimizer REQUIRED)
precast_add_module(meshopt "src/geometry/meshopt_module.c;src/import/gltf/meshopt_module.c" meshoptimizer.h meshoptimizer)
