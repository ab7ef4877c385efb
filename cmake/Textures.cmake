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

if(CMAKE_CXX_COMPILER)
    precast_add_module(astc src/texture/astc_module.cpp astcenc.h astcenc)
endif()
