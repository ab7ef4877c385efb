find_library(ASSIMP_LIBRARY assimp REQUIRED)

foreach(name assimp_peer measure)
    add_executable(${name} ${name}.c)
    target_compile_definitions(${name} PRIVATE _GNU_SOURCE)
    precast_set_flags(${name})
endforeach()
target_link_libraries(assimp_peer PRIVATE "${ASSIMP_LIBRARY}")

add_executable(match match.c)
target_link_libraries(match PRIVATE precast_core)
precast_set_flags(match)

find_library(YAML_LIBRARY yaml REQUIRED)
add_executable(unity_yaml unity_yaml.c)
target_link_libraries(unity_yaml PRIVATE precast_core "${YAML_LIBRARY}")
precast_set_flags(unity_yaml)

add_executable(blocks blocks.c)
target_link_libraries(blocks PRIVATE precast_core)
precast_set_flags(blocks)

add_executable(cache_misses cache_misses.c)
target_link_libraries(cache_misses PRIVATE precast_runtime "${PRECAST_meshopt_LIBRARY}")
precast_set_flags(cache_misses)

if(TARGET precast_player)
    add_executable(frames frames.c ../apps/player/headless.c ../apps/player/live_view.c)
    target_compile_definitions(frames PRIVATE _GNU_SOURCE)
    target_link_libraries(frames PRIVATE precast_view precast_live OpenGL::EGL)
    precast_set_flags(frames)
endif()

add_executable(live live.c)
target_link_libraries(live PRIVATE precast_core)
precast_set_flags(live)

find_library(JANSSON_LIBRARY jansson REQUIRED)
add_executable(live_peer live_peer.c)
target_compile_definitions(live_peer PRIVATE _GNU_SOURCE)
target_link_libraries(live_peer PRIVATE "${JANSSON_LIBRARY}")
precast_set_flags(live_peer)
