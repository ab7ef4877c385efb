# precast::NAME, from these sources. It is a shared library so that it can keep all but the names in `exports` to itself,
# and so that it can find the rest of the installation from where it lies.
function(precast_add_tool_library name exports)
    set(target precast_${name})
    add_library(${target} SHARED ${ARGN})
    add_library(precast::${name} ALIAS ${target})
    # It reads the runtime's own structs, so it serves one version only.
    set_target_properties(${target} PROPERTIES EXPORT_NAME ${name} SOVERSION ${PROJECT_VERSION}
                          LINK_DEPENDS "${exports}" LIBRARY_OUTPUT_DIRECTORY "$<1:${PROJECT_BINARY_DIR}/lib>"
                          RUNTIME_OUTPUT_DIRECTORY "$<1:${PROJECT_BINARY_DIR}/bin>")
    target_link_libraries(${target} PRIVATE precast_core PUBLIC precast_runtime)
    if(WIN32)
        precast_export_from_dll(${target} "${exports}")
    else()
        target_link_options(${target} PRIVATE "LINKER:--version-script=${exports}")
    endif()
    precast_set_flags(${target})
    precast_link_quickly(${target})
    if(precast_modules)
        add_dependencies(${target} ${precast_modules})
    endif()
endfunction()

file(GLOB builder_sources CONFIGURE_DEPENDS src/builder/*.c)
precast_add_tool_library(build "${PROJECT_SOURCE_DIR}/src/builder/exports.map" ${builder_sources})
