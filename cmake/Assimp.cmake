# The reader of COLLADA, OBJ, PLY and STL: a program of its own, so that a crash in Assimp fails one asset.
find_path(PRECAST_assimp_INCLUDE assimp/cimport.h)
find_library(PRECAST_assimp_LIBRARY assimp)
if(NOT PRECAST_assimp_INCLUDE OR NOT PRECAST_assimp_LIBRARY)
    message(STATUS "Precast: no assimp library, so no reader for its formats; precast doctor says which those are")
    return()
endif()

precast_add_reader(assimp assimp)
precast_track_library(assimp)
