# hlslc_add_manifest(<target> <manifest> [CPP_HEADER <name> [NAMESPACE <name>] [EMBED]] [CONFIGURATION <name>]
#                    [DEFINES <macro>...] [INCLUDES <dir>...] [OPTIONS <argument>...] [OUTPUT_DIRECTORY <dir>])
#
# Runs `hlslc build` before <target> is built.

cmake_policy(PUSH)
cmake_policy(VERSION 3.20)

function(hlslc_add_manifest target manifest)
  cmake_parse_arguments(PARSE_ARGV 2 arg
    "EMBED" "CPP_HEADER;NAMESPACE;CONFIGURATION;OUTPUT_DIRECTORY" "DEFINES;INCLUDES;OPTIONS")
  if(DEFINED arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "hlslc_add_manifest: unknown arguments: ${arg_UNPARSED_ARGUMENTS}")
  elseif(NOT DEFINED arg_CPP_HEADER AND (arg_EMBED OR DEFINED arg_NAMESPACE))
    message(FATAL_ERROR "hlslc_add_manifest: EMBED and NAMESPACE need CPP_HEADER")
  endif()
  cmake_path(ABSOLUTE_PATH manifest NORMALIZE)
  _hlslc_output_directory(directory ${target} "${arg_OUTPUT_DIRECTORY}")
  _hlslc_name_holder(holder ${target})
  _hlslc_preprocessor_options(preprocessor ${holder})

  set(arguments --out "${directory}" --quiet)
  # IDEs find the places of messages in these formats.
  if(CMAKE_GENERATOR MATCHES "^Visual Studio")
    list(APPEND arguments --message-format=msvc)
  else()
    list(APPEND arguments --message-format=clang)
  endif()
  if(DEFINED arg_CONFIGURATION)
    list(APPEND arguments "--configuration=${arg_CONFIGURATION}")
  else()
    list(APPEND arguments "--optional-configuration=$<CONFIG>")
  endif()

  set(header)
  if(DEFINED arg_CPP_HEADER)
    cmake_path(APPEND directory "${arg_CPP_HEADER}" OUTPUT_VARIABLE header)
    list(APPEND arguments --cpp-header "${header}")
    _hlslc_offer_headers(${target} "${directory}")
    _hlslc_require_cpp17(${target})
  endif()
  if(DEFINED arg_NAMESPACE)
    list(APPEND arguments --cpp-namespace "${arg_NAMESPACE}")
  endif()
  if(arg_EMBED)
    list(APPEND arguments --cpp-embed)
  endif()

  set(job_server)
  if(CMAKE_VERSION VERSION_GREATER_EQUAL 3.28)
    set(job_server JOB_SERVER_AWARE TRUE)
  endif()
  # It runs in every build, and rewrites only what has changed. A depfile could name neither a new file that a glob
  # matches, nor one that shadows an include.
  cmake_path(GET manifest FILENAME name)
  add_custom_target(${holder}
    COMMAND hlslc::hlslc build "${manifest}" "${arguments}" ${preprocessor} -- "${arg_OPTIONS}"
    BYPRODUCTS ${header}
    COMMENT "Building the shaders of ${name}"
    ${job_server} VERBATIM COMMAND_EXPAND_LISTS
    SOURCES "${manifest}")
  _hlslc_attach_holder(${holder} ${target} "${arg_DEFINES}" "${arg_INCLUDES}")
endfunction()

function(_hlslc_require_cpp17 target)
  get_target_property(type ${target} TYPE)
  if(type STREQUAL "INTERFACE_LIBRARY")
    target_compile_features(${target} INTERFACE cxx_std_17)
  elseif(NOT type STREQUAL "UTILITY")
    target_compile_features(${target} PRIVATE cxx_std_17)
  endif()
endfunction()

cmake_policy(POP)
