cmake_minimum_required(VERSION 3.21)
project(physics C)

find_package(precast REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(ode REQUIRED IMPORTED_TARGET ode)

add_executable(physics game.c physics.c pose.c shapes.c solids.c spawners.c)
target_link_libraries(physics PRIVATE precast::runtime PkgConfig::ode $<$<BOOL:${UNIX}>:m>)
precast_cook(physics)
