# cmake -S . -B build -DCMAKE_PREFIX_PATH=<libstack's prefix> && cmake --build build
cmake_minimum_required(VERSION 3.13)
project(flatten C)

find_package(PkgConfig REQUIRED)
pkg_check_modules(LIBSTACK REQUIRED IMPORTED_TARGET libstack>=0.10.0)

add_executable(flatten flatten.c)
target_link_libraries(flatten PRIVATE PkgConfig::LIBSTACK)
