# What only a build for Windows needs.

# A DLL takes no patterns, so this lists the functions of the public headers that match those in `exports`.
function(precast_export_from_dll target exports)
    file(READ "${exports}" patterns)
    string(REGEX MATCHALL "pc_[a-z]+_" prefixes "${patterns}")
    list(JOIN prefixes "|" prefixes)
    file(GLOB headers "${PROJECT_SOURCE_DIR}/include/precast/*.h")
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${headers} "${exports}")
    set(text "EXPORTS\n")
    foreach(header IN LISTS headers)
        file(STRINGS "${header}" declarations REGEX "^[a-z][^(]*[ *](${prefixes})[a-z_]+\\(")
        string(REGEX MATCHALL "(${prefixes})[a-z_]+\\(" names "${declarations}")
        string(REGEX REPLACE "\\(;?" "\n" names "${names}")
        string(APPEND text "${names}")
    endforeach()
    file(CONFIGURE OUTPUT "${PROJECT_BINARY_DIR}/${target}.def" CONTENT "${text}")
    target_sources(${target} PRIVATE "${PROJECT_BINARY_DIR}/${target}.def")
endfunction()

# Programs get the stack that threads have, and need no DLL of the compiler's.
if(MINGW)
    add_link_options(-static LINKER:--stack,16777216)
else()
    add_link_options(LINKER:/STACK:16777216)
    add_compile_definitions(_CRT_SECURE_NO_WARNINGS)
    # Visual Studio refuses <stdatomic.h> without it, and before 17.5 altogether.
    add_compile_options($<$<COMPILE_LANG_AND_ID:C,MSVC>:/experimental:c11atomics>)
endif()

# Without these, the headers of static libraries would ask for a DLL.
function(precast_link_statically target library)
    if(library MATCHES "\\.a$" AND NOT library MATCHES "\\.dll\\.a$")
        target_compile_definitions(${target} PRIVATE ZIP_STATIC PCRE2_STATIC XML_STATIC)
        target_link_libraries(${target} PRIVATE z stdc++)
    endif()
endfunction()
