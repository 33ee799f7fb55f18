# hlslc_add_shaders(<target> SOURCES <file>... PROFILE <profile> [ENTRY <name>] [DEFINES <macro>...]
#                   [INCLUDES <dir>...] [OPTIONS <argument>...] [SUFFIX <text>] [OUTPUT_DIRECTORY <dir>] [HEADER])
#
# Compiles each source to <stem>[_<entry>][_<suffix>].dxil, or with HEADER to a .h that defines g_<that name>.

cmake_policy(PUSH)
cmake_policy(VERSION 3.20)

function(hlslc_add_shaders target)
  cmake_parse_arguments(PARSE_ARGV 1 arg
    "HEADER" "PROFILE;ENTRY;SUFFIX;OUTPUT_DIRECTORY" "SOURCES;DEFINES;INCLUDES;OPTIONS")
  if(DEFINED arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "hlslc_add_shaders: unknown arguments: ${arg_UNPARSED_ARGUMENTS}")
  elseif(NOT arg_SOURCES OR NOT arg_PROFILE)
    message(FATAL_ERROR "hlslc_add_shaders: SOURCES and PROFILE are required")
  endif()

  set(directory "${target}_shaders")
  if(DEFINED arg_OUTPUT_DIRECTORY)
    set(directory "${arg_OUTPUT_DIRECTORY}")
  endif()
  cmake_path(ABSOLUTE_PATH directory BASE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}" NORMALIZE)

  set(arguments -T "${arg_PROFILE}" --message-format=short ${arg_OPTIONS})
  if(DEFINED arg_ENTRY)
    list(APPEND arguments -E "${arg_ENTRY}")
  endif()
  foreach(define IN LISTS arg_DEFINES)
    list(APPEND arguments "-D${define}")
  endforeach()
  foreach(include IN LISTS arg_INCLUDES)
    cmake_path(ABSOLUTE_PATH include NORMALIZE)
    list(APPEND arguments -I "${include}")
  endforeach()

  set(outputs)
  foreach(source IN LISTS arg_SOURCES)
    cmake_path(ABSOLUTE_PATH source NORMALIZE)
    cmake_path(GET source STEM LAST_ONLY stem)
    string(JOIN _ name "${stem}" ${arg_ENTRY} ${arg_SUFFIX})
    if(arg_HEADER)
      set(output "${directory}/${name}.h")
      string(MAKE_C_IDENTIFIER "g_${name}" variable)
      set(write -Fh "${output}" -Vn "${variable}")
    else()
      set(output "${directory}/${name}.dxil")
      set(write -Fo "${output}")
    endif()

    get_property(taken GLOBAL PROPERTY "HLSLC_MAKES ${output}" SET)
    if(taken)
      message(FATAL_ERROR "hlslc_add_shaders: two shaders would be written to ${output}; give one a SUFFIX")
    endif()
    set_property(GLOBAL PROPERTY "HLSLC_MAKES ${output}" TRUE)

    add_custom_command(
      OUTPUT "${output}"
      COMMAND "${CMAKE_COMMAND}" -E make_directory "${directory}"
      COMMAND hlslc::hlslc ${arguments} "${source}" ${write} -MF "${output}.d"
      DEPENDS "${source}" hlslc::hlslc
      DEPFILE "${output}.d"
      COMMENT "Compiling shader ${name}"
      VERBATIM COMMAND_EXPAND_LISTS)
    list(APPEND outputs "${output}")
  endforeach()

  # The commands get a target of their own, so that <target> can be of any kind and from any directory.
  if(NOT TARGET ${target})
    add_custom_target(${target} ALL)
  endif()
  get_property(earlier TARGET ${target} PROPERTY HLSLC_OUTPUTS)
  list(LENGTH earlier number)
  add_custom_target(${target}_hlslc${number} DEPENDS ${outputs})
  add_dependencies(${target} ${target}_hlslc${number})
  set_property(TARGET ${target} APPEND PROPERTY HLSLC_OUTPUTS ${outputs})

  get_target_property(type ${target} TYPE)
  if(arg_HEADER AND type STREQUAL "INTERFACE_LIBRARY")
    target_include_directories(${target} INTERFACE "${directory}")
  elseif(arg_HEADER AND NOT type STREQUAL "UTILITY")
    target_include_directories(${target} PRIVATE "${directory}")
  endif()
endfunction()

cmake_policy(POP)
