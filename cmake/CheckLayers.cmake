# Fails when a file includes a folder that docs/architecture.md forbids it.
# usage: cmake -DROOT=DIR -P CheckLayers.cmake
cmake_minimum_required(VERSION 3.25)

# Each rule is "FOLDER>ALLOWED|ALLOWED...". A file follows the first rule that covers it, and may always include
# from that rule's own folder. Tests may also read and verify IR text.
set(core "ir/support|ir/core|ir/evaluate|ir/rootsig")
set(target_sdk "ir|backends/api")
set(rules
    "ir/support>"
    "ir/core>ir/support"
    "ir/rootsig>${core}"
    "ir/evaluate>${core}"
    "ir/text>${core}"
    "ir/verify>${core}"
    "ir/link>${core}|ir/text|ir/verify"
    "ir/passes>${core}|ir/verify"
    "layout>${core}"
    "frontend/lex>${core}"
    "frontend/rootsig>${core}"
    "frontend>${core}|layout"
    "backends/api>ir"
    "backends/dxil/binary>${core}"
    "backends/dxil>${target_sdk}"
    "backends/glsl>${target_sdk}"
    "backends/spirv>${target_sdk}"
    "backends/wgsl>${target_sdk}"
    "backends/llvm>${target_sdk}"
    "driver/targets>ir|layout|backends|driver/os"
    "driver/dxcompiler>driver|frontend/lex|backends/dxil/binary"
    "driver>ir|layout|frontend|backends/api"
    "runtime-tests>ir|layout|frontend|backends|driver"
    "examples/builtin-plugins>${target_sdk}|backends/dxil|backends/spirv"
    "examples>${target_sdk}|driver")
set(ours "(ir|layout|frontend|backends|driver|runtime-tests|examples)/")

file(GLOB_RECURSE sources RELATIVE ${ROOT} ${ROOT}/ir/* ${ROOT}/layout/* ${ROOT}/frontend/* ${ROOT}/backends/*
     ${ROOT}/driver/* ${ROOT}/runtime-tests/* ${ROOT}/examples/*)
list(FILTER sources INCLUDE REGEX "\\.(cpp|c|h|def|inc)$")
if(NOT sources)
  message(FATAL_ERROR "no sources under ${ROOT}")
endif()

foreach(source IN LISTS sources)
  set(allowed "")
  foreach(rule IN LISTS rules)
    string(REGEX MATCH "^[^>]+" folder "${rule}")
    if(source MATCHES "^${folder}/")
      string(REPLACE ">" "|" allowed "${rule}")
      string(REGEX REPLACE "\\|$" "" allowed "${allowed}")
      break()
    endif()
  endforeach()
  if(NOT allowed)
    message(SEND_ERROR "${source} is in a folder that has no rule")
    continue()
  endif()
  if(source MATCHES "_(test|fuzzer)\\.cpp$|/test_[a-z_]+\\.h$")
    string(APPEND allowed "|ir/text|ir/verify|ir/passes")
  endif()

  file(STRINGS ${ROOT}/${source} includes REGEX "^ *# *include *[\"<](\\.\\./|${ours})")
  foreach(line IN LISTS includes)
    if(NOT line MATCHES "include *[\"<](${allowed})/" OR line MATCHES "\\.\\./")
      message(SEND_ERROR "forbidden include in ${source}: ${line}")
    endif()
  endforeach()

  # Facts about ops are columns of the op table, whose order means nothing.
  if(NOT source MATCHES "^(backends/dxil/binary|runtime-tests/interpreter)/") # These have DXIL's own Op.
    file(STRINGS ${ROOT}/${source} ordered REGEX " [<>]=? (ir::)?Op::|[ (:]Op::[A-Za-z0-9]+ [<>]=? ")
    if(ordered)
      message(SEND_ERROR "${source} compares ops by order: ${ordered}")
    endif()
  endif()
endforeach()
