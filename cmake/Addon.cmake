# The Blender add-on. With its files in one folder, the same zip is an add-on for 3.4 and an extension from 4.2 on.
set(addon_folder "${PROJECT_SOURCE_DIR}/integrations/blender")
set(precast_addon "${PROJECT_BINARY_DIR}/lib/precast/precast_blender.zip")
file(GLOB addon_files CONFIGURE_DEPENDS RELATIVE "${addon_folder}" "${addon_folder}/precast_blender/*.py"
     "${addon_folder}/precast_blender/*.toml")
list(TRANSFORM addon_files PREPEND "${addon_folder}/" OUTPUT_VARIABLE addon_paths)
add_custom_command(OUTPUT "${precast_addon}" DEPENDS ${addon_paths} WORKING_DIRECTORY "${addon_folder}" VERBATIM
                   COMMAND "${CMAKE_COMMAND}" -E tar cf "${precast_addon}" --format=zip --mtime=2000-01-01 ${addon_files})
add_custom_target(precast_addon DEPENDS "${precast_addon}")
add_dependencies(precast precast_addon)
