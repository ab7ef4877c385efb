# The renderer, and the programs with a window. The precast command starts those, and links none of their libraries.
find_package(SDL2 CONFIG QUIET)
find_package(OpenGL QUIET COMPONENTS OpenGL EGL)
find_package(Fontconfig QUIET)
find_library(PRECAST_stb_LIBRARY stb)
find_path(PRECAST_ode_INCLUDE ode/ode.h)
find_library(PRECAST_ode_LIBRARY ode)
find_path(PRECAST_cglm_INCLUDE cglm/struct.h)
if(NOT SDL2_FOUND OR NOT TARGET OpenGL::OpenGL OR NOT TARGET OpenGL::EGL OR NOT PRECAST_ode_INCLUDE
   OR NOT PRECAST_ode_LIBRARY OR NOT PRECAST_cglm_INCLUDE OR NOT Fontconfig_FOUND OR NOT PRECAST_stb_LIBRARY)
    message(STATUS "Precast: SDL2, OpenGL, EGL, ODE, cglm, Fontconfig or libstb is missing, so no editor and no player; "
                   "precast doctor says what to install")
    return()
endif()

file(GLOB view_sources CONFIGURE_DEPENDS apps/view/*.c)
file(GLOB view_shaders CONFIGURE_DEPENDS apps/view/shaders/*.glsl)
# The example shows how a Collider becomes a geom, and play does it no other way.
add_library(precast_view STATIC ${view_sources} examples/physics/pose.c examples/physics/shapes.c examples/physics/solids.c)
precast_embed(precast_view ${view_shaders})
target_include_directories(precast_view PUBLIC apps PRIVATE examples)
target_include_directories(precast_view SYSTEM PRIVATE "${PRECAST_ode_INCLUDE}" "${PRECAST_cglm_INCLUDE}")
target_link_libraries(precast_view PUBLIC precast_runtime OpenGL::OpenGL m PRIVATE "${PRECAST_ode_LIBRARY}")
precast_set_flags(precast_view)
precast_allow_quick_links(precast_view)

# lib/precast/NAME, from these sources.
function(precast_add_window name)
    add_executable(precast_${name} ${ARGN})
    set_target_properties(precast_${name} PROPERTIES OUTPUT_NAME ${name}
                          RUNTIME_OUTPUT_DIRECTORY "$<1:${PROJECT_BINARY_DIR}/lib/precast>")
    target_link_libraries(precast_${name} PRIVATE precast_view SDL2::SDL2)
    precast_set_flags(precast_${name})
    add_dependencies(precast precast_${name})
    set(precast_modules ${precast_modules} precast_${name} PARENT_SCOPE)
endfunction()

file(GLOB player_sources CONFIGURE_DEPENDS apps/player/*.c)
precast_add_window(player ${player_sources})
target_compile_definitions(precast_player PRIVATE _POSIX_C_SOURCE=200809L)
target_link_libraries(precast_player PRIVATE precast_live OpenGL::EGL Fontconfig::Fontconfig "${PRECAST_stb_LIBRARY}")
