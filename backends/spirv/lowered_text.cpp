#include "backends/spirv/lowered_text.h"

#include "backends/spirv/target_ops.h"
#include "ir/text/text.h"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>
#include <spirv-tools/libspirv.h>

namespace hlslc::spirv {

static std::string opcodeName(uint32_t opcode) {
  if (opcode == OpBufferView || opcode == OpCounterView)
    return opcode == OpBufferView ? "buffer view" : "counter view";
  return opcode < GlslOpcode ? fmt::format("Op{}", spvOpcodeString(opcode))
                             : fmt::format("GLSL.std.450 {}", opcode - GlslOpcode);
}

std::string loweredText(Compilation &compilation) {
  ir::Module &module = compilation.module;
  module.spirvCapabilities = compilation.features.capabilities().vec();
  module.spirvExtensions = compilation.features.extensions().vec();
  const std::string plain = ir::printModule(module);
  std::string text;
  for (llvm::StringRef line : llvm::split(llvm::StringRef(plain).rtrim(), '\n')) {
    text += line;
    llvm::StringRef immediate = line.split(" target<").second;
    if (uint32_t opcode = 0; !immediate.consumeInteger(10, opcode))
      text += " ; " + opcodeName(opcode);
    text += '\n';
  }
  for (const DescriptorVariable &variable : compilation.descriptors.variables) {
    text += fmt::format("; variable {:?}: storage class {}, format {}, decorations", variable.name,
                        static_cast<uint32_t>(variable.storage), variable.format->name.str());
    for (const ir::SpirvAnnotation &decoration : variable.decorations)
      text += fmt::format(" {}({})", decoration.kind, fmt::join(decoration.literals, ", "));
    text += '\n';
  }
  return text;
}

} // namespace hlslc::spirv
