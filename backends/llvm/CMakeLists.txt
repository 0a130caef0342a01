# A plugin, so that only its users pay for loading the shared LLVM. That library comes first in the link: the SDK
# then takes LLVM's support code from it, and not from a second copy.
hlslc_component(native DEPENDS LLVM hlslc::sdk)
hlslc_add_plugin(hlslc-llvm SOURCES plugin_main.cpp)
target_link_libraries(hlslc-llvm PRIVATE hlslc-native)
install(FILES cpu.h cpu_runtime.h DESTINATION include/hlslc)
