# The reader of COLLADA, OBJ, PLY and STL: a program of its own, so that a crash in Assimp fails one asset.
find_path(PRECAST_assimp_INCLUDE assimp/cimport.h)
find_library(PRECAST_assimp_LIBRARY assimp)
if(NOT PRECAST_assimp_INCLUDE OR NOT PRECAST_assimp_LIBRARY)
    message(STATUS "Precast: no assimp library, so no reader for its formats; precast doctor says which those are")
    return()
endif()

file(GLOB assimp_sources CONFIGURE_DEPENDS src/import/assimp/program/*.c)
add_executable(precast_assimp ${assimp_sources})
set_target_properties(precast_assimp PROPERTIES OUTPUT_NAME read-assimp
                      RUNTIME_OUTPUT_DIRECTORY "$<1:${PROJECT_BINARY_DIR}/lib/precast>")
target_include_directories(precast_assimp SYSTEM PRIVATE "${PRECAST_assimp_INCLUDE}")
target_link_libraries(precast_assimp PRIVATE precast_core "${PRECAST_assimp_LIBRARY}")
precast_set_flags(precast_assimp)
add_dependencies(precast precast_assimp)
list(APPEND precast_modules precast_assimp)
precast_track_library(assimp)
