cmake_minimum_required(VERSION 3.21)
project(precast VERSION 0.1.0 LANGUAGES C DESCRIPTION "Loads cooked assets and spawns prefabs into a game's own ECS")

# A game that takes this folder with FetchContent gets the runtime alone, which needs nothing but libc.
option(PRECAST_TOOLS "Build the precast command" ${PROJECT_IS_TOP_LEVEL})
option(PRECAST_TESTS "Build the unit tests" OFF)
option(PRECAST_BENCH "Build the benchmarks' peer" OFF)
option(PRECAST_WERROR "Treat warnings as errors" ${PROJECT_IS_TOP_LEVEL})
option(PRECAST_SANITIZE "Build with ASan and UBSan" OFF)
option(PRECAST_INSTALL "Add install rules" ${PROJECT_IS_TOP_LEVEL})

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()

include(cmake/Flags.cmake)
include(cmake/PrecastCook.cmake)

file(GLOB_RECURSE runtime_sources CONFIGURE_DEPENDS src/runtime/*.c)
add_library(precast_runtime STATIC ${runtime_sources})
add_library(precast::runtime ALIAS precast_runtime)
set_target_properties(precast_runtime PROPERTIES OUTPUT_NAME precast EXPORT_NAME runtime POSITION_INDEPENDENT_CODE ON)
target_include_directories(precast_runtime PRIVATE src
                           PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                                  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/integrations> $<INSTALL_INTERFACE:include>)
target_compile_features(precast_runtime PUBLIC c_std_11)
precast_set_flags(precast_runtime)
include(cmake/Conformance.cmake)
include(cmake/Live.cmake)

if(PRECAST_TOOLS)
    include(cmake/Tools.cmake)
endif()
if(PRECAST_TOOLS AND PRECAST_TESTS)
    add_subdirectory(tests/unit)
    add_subdirectory(tests/hosts)
endif()
if(PRECAST_TOOLS AND PRECAST_BENCH)
    add_subdirectory(bench)
endif()
if(PRECAST_INSTALL)
    include(cmake/Install.cmake)
endif()
