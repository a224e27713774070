# cmake -S . -B build -DCMAKE_PREFIX_PATH=<libstack's prefix> && cmake --build build
cmake_minimum_required(VERSION 3.13)
project(flatten C)

find_package(libstack 0.11 CONFIG REQUIRED)

add_executable(flatten flatten.c)
target_link_libraries(flatten PRIVATE libstack::stack)
