cmake_minimum_required(VERSION 3.21)
project(scatter C)

find_package(precast REQUIRED)
find_package(SDL2 REQUIRED)

add_executable(scatter game.c painter.c scatter.c)
target_link_libraries(scatter PRIVATE precast::runtime SDL2::SDL2 m)
precast_cook(scatter EDITOR)
