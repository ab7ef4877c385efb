# The readers of IFC and STEP. Each is a program of its own, so that a crash or a hang fails one asset.
precast_add_reader(ifc ifc)

# Release 7.8 renamed the libraries for STEP.
find_path(PRECAST_occt_INCLUDE STEPCAFControl_Reader.hxx PATH_SUFFIXES opencascade)
find_library(PRECAST_occt_LIBRARY NAMES TKDESTEP TKSTEP)
if(NOT PRECAST_occt_INCLUDE OR NOT PRECAST_occt_LIBRARY OR NOT CMAKE_CXX_COMPILER)
    message(STATUS "Precast: no OpenCASCADE or no C++ compiler, so no reader for STEP")
    return()
endif()

precast_add_reader(occt step)
foreach(name TKXDESTEP TKSTEPAttr TKSTEPBase TKXSBase TKXCAF TKLCAF TKCDF TKMesh TKTopAlgo TKBRep TKG3d TKG2d TKMath TKernel)
    find_library(PRECAST_${name}_LIBRARY ${name})
    if(PRECAST_${name}_LIBRARY)
        target_link_libraries(precast_occt PRIVATE "${PRECAST_${name}_LIBRARY}")
    endif()
endforeach()
precast_track_library(occt)
