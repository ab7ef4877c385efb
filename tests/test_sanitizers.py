"""The options that the suite gives the sanitizers: they find faults, and nothing that is not there."""
import pytest

from support import program

LIBRARY = "_Thread_local char block[8]; char *thread_block(void) { return block; }"
PROGRAM = """
#include <dlfcn.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

int main(int count, char **words) {
    char *(*thread_block)(void) = dlsym(dlopen("./library.so", RTLD_NOW), "thread_block");
    for (uintptr_t place = 0; place % 4096 != 4096 - 16;) {
        void *filler = malloc(8);
        place = (uintptr_t)filler;
        free(filler);
    }
    printf("%d\\n", (int)((uintptr_t)thread_block() % 4096));
    for (int i = 0; i < atoi(words[1]); i++)
        malloc(100);
    return fflush(stdout);
}
"""
FAULTS = """#include <stdlib.h>
static int overflow(int two) { return 2147483647 + two; }
static int cast(int two) { return (int)(two * 1e30); }
static int overrun(int two) { return ((volatile char *)malloc((size_t)two))[two]; }
int main(int count, char **words) {
    volatile int result = (words[1][0] == '2' ? overflow : words[1][0] == '3' ? cast : overrun)(count);
    return result * 0;
}
"""
PROJECT = f"""
cmake_minimum_required(VERSION 3.21)
project(faults C)
include([[{program.ROOT}/cmake/Flags.cmake]])
add_executable(like_precast faults.c)
precast_set_flags(like_precast)
"""


def test_a_fault_stops_the_program_and_names_its_line(tmp_path):
    (tmp_path / "faults.c").write_text(FAULTS)
    (tmp_path / "CMakeLists.txt").write_text(PROJECT)
    program.output_of("cmake", "-DPRECAST_SANITIZE=ON", ".", cwd=tmp_path)
    program.output_of("cmake", "--build", ".", cwd=tmp_path)
    program.output_of("cc", *program.GAME_SANITIZERS, "faults.c", "-o", "like_a_game", cwd=tmp_path)
    for name in ("like_precast", "like_a_game"):
        for line in (2, 3, 4):
            done = program.execute(tmp_path / name, line)
            assert done.returncode == program.SANITIZER_STATUS and f"faults.c:{line}" in done.stderr, (name, line)


@pytest.mark.parametrize("leaks", [0, 10])
def test_a_loaded_library_whose_thread_block_is_early_in_a_page(tmp_path, leaks):
    (tmp_path / "library.c").write_text(LIBRARY)
    (tmp_path / "main.c").write_text(PROGRAM)
    program.output_of("gcc", "-shared", "-fPIC", "library.c", "-o", "library.so", cwd=tmp_path)
    program.output_of("gcc", "-fsanitize=address", "main.c", "-o", "main", cwd=tmp_path)
    done = program.execute("./main", leaks, cwd=tmp_path)
    assert (done.stdout, done.returncode) == ("16\n", program.SANITIZER_STATUS if leaks else 0), done.stderr
    assert ("detected memory leaks" in done.stderr) == bool(leaks)
