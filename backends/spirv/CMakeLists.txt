# Linked statically, so that a compile that neither validates nor disassembles pays nothing for it.
find_library(HLSLC_SPIRV_TOOLS libSPIRV-Tools.a REQUIRED)
find_library(HLSLC_SPIRV_OPTIMIZER libSPIRV-Tools-opt.a REQUIRED)
find_path(HLSLC_SPIRV_HEADERS spirv/unified1/spirv.hpp REQUIRED)

hlslc_component(spirv ROOMS lower write DEPENDS hlslc-target-api ${HLSLC_SPIRV_OPTIMIZER} ${HLSLC_SPIRV_TOOLS})
target_include_directories(hlslc-spirv SYSTEM PUBLIC ${HLSLC_SPIRV_HEADERS})
