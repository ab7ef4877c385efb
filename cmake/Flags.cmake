function(precast_set_flags target)
    set_target_properties(${target} PROPERTIES C_STANDARD 11 C_EXTENSIONS OFF CXX_STANDARD 17 CXX_EXTENSIONS OFF)
    if(NOT CMAKE_C_COMPILER_ID MATCHES "GNU|Clang")
        return()
    endif()
    # Fused multiply-adds round differently, and cooked bytes must be the same on every machine.
    target_compile_options(${target} PRIVATE -ffp-contract=off -Wall -Wextra -Wpedantic -Wshadow -Wvla -Wconversion
                           $<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes -Wmissing-prototypes>
                           $<$<BOOL:${PRECAST_WERROR}>:-Werror>)
    if(CMAKE_EXECUTABLE_FORMAT STREQUAL "ELF")
        # Otherwise a library's functions are never inlined into each other.
        target_compile_options(${target} PRIVATE -fno-semantic-interposition)
    endif()
    if(MINGW)
        # Its own isfinite and isnan give that warning.
        target_compile_options(${target} PRIVATE -Wno-float-conversion)
    endif()
    if(PRECAST_SANITIZE)
        set(sanitizers -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all)
        if(NOT PRECAST_FUZZ)
            # UBSan's messages need 9 MB of tables, which each start relocates and each end searches for leaks.
            list(APPEND sanitizers -fsanitize-undefined-trap-on-error)
        endif()
    elseif(PRECAST_SANITIZE_THREADS)
        set(sanitizers -fsanitize=thread)
    endif()
    if(PRECAST_SANITIZE OR PRECAST_SANITIZE_THREADS)
        target_compile_options(${target} PRIVATE ${sanitizers} -fno-omit-frame-pointer -g1 -O1)
        target_compile_definitions(${target} PRIVATE PRECAST_SANITIZED)
        target_link_options(${target} PUBLIC ${sanitizers})
    endif()
endfunction()
