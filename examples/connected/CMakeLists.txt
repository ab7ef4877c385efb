cmake_minimum_required(VERSION 3.21)
project(connected C)

find_package(precast REQUIRED)

add_executable(connected game.c)
target_link_libraries(connected PRIVATE precast::live)
precast_cook(connected)
