# The editor's window. Only apps/editor/ui is C++, as Dear ImGui has no C interface.
find_path(PRECAST_imgui_INCLUDE imgui_internal.h PATH_SUFFIXES imgui)
find_path(PRECAST_imgui_stb_INCLUDE stb_textedit.h PATH_SUFFIXES stb)
find_library(PRECAST_imgui_LIBRARY imgui)
find_library(PRECAST_imgui_stb_LIBRARY stb)
find_package(Fontconfig QUIET)
find_package(Freetype QUIET)
if(NOT TARGET precast_view OR NOT CMAKE_CXX_COMPILER OR NOT PRECAST_imgui_INCLUDE OR NOT PRECAST_imgui_LIBRARY
   OR NOT PRECAST_imgui_stb_INCLUDE OR NOT PRECAST_imgui_stb_LIBRARY OR NOT Fontconfig_FOUND OR NOT FREETYPE_FOUND)
    message(STATUS "Precast: no renderer, Dear ImGui, fontconfig or FreeType, so no editor; precast doctor says what to install")
    return()
endif()
# Dear ImGui changes its interface between releases, and the wrapper uses its internal header too.
file(STRINGS "${PRECAST_imgui_INCLUDE}/imgui.h" imgui_version REGEX "^#define IMGUI_VERSION +\"1\\.86")
if(NOT imgui_version)
    message(STATUS "Precast: the editor needs Dear ImGui 1.86, so there is none")
    return()
endif()

file(GLOB_RECURSE editor_sources CONFIGURE_DEPENDS apps/editor/*.c apps/editor/*.cpp)
precast_add_window(editor ${editor_sources})
target_include_directories(precast_editor SYSTEM PRIVATE "${PRECAST_imgui_INCLUDE}" "${PRECAST_imgui_stb_INCLUDE}")
target_link_libraries(precast_editor PRIVATE precast_core "${PRECAST_imgui_LIBRARY}" "${PRECAST_imgui_stb_LIBRARY}"
                      Fontconfig::Fontconfig Freetype::Freetype)
precast_link_quickly(precast_editor)
