#include "backends/spirv/write/module_writer.h"

#include <llvm/ADT/STLExtras.h>

#include <cstring>
#include <utility>

namespace hlslc::spirv {

void appendText(llvm::SmallVectorImpl<uint32_t> &words, llvm::StringRef text) {
  size_t start = words.size();
  words.resize(start + text.size() / 4 + 1, 0);
  if (!text.empty())
    std::memcpy(&words[start], text.data(), text.size());
}

void Section::add(spv::Op op, Words operands, Words more) {
  size_t count = 1 + operands.size() + more.size();
  overflowed |= count > MaxWords;
  words.push_back(static_cast<uint32_t>(count << spv::WordCountShift) | op);
  words.insert(words.end(), operands.begin(), operands.end());
  words.insert(words.end(), more.begin(), more.end());
}

void Section::addText(spv::Op op, Words before, llvm::StringRef text, Words after) {
  llvm::SmallVector<uint32_t, 32> head(before);
  appendText(head, text);
  add(op, head, after);
}

void Section::append(const Section &other) {
  overflowed |= other.overflowed;
  words.insert(words.end(), other.words.begin(), other.words.end());
}

Id ModuleWriter::instructionSet(llvm::StringRef name) {
  Id &id = instructionSets[name];
  if (!id) {
    id = newId();
    imports.addText(spv::OpExtInstImport, {id}, name);
  }
  return id;
}

Id ModuleWriter::string(llvm::StringRef text) {
  Id &id = stringIds[text];
  if (!id) {
    id = newId();
    strings.addText(spv::OpString, {id}, text);
  }
  return id;
}

Id ModuleWriter::type(spv::Op op, Words operands) {
  Id &id = interned.at({op}, operands);
  if (!id) {
    id = newId();
    globals.add(op, {id}, operands);
  }
  return id;
}

Id ModuleWriter::arrayType(Id element, uint32_t length, uint32_t stride) {
  Id lengthId = length ? uintConstant(length) : 0;
  if (!stride)
    return length ? type(spv::OpTypeArray, {element, lengthId}) : type(spv::OpTypeRuntimeArray, {element});
  if (Id known = interned.at({spv::OpTypeArray, element, lengthId, stride}, {}))
    return known;
  Id id = interned.at({spv::OpTypeArray, element, lengthId, stride}, {}) = newId();
  if (length)
    globals.add(spv::OpTypeArray, {id, element, lengthId});
  else
    globals.add(spv::OpTypeRuntimeArray, {id, element});
  annotations.add(spv::OpDecorate, {id, spv::DecorationArrayStride, stride});
  return id;
}

Id ModuleWriter::structType(Words members) {
  Id id = newId();
  globals.add(spv::OpTypeStruct, {id}, members);
  return id;
}

Id ModuleWriter::constant(spv::Op op, Id type, Words operands) {
  Id &id = interned.at({op, type}, operands);
  if (!id) {
    id = newId();
    globals.add(op, {type, id}, operands);
  }
  return id;
}

Id ModuleWriter::uintConstant(uint32_t value) {
  if (value >= std::size(smallUints))
    return constant(spv::OpConstant, uintType(), {value});
  if (!smallUints[value])
    smallUints[value] = constant(spv::OpConstant, uintType(), {value});
  return smallUints[value];
}

Id ModuleWriter::variable(uint64_t rank, spv::StorageClass storage, Id pointee, Id initializer) {
  Id pointer = pointerType(storage, pointee);
  Id id = newId();
  variables.push_back({rank, {pointer, id, storage}});
  if (initializer)
    variables.back().operands.push_back(initializer);
  return id;
}

void ModuleWriter::decorate(Id target, spv::Decoration decoration, Words operands) {
  if (!std::exchange(interned.at({spv::OpDecorate, target, decoration}, operands), 1))
    annotations.add(spv::OpDecorate, {target, decoration}, operands);
}

void ModuleWriter::decorateMember(Id type, uint32_t member, spv::Decoration decoration, Words operands) {
  annotations.add(spv::OpMemberDecorate, {type, member, decoration}, operands);
}

void ModuleWriter::name(Id target, llvm::StringRef text) {
  if (!text.empty())
    names.addText(spv::OpName, {target}, text);
}

void ModuleWriter::memberName(Id type, uint32_t member, llvm::StringRef text) {
  if (!text.empty())
    names.addText(spv::OpMemberName, {type, member}, text);
}

bool ModuleWriter::overflowed() const {
  return entryPoints.overflowed || strings.overflowed || names.overflowed || annotations.overflowed ||
         globals.overflowed || functions.overflowed || debugDeclarations.overflowed;
}

std::vector<uint32_t> ModuleWriter::finish(Version version, Words capabilities,
                                           llvm::ArrayRef<std::string> extensions) const {
  constexpr uint32_t UnregisteredGenerator = 0;
  Section out;
  out.words = {spv::MagicNumber, static_cast<uint32_t>(version), UnregisteredGenerator, nextId, 0};
  for (uint32_t capability : capabilities)
    out.add(spv::OpCapability, {capability});
  for (const std::string &extension : extensions)
    out.addText(spv::OpExtension, {}, extension);
  out.append(imports);
  out.add(spv::OpMemoryModel, {addressing, memoryModel});
  for (const Section *section :
       {&entryPoints, &executionModes, &strings, &sources, &names, &processes, &annotations, &globals})
    out.append(*section);
  std::vector<RankedVariable> sorted = variables;
  llvm::sort(sorted, [](const RankedVariable &a, const RankedVariable &b) {
    return std::pair(a.rank, a.operands[1]) < std::pair(b.rank, b.operands[1]);
  });
  for (const RankedVariable &variable : sorted)
    out.add(spv::OpVariable, variable.operands);
  out.append(debugDeclarations);
  out.append(functions);
  return std::move(out.words);
}

} // namespace hlslc::spirv
