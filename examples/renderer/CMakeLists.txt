cmake_minimum_required(VERSION 3.20)
project(renderer CXX)

find_package(hlslc REQUIRED)

add_executable(renderer main.cpp)
hlslc_add_manifest(renderer shaders.toml CPP_HEADER shaders.h EMBED)
