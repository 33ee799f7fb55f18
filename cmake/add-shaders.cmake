# hlslc_add_shaders(<target> SOURCES <file>... PROFILE <profile> [ENTRY <name>] [DEFINES <macro>...]
#                   [INCLUDES <dir>...] [OPTIONS <argument>...] [SUFFIX <text>] [OUTPUT_DIRECTORY <dir>] [HEADER])
#
# Compiles each source to <stem>[_<entry>][_<suffix>].dxil, or with HEADER to a .h that defines g_<that name>.

cmake_policy(PUSH)
cmake_policy(VERSION 3.20)

# Sets <variable> to the -D and -I options, as generator expressions. The lists are read from properties of <holder>,
# since a comma or a `>` in them would end an expression that they were written in.
function(_hlslc_preprocessor_options variable holder)
  set(defines "$<GENEX_EVAL:$<TARGET_PROPERTY:${holder},HLSLC_DEFINES>>")
  set(includes "$<GENEX_EVAL:$<TARGET_PROPERTY:${holder},HLSLC_INCLUDES>>")
  set(base "$<TARGET_PROPERTY:${holder},SOURCE_DIR>")
  set(root "^([A-Za-z]:)?[/\\\\]")
  # JOIN drops empty items, and puts the flag only between two, so an option without effect goes first.
  set(${variable}
    "$<JOIN:-nologo$<SEMICOLON>${defines},$<SEMICOLON>-D>"
    "$<JOIN:-nologo$<SEMICOLON>$<FILTER:${includes},INCLUDE,${root}>,$<SEMICOLON>-I>"
    "$<JOIN:-nologo$<SEMICOLON>$<FILTER:${includes},EXCLUDE,${root}>,$<SEMICOLON>-I${base}/>"
    PARENT_SCOPE)
endfunction()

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
  # As for RUNTIME_OUTPUT_DIRECTORY, each configuration gets a folder unless an expression already chooses one.
  get_property(has_configurations GLOBAL PROPERTY GENERATOR_IS_MULTI_CONFIG)
  if(has_configurations AND CMAKE_VERSION VERSION_LESS 3.21)
    message(FATAL_ERROR "hlslc_add_shaders: a generator with several configurations needs CMake 3.21")
  elseif(has_configurations AND NOT directory MATCHES "\\$<")
    cmake_path(APPEND directory "$<CONFIG>")
  endif()

  # The commands get a target of their own, so that <target> can be of any kind and from any directory.
  if(NOT TARGET ${target})
    add_custom_target(${target} ALL)
  endif()
  get_property(earlier TARGET ${target} PROPERTY HLSLC_OUTPUTS)
  list(LENGTH earlier number)
  set(holder ${target}_hlslc${number})

  set(arguments -T "${arg_PROFILE}" --message-format=short ${arg_OPTIONS})
  if(DEFINED arg_ENTRY)
    list(APPEND arguments -E "${arg_ENTRY}")
  endif()
  _hlslc_preprocessor_options(preprocessor ${holder})
  set(includes)
  foreach(include IN LISTS arg_INCLUDES)
    if(NOT include MATCHES "^\\$<")
      cmake_path(ABSOLUTE_PATH include NORMALIZE)
    endif()
    list(APPEND includes "${include}")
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
      COMMAND hlslc::hlslc "${arguments}" ${preprocessor} "${source}" ${write} -MF "${output}.d"
      DEPENDS "${source}" hlslc::hlslc
      DEPFILE "${output}.d"
      COMMENT "Compiling shader ${name}"
      VERBATIM COMMAND_EXPAND_LISTS)
    list(APPEND outputs "${output}")
  endforeach()

  add_custom_target(${holder} DEPENDS ${outputs})
  set_property(TARGET ${holder} PROPERTY HLSLC_DEFINES ${arg_DEFINES})
  set_property(TARGET ${holder} PROPERTY HLSLC_INCLUDES "${includes}")
  add_dependencies(${target} ${holder})
  set_property(TARGET ${target} APPEND PROPERTY HLSLC_OUTPUTS ${outputs})

  get_target_property(type ${target} TYPE)
  if(arg_HEADER AND type STREQUAL "INTERFACE_LIBRARY")
    target_include_directories(${target} INTERFACE "${directory}")
  elseif(arg_HEADER AND NOT type STREQUAL "UTILITY")
    target_include_directories(${target} PRIVATE "${directory}")
  endif()
endfunction()

cmake_policy(POP)
