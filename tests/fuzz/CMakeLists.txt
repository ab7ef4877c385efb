# One program has every target. With PRECAST_FUZZ its main is libFuzzer's, and otherwise it replays files.
find_library(CMOCKA_LIBRARY cmocka REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.c targets/*.c)
add_executable(precast_fuzz ${sources} "$<FILTER:$<TARGET_OBJECTS:precast_ifc>,EXCLUDE,/main\\.c\\.o>")
target_include_directories(precast_fuzz PRIVATE ..)
target_link_libraries(precast_fuzz PRIVATE precast_core "${CMOCKA_LIBRARY}")
# Beside bin/, so that it finds the modules as the command does.
set_target_properties(precast_fuzz PROPERTIES OUTPUT_NAME fuzz RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/unit")
precast_set_flags(precast_fuzz)
precast_allow_quick_links(precast_ifc)
precast_link_quickly(precast_fuzz)
foreach(module meshopt qhull xml zip regex)
    if(TARGET precast_${module})
        add_dependencies(precast_fuzz precast_${module})
    endif()
endforeach()

# These have stand-ins, above all so that no input reaches the disk, the network or another program.
foreach(function os_disk os_lock os_real_path os_touch os_watch_open os_child_start import_in_child image_decode
                 types_load os_module_function pcl_connect pcl_accept pcl_close pcl_send pcl_receive pcl_wait pcl_seconds)
    target_link_options(precast_fuzz PRIVATE "LINKER:--wrap=${function}")
endforeach()

if(PRECAST_FUZZ)
    target_compile_definitions(precast_fuzz PRIVATE HAS_LIBFUZZER)
    target_link_options(precast_fuzz PRIVATE -fsanitize=fuzzer)
    foreach(library precast_core precast_runtime precast_live precast_ifc)
        target_compile_options(${library} PRIVATE -fsanitize=fuzzer-no-link
                               "-fsanitize-coverage-ignorelist=${CMAKE_CURRENT_SOURCE_DIR}/unguided.txt")
    endforeach()
endif()
