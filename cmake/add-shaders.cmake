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

  get_property(has_configurations GLOBAL PROPERTY GENERATOR_IS_MULTI_CONFIG)
  if(has_configurations AND CMAKE_VERSION VERSION_LESS 3.21)
    message(FATAL_ERROR "hlslc_add_shaders: Visual Studio and other generators with several configurations need "
                        "CMake 3.21 for depfiles")
  endif()
  _hlslc_output_directory(directory ${target} "${arg_OUTPUT_DIRECTORY}")
  _hlslc_name_holder(holder ${target})

  set(arguments -T "${arg_PROFILE}" --message-format=short ${arg_OPTIONS})
  if(DEFINED arg_ENTRY)
    list(APPEND arguments -E "${arg_ENTRY}")
  endif()
  _hlslc_preprocessor_options(preprocessor ${holder})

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
      COMMAND hlslc::hlslc "${arguments}" ${preprocessor} "${source}" ${write} -MF "${output}.d"
      DEPENDS "${source}" hlslc::hlslc
      DEPFILE "${output}.d"
      COMMENT "Compiling shader ${name}"
      VERBATIM COMMAND_EXPAND_LISTS)
    list(APPEND outputs "${output}")
  endforeach()

  add_custom_target(${holder} DEPENDS ${outputs})
  _hlslc_attach_holder(${holder} ${target} "${arg_DEFINES}" "${arg_INCLUDES}")
  set_property(TARGET ${target} APPEND PROPERTY HLSLC_OUTPUTS ${outputs})
  if(arg_HEADER)
    _hlslc_offer_headers(${target} "${directory}")
  endif()
endfunction()

cmake_policy(POP)
