# Turns the file INPUT into the C file OUTPUT, for src/base/embedded.h.
get_filename_component(name "${INPUT}" NAME)
string(MAKE_C_IDENTIFIER "embedded_${name}" name)
file(SIZE "${INPUT}" size)
file(READ "${INPUT}" bytes HEX)
string(REGEX REPLACE "(..)" "0x\\1," bytes "${bytes}")
file(WRITE "${OUTPUT}" "#include <stddef.h>\nconst unsigned char ${name}[] = {${bytes}0};\n"
                       "const size_t ${name}_size = ${size};\n")
