#include "runtime-tests/interpreter/stages/linkage.h"

#include <llvm/ADT/STLExtras.h>

namespace hlslc::runtime::interpreter {

using dxil::SignatureElement;

std::optional<Component> findOutput(const dxil::Signature &outputs, const SignatureElement &input,
                                    uint32_t cell, bool bySemantic) {
  const uint32_t row = cell / 4, column = cell % 4;
  for (auto [index, output] : llvm::enumerate(outputs)) {
    if (output.stream != 0 || !output.name.equals_insensitive(input.name))
      continue;
    const uint32_t outputRow =
        llvm::find(output.semanticIndices, input.semanticIndices[row]) - output.semanticIndices.begin();
    const bool isInSameRegister =
        output.startRow + outputRow == input.startRow + row && output.startColumn == input.startColumn;
    if (outputRow < output.rows && column < output.columns && (bySemantic || isInSameRegister))
      return Component{index, outputRow * 4 + column};
  }
  return std::nullopt;
}

void reportUnlinked(Machine &consumer, const SignatureElement &input) {
  consumer.trap("the input " + input.name + llvm::Twine(input.semanticIndices[0]) + " of '" +
                consumer.entry.name + "' matches no output of the stage before it");
}

std::vector<Varyings> link(const dxil::Signature &outputs, llvm::ArrayRef<Varyings> values, Machine &consumer,
                           const dxil::Signature &inputs) {
  std::vector<Varyings> linked(values.size(), undefinedVaryings(inputs));
  for (auto [element, input] : llvm::enumerate(inputs)) {
    for (uint32_t cell = 0; input.isAllocated() && cell < input.rows * 4; ++cell) {
      if (cell % 4 >= input.columns)
        continue;
      const std::optional<Component> source = findOutput(outputs, input, cell);
      if (!source)
        reportUnlinked(consumer, input);
      for (size_t vertex = 0; source && vertex < values.size(); ++vertex)
        linked[vertex][element][cell] = values[vertex][source->element][source->cell];
    }
  }
  return linked;
}

std::vector<Component> componentsOf(const dxil::Signature &signature, dxil::SemanticKind semantic) {
  std::vector<Component> components;
  for (auto [index, element] : llvm::enumerate(signature))
    for (uint32_t cell = 0; element.semantic == semantic && element.stream == 0 && cell < element.rows * 4;
         ++cell)
      if (cell % 4 < element.columns)
        components.push_back({index, cell});
  return components;
}

const dxil::Type *typeOf(const Machine &machine, const SignatureElement &element) {
  using enum dxil::ComponentType;
  const dxil::Module &module = *machine.program.module;
  if (element.type == I16 || element.type == U16)
    return module.i16;
  if (element.type <= U32)
    return module.i32;
  return element.type == F16 || element.type == SNormF16 || element.type == UNormF16 ? module.halfType
                                                                                     : module.floatType;
}

} // namespace hlslc::runtime::interpreter
