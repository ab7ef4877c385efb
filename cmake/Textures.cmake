# The image decoder: a program of its own, so that a bad file can bring down nothing else.
find_path(PRECAST_STB_INCLUDE stb/stb_image.h REQUIRED)
add_executable(precast_decode_image src/texture/decoder_program.c)
set_target_properties(precast_decode_image PROPERTIES OUTPUT_NAME decode-image
                      RUNTIME_OUTPUT_DIRECTORY "$<1:${PROJECT_BINARY_DIR}/lib/precast>")
target_include_directories(precast_decode_image SYSTEM PRIVATE "${PRECAST_STB_INCLUDE}")
target_link_libraries(precast_decode_image PRIVATE precast_core)
precast_set_flags(precast_decode_image)
add_dependencies(precast precast_decode_image)
list(APPEND precast_modules precast_decode_image)
list(APPEND precast_built_in "${PRECAST_STB_INCLUDE}/stb/stb_image.h")

if(CMAKE_CXX_COMPILER)
    precast_add_module(astc src/texture/astc_module.cpp astcenc.h astcenc)
    precast_track_library(astc)
endif()

# The block encoders are compiled once for each kind of processor. AVX2 is used only where the program finds it.
set(blocks src/texture/blocks)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64|amd64)$")
    set_property(SOURCE ${blocks}/paths.c ${blocks}/path_sse2.c APPEND PROPERTY COMPILE_DEFINITIONS HAS_SSE2_BLOCKS)
    if(CMAKE_C_COMPILER_ID MATCHES "GNU|Clang")
        set_property(SOURCE ${blocks}/paths.c ${blocks}/path_avx2.c APPEND PROPERTY COMPILE_DEFINITIONS HAS_AVX2_BLOCKS)
        set_property(SOURCE ${blocks}/path_avx2.c APPEND PROPERTY COMPILE_OPTIONS -mavx2)
    endif()
endif()
