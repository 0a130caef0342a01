cmake_policy(VERSION 3.25)

# hlslc_add_shaders(<name> [TARGETS <target>...] [OUTPUT_DIRECTORY <dir>]
#                   [INCLUDE_DIRECTORIES <dir>...] [FLAGS <flag>...]
#                   SHADER <file> PROFILE <profile> [ENTRY <function>] [NAME <stem>]
#                          [TARGETS <target>...] [FLAGS <flag>...]
#                   [SHADER ...]...)
#
# Adds the build target <name>, which compiles each shader for each target, and sets <name>_OUTPUTS to the files.
# A shader is compiled again when it, a file that it includes, its flags or the compiler changes.
function(hlslc_add_shaders name)
  # The words before the first SHADER are group 0, and each SHADER starts another.
  set(groups 0)
  set(group0 "")
  set(depth 0)
  foreach(word IN LISTS ARGN)
    if(depth GREATER 0)
      # The list was split inside a generator expression, which stays one word until it is evaluated.
      string(APPEND group${groups} "$<SEMICOLON>${word}")
    else()
      if(word STREQUAL "SHADER")
        math(EXPR groups "${groups} + 1")
        set(group${groups} "")
      endif()
      list(APPEND group${groups} "${word}")
    endif()
    string(REGEX MATCHALL "\\$<|>" brackets "${word}")
    foreach(bracket IN LISTS brackets)
      if(NOT bracket STREQUAL ">")
        math(EXPR depth "${depth} + 1")
      elseif(depth GREATER 0)
        math(EXPR depth "${depth} - 1")
      endif()
    endforeach()
  endforeach()

  cmake_parse_arguments(all "" "OUTPUT_DIRECTORY" "TARGETS;INCLUDE_DIRECTORIES;FLAGS" ${group0})
  if(all_UNPARSED_ARGUMENTS OR groups EQUAL 0)
    message(FATAL_ERROR "hlslc_add_shaders(${name}): give each shader as SHADER <file> PROFILE <profile>")
  endif()
  if(NOT all_TARGETS)
    set(all_TARGETS dxil)
  endif()
  if(NOT all_OUTPUT_DIRECTORY)
    set(all_OUTPUT_DIRECTORY ${name}.shaders)
  endif()
  cmake_path(ABSOLUTE_PATH all_OUTPUT_DIRECTORY BASE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}" NORMALIZE)
  foreach(directory IN LISTS all_INCLUDE_DIRECTORIES)
    if(directory MATCHES "^\\$<")
      list(APPEND all_FLAGS "$<$<BOOL:${directory}>:-I$<JOIN:${directory},$<SEMICOLON>-I>>")
    else()
      cmake_path(ABSOLUTE_PATH directory NORMALIZE)
      list(APPEND all_FLAGS -I "${directory}")
    endif()
  endforeach()

  set(outputs "")
  foreach(index RANGE 1 ${groups})
    _hlslc_add_shader(${group${index}})
  endforeach()
  add_custom_target(${name} ALL DEPENDS ${outputs})
  set(${name}_OUTPUTS "${outputs}" PARENT_SCOPE)
endfunction()

# Reads the all_* variables of hlslc_add_shaders, and appends to its `outputs`.
function(_hlslc_add_shader)
  cmake_parse_arguments(one "" "SHADER;PROFILE;ENTRY;NAME" "TARGETS;FLAGS" ${ARGN})
  if(one_UNPARSED_ARGUMENTS OR NOT one_PROFILE)
    message(FATAL_ERROR "hlslc_add_shaders(${name}): ${one_SHADER} needs a PROFILE, and may have ENTRY, NAME, "
                        "TARGETS and FLAGS")
  endif()
  cmake_path(ABSOLUTE_PATH one_SHADER NORMALIZE)
  if(NOT DEFINED one_NAME)
    cmake_path(GET one_SHADER STEM LAST_ONLY one_NAME)
    if(DEFINED one_ENTRY)
      string(APPEND one_NAME ".${one_ENTRY}")
    endif()
  endif()
  if(DEFINED one_ENTRY)
    list(PREPEND one_FLAGS -E ${one_ENTRY})
  endif()
  if(NOT one_TARGETS)
    set(one_TARGETS ${all_TARGETS})
  endif()

  set(extension_spirv spv)
  set(extension_llvm ll)
  set(extension_cpu o)
  foreach(target IN LISTS one_TARGETS)
    if(NOT DEFINED extension_${target})
      set(extension_${target} ${target})
    endif()
    set(output "${all_OUTPUT_DIRECTORY}/${one_NAME}.${extension_${target}}")
    if(output IN_LIST outputs)
      message(FATAL_ERROR "hlslc_add_shaders(${name}): two shaders would write ${output}; give one a NAME")
    endif()
    cmake_path(GET output PARENT_PATH directory)
    # Where hlslc is built with this project, so is the plugin of these targets.
    set(plugin "")
    set(load_plugin "")
    if(TARGET hlslc-llvm AND target MATCHES "^(llvm|cpu)$")
      set(plugin hlslc-llvm)
      set(load_plugin -load-plugin $<TARGET_FILE:hlslc-llvm>)
    endif()
    add_custom_command(
      OUTPUT "${output}"
      COMMAND ${CMAKE_COMMAND} -E make_directory "${directory}"
      COMMAND hlslc::hlslc ${load_plugin} -target ${target} -T ${one_PROFILE} ${all_FLAGS} ${one_FLAGS}
              "${one_SHADER}" -Fo "${output}" -MD -MF "${output}.d"
      DEPENDS "${one_SHADER}" hlslc::hlslc ${plugin}
      DEPFILE "${output}.d"
      COMMENT "Compiling shader ${one_NAME}.${extension_${target}}"
      VERBATIM COMMAND_EXPAND_LISTS)
    list(APPEND outputs "${output}")
  endforeach()
  set(outputs "${outputs}" PARENT_SCOPE)
endfunction()
