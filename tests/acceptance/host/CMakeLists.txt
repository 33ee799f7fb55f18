cmake_minimum_required(VERSION 3.20)
project(host CXX)

find_package(hlslc ${WANTED} EXACT REQUIRED)
add_executable(host host.cpp)
target_link_libraries(host hlslc::dxcompiler ${CMAKE_DL_LIBS})
