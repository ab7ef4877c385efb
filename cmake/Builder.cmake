# precast::build. It is a shared library so that it can keep all but its public names to itself, and so that it can
# find the rest of the installation from where it lies.
file(GLOB builder_sources CONFIGURE_DEPENDS src/builder/*.c)
set(builder_exports "${PROJECT_SOURCE_DIR}/src/builder/exports.map")
add_library(precast_build SHARED ${builder_sources})
add_library(precast::build ALIAS precast_build)
# It reads the runtime's own structs, so it serves one version only.
set_target_properties(precast_build PROPERTIES EXPORT_NAME build SOVERSION ${PROJECT_VERSION}
                      LINK_DEPENDS "${builder_exports}" LIBRARY_OUTPUT_DIRECTORY "$<1:${PROJECT_BINARY_DIR}/lib>")
target_link_libraries(precast_build PRIVATE precast_core PUBLIC precast_runtime)
target_link_options(precast_build PRIVATE "LINKER:--version-script=${builder_exports}")
precast_set_flags(precast_build)
precast_link_quickly(precast_build)
if(precast_modules)
    add_dependencies(precast_build ${precast_modules})
endif()
