# precast::edit. Like the builder it is shared, and keeps all but its public names to itself. Those are defined in
# these files, which are compiled again here because the core hides its names.
set(edit_exports "${PROJECT_SOURCE_DIR}/src/edit/exports.map")
add_library(precast_edit SHARED src/edit/public.c src/edit/frame.c src/edit/gizmo.c)
add_library(precast::edit ALIAS precast_edit)
set_target_properties(precast_edit PROPERTIES EXPORT_NAME edit SOVERSION ${PROJECT_VERSION}
                      LINK_DEPENDS "${edit_exports}" LIBRARY_OUTPUT_DIRECTORY "$<1:${PROJECT_BINARY_DIR}/lib>")
target_link_libraries(precast_edit PRIVATE precast_core PUBLIC precast_runtime)
target_link_options(precast_edit PRIVATE "LINKER:--version-script=${edit_exports}")
precast_set_flags(precast_edit)
precast_link_quickly(precast_edit)
if(precast_modules)
    add_dependencies(precast_edit ${precast_modules})
endif()
