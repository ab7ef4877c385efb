find_path(CMOCKA_INCLUDE cmocka.h REQUIRED)
find_library(CMOCKA_LIBRARY cmocka REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.c)
foreach(source IN LISTS sources)
    get_filename_component(name "${source}" NAME_WE)
    add_executable(${name} "${source}")
    target_include_directories(${name} SYSTEM PRIVATE "${CMOCKA_INCLUDE}")
    target_link_libraries(${name} PRIVATE precast_core "${CMOCKA_LIBRARY}")
    # Beside bin/, so that they find the modules and headers as the command does.
    set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/unit")
    precast_set_flags(${name})
    precast_link_quickly(${name})
endforeach()
