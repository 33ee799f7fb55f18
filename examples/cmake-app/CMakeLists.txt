cmake_minimum_required(VERSION 3.20)
project(cmake-app CXX)

find_package(hlslc REQUIRED)

add_executable(app main.cpp)

# Built into the program, as headers.
hlslc_add_shaders(app SOURCES shaders/tint.hlsl PROFILE ps_6_0 DEFINES STRENGTH=0.5 INCLUDES shaders/include HEADER)

# Left beside it, in app_shaders/.
hlslc_add_shaders(app SOURCES shaders/fullscreen.hlsl PROFILE vs_6_0)
