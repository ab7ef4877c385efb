# Writes the runtime as one .c and one .h. Usage: cmake -DROOT=CHECKOUT -DOUTPUT=FOLDER -P Amalgamate.cmake
cmake_minimum_required(VERSION 3.21)

# Gives the file's text with each of the project's headers in place of its first #include, and nothing for later ones.
function(expand path result)
    set(${result} "" PARENT_SCOPE)
    get_property(is_seen GLOBAL PROPERTY "seen ${path}")
    if(is_seen)
        return()
    endif()
    set_property(GLOBAL PROPERTY "seen ${path}" TRUE)
    file(READ "${ROOT}/${path}" rest)
    set(text "\n// ${path}\n")
    while("${rest}" MATCHES "#include (<(precast/[a-z_.]+)>|\"([a-z_./]+)\")\n")
        if(CMAKE_MATCH_2)
            expand("include/${CMAKE_MATCH_2}" included)
        else()
            expand("src/${CMAKE_MATCH_3}" included)
        endif()
        string(FIND "${rest}" "${CMAKE_MATCH_0}" start)
        string(LENGTH "${CMAKE_MATCH_0}" size)
        math(EXPR end "${start} + ${size}")
        string(SUBSTRING "${rest}" 0 ${start} before)
        string(SUBSTRING "${rest}" ${end} -1 rest)
        string(APPEND text "${before}${included}")
    endwhile()
    set(${result} "${text}${rest}" PARENT_SCOPE)
endfunction()

function(write_joined name opening closing)
    set(whole "// Precast's runtime, joined from its sources. Do not edit.\n/*\n${licence}*/\n${opening}\n")
    foreach(path IN LISTS ARGN)
        expand("${path}" text)
        string(APPEND whole "${text}")
    endforeach()
    file(WRITE "${OUTPUT}/${name}" "${whole}${closing}")
endfunction()

file(READ "${ROOT}/LICENSE" licence)
set(headers precast.h components.h host.h world.h mesh.h texture.h animation.h)
list(TRANSFORM headers PREPEND include/precast/)
file(GLOB_RECURSE sources RELATIVE "${ROOT}" "${ROOT}/src/runtime/*.c")
write_joined(precast.h [[
// The command has its own copy of the built-in components, and must not take these for the game's.
#ifdef PRECAST_READING_TYPES
#include <precast/components.h>
#include <precast/precast.h>
#else
#define PRECAST_ONE_HEADER]] "#endif\n" ${headers})
write_joined(precast.c [[#include "precast.h"]] "" ${sources})
