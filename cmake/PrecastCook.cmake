# precast_cook(<target> [BUILDER] [EDITOR] [PROJECT <folder>] [PLATFORM <name>] [ASSETS <asset>...])
#
# Before <target> compiles, cooks the project and writes precast_types.h, both with the target's own include folders
# and defines. PRECAST_COOKED_DIR then names the folder to mount. BUILDER links precast::build, and defines
# PRECAST_COOK_OPTIONS, which gives a pc_builder the same project, platform, include folders and defines. EDITOR does
# the same with precast::edit.
function(precast_cook target)
    cmake_parse_arguments(PARSE_ARGV 1 cook "BUILDER;EDITOR" "PROJECT;PLATFORM" "ASSETS")
    if(cook_UNPARSED_ARGUMENTS)
        message(FATAL_ERROR "precast_cook does not know ${cook_UNPARSED_ARGUMENTS}; it takes BUILDER, EDITOR, PROJECT, PLATFORM and ASSETS")
    endif()
    get_filename_component(project "${cook_PROJECT}" ABSOLUTE BASE_DIR "${CMAKE_CURRENT_SOURCE_DIR}")
    if(NOT cook_PLATFORM)
        set(cook_PLATFORM host)
    endif()

    if(TARGET precast::tool AND NOT PRECAST_PROGRAM)
        set(program precast::tool)
    else()
        find_program(PRECAST_PROGRAM precast)
        if(NOT PRECAST_PROGRAM)
            message(FATAL_ERROR "precast_cook needs the precast command. Put it on the PATH, set PRECAST_PROGRAM to it, "
                                "or set PRECAST_TOOLS to ON to build it here.")
        endif()
        set(program "${PRECAST_PROGRAM}")
    endif()

    set(generated "${CMAKE_CURRENT_BINARY_DIR}/${target}_precast")
    set(includes "$<TARGET_PROPERTY:${target},INCLUDE_DIRECTORIES>")
    set(defines "$<TARGET_PROPERTY:${target},COMPILE_DEFINITIONS>")
    # NDEBUG and the like come with the compiler's flags.
    foreach(config IN ITEMS "" ${CMAKE_BUILD_TYPE} ${CMAKE_CONFIGURATION_TYPES})
        string(TOUPPER "_${config}" suffix)
        string(REGEX REPLACE "^_$" "" suffix "${suffix}")
        separate_arguments(flags NATIVE_COMMAND "${CMAKE_C_FLAGS${suffix}} ${CMAKE_CXX_FLAGS${suffix}}")
        list(FILTER flags INCLUDE REGEX "^[-/]D.")
        list(TRANSFORM flags REPLACE "^[-/]D(.*)" "$<$<OR:$<STREQUAL:${config},>,$<CONFIG:${config}>>:--define=\\1>")
        list(APPEND flag_defines ${flags})
    endforeach()
    set(options ${flag_defines} -C "${project}" --platform "${cook_PLATFORM}"
                "--include=$<JOIN:${includes},$<SEMICOLON>--include=>" "--define=$<JOIN:${defines},$<SEMICOLON>--define=>")
    add_custom_target(${target}_cook
                      COMMAND ${program} build ${options} -- ${cook_ASSETS}
                      COMMAND ${program} types ${options} --header -o "${generated}/precast_types.h"
                      BYPRODUCTS "${generated}/precast_types.h"
                      COMMENT "Cooking assets for ${target}" COMMAND_EXPAND_LISTS VERBATIM)
    add_dependencies(${target} ${target}_cook)
    target_include_directories(${target} PRIVATE "${generated}")
    target_compile_definitions(${target} PRIVATE "PRECAST_COOKED_DIR=\"${project}/cooked/v1/${cook_PLATFORM}\"")
    if(cook_BUILDER OR cook_EDITOR)
        set(file "${generated}/options-$<CONFIG>.txt")
        list(TRANSFORM flag_defines REPLACE "--define=" "define=")
        list(JOIN flag_defines "\n" lines)
        string(APPEND lines "\nproject=${project}\nplatform=${cook_PLATFORM}\n"
                            "include=$<JOIN:${includes},\ninclude=>\ndefine=$<JOIN:${defines},\ndefine=>\n")
        # The file would otherwise be written once for each language.
        set(language CXX)
        if(CMAKE_C_COMPILER_LOADED)
            set(language C)
        endif()
        file(GENERATE OUTPUT "${file}" CONTENT "${lines}" CONDITION "$<COMPILE_LANGUAGE:${language}>")
        target_compile_definitions(${target} PRIVATE "PRECAST_COOK_OPTIONS=\"${file}\"")
    endif()
    if(cook_BUILDER)
        set_property(TARGET ${target} APPEND PROPERTY LINK_LIBRARIES precast::build)
    endif()
    if(cook_EDITOR)
        set_property(TARGET ${target} APPEND PROPERTY LINK_LIBRARIES precast::edit)
    endif()
endfunction()
