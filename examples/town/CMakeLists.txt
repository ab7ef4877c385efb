cmake_minimum_required(VERSION 3.21)
project(town C)

find_package(precast REQUIRED)

add_executable(town game.c)
target_link_libraries(town PRIVATE precast::runtime)
precast_cook(town)
