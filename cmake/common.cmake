# What hlslc_add_manifest and hlslc_add_shaders share.
#
# The commands of each call get a target of their own, the holder, so that the user's target can be of any kind and from
# any directory.

cmake_policy(PUSH)
cmake_policy(VERSION 3.20)

# Sets <variable> to the folder for the outputs of <target>. <chosen> is the OUTPUT_DIRECTORY, or empty.
function(_hlslc_output_directory variable target chosen)
  set(directory "${chosen}")
  if(directory STREQUAL "")
    set(directory "${target}_shaders")
  endif()
  cmake_path(ABSOLUTE_PATH directory BASE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}" NORMALIZE)
  # As for RUNTIME_OUTPUT_DIRECTORY, each configuration gets a folder unless an expression already chooses one.
  get_property(has_configurations GLOBAL PROPERTY GENERATOR_IS_MULTI_CONFIG)
  if(has_configurations AND NOT directory MATCHES "\\$<")
    cmake_path(APPEND directory "$<CONFIG>")
  endif()
  set(${variable} "${directory}" PARENT_SCOPE)
endfunction()

# Sets <variable> to the name for a new holder. <target> is created if it does not exist.
function(_hlslc_name_holder variable target)
  if(NOT TARGET ${target})
    add_custom_target(${target} ALL)
  endif()
  set(number 0)
  while(TARGET ${target}_hlslc${number})
    math(EXPR number "${number} + 1")
  endwhile()
  set(${variable} ${target}_hlslc${number} PARENT_SCOPE)
endfunction()

# Sets <variable> to the -D and -I options, as generator expressions. The lists are read from properties of <holder>,
# since a comma or a `>` in them would end an expression that they were written in.
function(_hlslc_preprocessor_options variable holder)
  set(defines "$<GENEX_EVAL:$<TARGET_PROPERTY:${holder},HLSLC_DEFINES>>")
  set(includes "$<GENEX_EVAL:$<TARGET_PROPERTY:${holder},HLSLC_INCLUDES>>")
  set(base "$<TARGET_PROPERTY:${holder},SOURCE_DIR>")
  set(root "^([A-Za-z]:)?[/\\\\]")
  set(options)
  _hlslc_prefix_each(options "${defines}" -D)
  _hlslc_prefix_each(options "$<FILTER:${includes},INCLUDE,${root}>" -I)
  _hlslc_prefix_each(options "$<FILTER:${includes},EXCLUDE,${root}>" "-I${base}/")
  set(${variable} ${options} PARENT_SCOPE)
endfunction()

# Appends to <variable> an expression for the <items>, each after <prefix>. JOIN drops empty items, and puts the prefix
# only between two, so a mark goes first and is filtered out again.
function(_hlslc_prefix_each variable items prefix)
  set(joined "$<JOIN:mark$<SEMICOLON>${items},$<SEMICOLON>${prefix}>")
  set(${variable} ${${variable}} "$<FILTER:${joined},INCLUDE,^->" PARENT_SCOPE)
endfunction()

# Gives <holder> the lists that its options are made from, and has <target> depend on it.
function(_hlslc_attach_holder holder target defines includes)
  set(folders)
  foreach(folder IN LISTS includes)
    if(NOT folder MATCHES "^\\$<")
      cmake_path(ABSOLUTE_PATH folder NORMALIZE)
    endif()
    list(APPEND folders "${folder}")
  endforeach()
  set_property(TARGET ${holder} PROPERTY HLSLC_DEFINES ${defines})
  set_property(TARGET ${holder} PROPERTY HLSLC_INCLUDES "${folders}")
  add_dependencies(${target} ${holder})
endfunction()

# Lets the sources of <target> include what is in <directory>; or those of its users, if it has none of its own.
function(_hlslc_offer_headers target directory)
  get_target_property(type ${target} TYPE)
  if(type STREQUAL "INTERFACE_LIBRARY")
    target_include_directories(${target} INTERFACE "${directory}")
  elseif(NOT type STREQUAL "UTILITY")
    target_include_directories(${target} PRIVATE "${directory}")
  endif()
endfunction()

cmake_policy(POP)
