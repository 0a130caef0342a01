hlslc_component(cli DEPENDS hlslc-driver hlslc-lsp)

# Start-up is most of a small compile. With a fixed address, the loader has nothing to relocate.
function(hlslc_program target)
  add_executable(${target} ${ARGN} hlslc_main.cpp)
  target_link_libraries(${target} PRIVATE hlslc-cli)
  hlslc_load_quickly(${target})
  # See os/linux/start_up.cpp for the constructor that is wrapped.
  target_link_options(${target} PRIVATE "$<$<PLATFORM_ID:Linux>:-no-pie;LINKER:--wrap=_ZNSt8ios_base4InitC1Ev>")
  if(HLSLC_LTO_FLAGS)
    # Blocks that the training never ran are moved out of their functions.
    set(tuning ${HLSLC_TUNING} -split-machine-functions -mfs-psi-cutoff=0 -enable-ext-tsp-block-placement)
    list(TRANSFORM tuning PREPEND LINKER:-mllvm=)
    # Unless Clang is told that the linker is LLD, it links the objects' machine code.
    target_link_options(${target} PRIVATE ${HLSLC_LTO_FLAGS} -fuse-ld=lld ${tuning}
                        LINKER:--thinlto-cache-dir=${PROJECT_BINARY_DIR}/lto-cache)
  endif()
endfunction()

hlslc_program(hlslc)
add_executable(hlslc::hlslc ALIAS hlslc)

# The program is linked a first time to be traced. The second link finds its machine code in the cache.
if(HLSLC_LTO_FLAGS)
  find_program(HLSLC_VALGRIND valgrind REQUIRED)
  hlslc_program(hlslc-unordered EXCLUDE_FROM_ALL)
  # From there it finds the plugins.
  set_target_properties(hlslc-unordered PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/unordered)
  set(order ${CMAKE_CURRENT_BINARY_DIR}/function-order)
  set(script ${PROJECT_SOURCE_DIR}/scripts/order-functions)
  file(GLOB shaders ${PROJECT_SOURCE_DIR}/runtime-tests/benchmark/engine/*)
  add_custom_command(OUTPUT ${order} COMMAND ${script} $<TARGET_FILE:hlslc-unordered> ${order}
                     DEPENDS hlslc-unordered hlslc-wgsl-plugin ${script} ${shaders}
                     COMMENT "Tracing typical compiles" VERBATIM)
  add_custom_target(hlslc-function-order DEPENDS ${order})
  add_dependencies(hlslc hlslc-function-order)
  set_property(TARGET hlslc APPEND PROPERTY LINK_DEPENDS ${order})
  target_link_options(hlslc PRIVATE LINKER:--symbol-ordering-file=${order},--no-warn-symbol-ordering
                      LINKER:-z,nokeep-text-section-prefix)
endif()
