# The CMake package of hlslc: the imported program hlslc::hlslc, the functions hlslc_add_manifest and
# hlslc_add_shaders, and the library hlslc::dxcompiler.

if(CMAKE_VERSION VERSION_LESS 3.20)
  set(hlslc_FOUND FALSE)
  set(hlslc_NOT_FOUND_MESSAGE "hlslc needs CMake 3.20, which brings depfiles to Makefiles.")
  return()
endif()

if(NOT HLSLC_EXECUTABLE AND NOT "$ENV{HLSLC}" STREQUAL "")
  # It can be a name on the PATH, or on Windows a path with backslashes and without its .exe.
  string(REPLACE "\\" "/" _hlslc_named "$ENV{HLSLC}")
  get_filename_component(_hlslc_folder "${_hlslc_named}" DIRECTORY)
  get_filename_component(_hlslc_name "${_hlslc_named}" NAME)
  if(_hlslc_folder STREQUAL "")
    find_program(HLSLC_EXECUTABLE "${_hlslc_name}" DOC "The hlslc program" NO_CMAKE_FIND_ROOT_PATH)
  else()
    find_program(HLSLC_EXECUTABLE "${_hlslc_name}" PATHS "${_hlslc_folder}" DOC "The hlslc program"
      NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH)
  endif()
  unset(_hlslc_named)
  unset(_hlslc_folder)
  unset(_hlslc_name)
  if(NOT HLSLC_EXECUTABLE)
    set(hlslc_FOUND FALSE)
    set(hlslc_NOT_FOUND_MESSAGE "The variable HLSLC names $ENV{HLSLC}, which is no program.")
    return()
  endif()
endif()
# This file is in lib/cmake/hlslc of an archive, or in cmake of a checkout.
# The suffix is that of the machine that builds, which find_program adds by itself: hlslc.exe on Windows.
find_program(HLSLC_EXECUTABLE hlslc
  HINTS "${CMAKE_CURRENT_LIST_DIR}/../../../bin" "${CMAKE_CURRENT_LIST_DIR}/../target/release"
  DOC "The hlslc program"
  NO_CMAKE_FIND_ROOT_PATH)
if(NOT HLSLC_EXECUTABLE)
  set(hlslc_FOUND FALSE)
  set(hlslc_NOT_FOUND_MESSAGE "The hlslc program was not found. Put it on the PATH, or set HLSLC_EXECUTABLE.")
  return()
endif()

if(NOT TARGET hlslc::hlslc)
  add_executable(hlslc::hlslc IMPORTED GLOBAL)
  set_target_properties(hlslc::hlslc PROPERTIES IMPORTED_LOCATION "${HLSLC_EXECUTABLE}")
endif()

# Only an archive has the library and its header at known places.
get_filename_component(_hlslc_prefix "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)
if(WIN32)
  set(_hlslc_library "${_hlslc_prefix}/bin/dxcompiler.dll")
elseif(APPLE)
  set(_hlslc_library "${_hlslc_prefix}/lib/libdxcompiler.dylib")
else()
  set(_hlslc_library "${_hlslc_prefix}/lib/libdxcompiler.so")
endif()
if(NOT TARGET hlslc::dxcompiler AND EXISTS "${_hlslc_library}")
  add_library(hlslc::dxcompiler SHARED IMPORTED GLOBAL)
  set_target_properties(hlslc::dxcompiler PROPERTIES
    IMPORTED_LOCATION "${_hlslc_library}"
    INTERFACE_INCLUDE_DIRECTORIES "${_hlslc_prefix}/include")
  if(WIN32)
    # dxcompiler.lib from MSVC, or libdxcompiler.dll.a from MinGW.
    file(GLOB _hlslc_imports "${_hlslc_prefix}/lib/*dxcompiler.*")
    set_target_properties(hlslc::dxcompiler PROPERTIES IMPORTED_IMPLIB "${_hlslc_imports}")
    unset(_hlslc_imports)
  endif()
endif()
unset(_hlslc_library)
unset(_hlslc_prefix)

include("${CMAKE_CURRENT_LIST_DIR}/common.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/add-manifest.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/add-shaders.cmake")
