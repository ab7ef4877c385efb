// The linker sends the product's calls of a function to its stand-in. CMakeLists.txt lists them.
#pragma once

#define STAND_IN(result, function, ...)                                                                         \
    _Static_assert(_Generic(function, result(*)(__VA_ARGS__) : 1, default : 0), "its declaration has changed"); \
    result __real_##function(__VA_ARGS__);                                                                      \
    result __wrap_##function(__VA_ARGS__);                                                                      \
    result __wrap_##function(__VA_ARGS__)
#define REAL(function) __real_##function
