# Every mesh needs meshoptimizer. It is a module all the same, since loading the C++ library would slow every start.
find_path(PRECAST_meshopt_INCLUDE meshoptimizer.h REQUIRED)
find_library(PRECAST_meshopt_LIBRARY meshoptimizer REQUIRED)
precast_add_module(meshopt "src/geometry/meshopt_module.c;src/import/gltf/meshopt_module.c" meshoptimizer.h meshoptimizer)
precast_track_library(meshopt)

precast_add_module(qhull src/geometry/qhull_module.c libqhull_r/qhull_ra.h qhull_r)
precast_track_library(qhull)

# None changes a result, and without them the loop is not made of vector instructions.
if(CMAKE_C_COMPILER_ID MATCHES "GNU|Clang")
    set_property(SOURCE src/geometry/corners.c APPEND PROPERTY COMPILE_OPTIONS -fno-math-errno -fno-trapping-math -fno-lto)
endif()
