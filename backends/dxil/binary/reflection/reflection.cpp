#include "backends/dxil/binary/reflection/reflection.h"

#include "backends/dxil/binary/bitcode/bitcode.h"
#include "backends/dxil/binary/container/bytes.h"
#include "backends/dxil/binary/container/container.h"
#include "backends/dxil/binary/container/container_tools.h"
#include "backends/dxil/binary/container/parts.h"
#include "backends/dxil/binary/facts/handles.h"
#include "backends/dxil/binary/facts/metadata.h"
#include "backends/dxil/binary/pdb/pdb_file.h"
#include "backends/dxil/binary/reflection/field_reader.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace hlslc::dxil {

namespace {

llvm::Expected<Container> partsOf(llvm::StringRef bytes) {
  if (isContainer(bytes))
    return parseContainer(bytes);
  if (!bytes.starts_with("STAT"))
    return Container{{{"DXIL", bytes}}};
  Container loose;
  for (ByteReader reader(bytes); reader.tell() < bytes.size();) {
    llvm::StringRef name = reader.text(4);
    loose.parts.push_back({name, reader.text(reader.word())});
    if (reader.overran())
      return llvm::createStringError("the reflection data is truncated");
  }
  return loose;
}

/// The copy of the module that says the most.
llvm::Expected<Program> readAnnotatedProgram(const Container &container) {
  llvm::StringRef name = container.find("STAT") ? "STAT" : container.find("ILDB") ? "ILDB" : "DXIL";
  std::optional<llvm::StringRef> part = container.find(name);
  if (!part)
    return llvm::createStringError("the container has no DXIL part");
  llvm::Expected<llvm::StringRef> bitcode = bitcodeOfPart({name, *part});
  if (!bitcode)
    return bitcode.takeError();
  Program program{std::make_unique<Module>()};
  if (llvm::Error error = readBitcode(*bitcode, *program.module))
    return error;

  // The reflection copy has no code, but an entry point must be a definition.
  bool hasCode = !llvm::all_of(program.module->functions, std::mem_fn(&Function::isDeclaration));
  if (!hasCode)
    for (Function *function : program.module->functions)
      function->blocks.push_back(program.module->createBlock());
  if (llvm::Error error = readMetadata(program.module->namedMetadata).moveInto(program.info))
    return error;
  // Metadata says what is used only from this version on.
  if (hasCode && effectiveValidator(program.info) < Version{1, 5})
    deriveFromCode(*program.module, program.info);
  return program;
}

llvm::ArrayRef<Metadata *> firstNodeOf(const Module &module, llvm::StringRef name) {
  const NamedMetadata *named = module.findNamedMetadata(name);
  if (!named || named->operands.empty() || !named->operands[0])
    return {};
  return named->operands[0]->operands;
}

void readProducerAndCounters(Reflection &reflection) {
  const Module &module = *reflection.program.module;
  if (llvm::ArrayRef<Metadata *> names = firstNodeOf(module, "llvm.ident"); !names.empty() && names[0])
    reflection.producer = names[0]->string;
  llvm::ArrayRef<Metadata *> items = firstNodeOf(module, "dx.counters");
  for (size_t i = 0; i + 1 < items.size(); i += 2)
    if (items[i] && items[i + 1] && items[i + 1]->value)
      reflection.counters[items[i]->string] = constantOf(items[i + 1]->value).value_or(0);
}

void readResources(Reflection &reflection) {
  for (ResourceClass resourceClass : PartOrder)
    for (auto [id, resource] : llvm::enumerate(reflection.program.info.resourcesOf(resourceClass))) {
      ReflectedResource described{resource, resourceClass, uint32_t(id)};
      const Type *type = resource.symbol->type->element;
      for (; type->kind == TypeKind::Array; type = type->element)
        ++described.arrayDepth;
      if (resource.kind <= ResourceKind::TypedBuffer && !type->members.empty())
        described.texelComponents = type->members[0]->kind == TypeKind::Vector ? type->members[0]->count : 1;
      reflection.resources.push_back(described);
    }
}

std::optional<ReflectedBuffer> bufferOf(const ReflectedResource &resource, FieldReader &fields) {
  ReflectedBuffer buffer;
  if (resource.kind == ResourceKind::StructuredBuffer) {
    buffer.size = resource.stride;
    buffer.variables = fields.record(declaredType(resource));
  } else if (resource.kind == ResourceKind::CBuffer || resource.kind == ResourceKind::TBuffer) {
    buffer.size = resource.size;
    buffer.variables = fields.blockVariables(declaredType(resource));
    if (resource.resourceClass != ResourceClass::CBuffer) // An SRV's record has no size.
      for (const ReflectedField &variable : buffer.variables)
        buffer.size = std::max(buffer.size, variable.offset + variable.size());
  } else {
    return std::nullopt;
  }
  // A buffer that nothing used would not be here.
  if (buffer.variables.size() == 1)
    buffer.variables[0].isUsed = true;
  return buffer;
}

llvm::Error readBuffers(Reflection &reflection) {
  FieldReader fields(reflection.program, reflection.producer);
  for (ResourceClass resourceClass : {ResourceClass::CBuffer, ResourceClass::Uav, ResourceClass::Srv})
    for (auto [index, resource] : llvm::enumerate(reflection.resources))
      if (resource.resourceClass == resourceClass)
        if (std::optional<ReflectedBuffer> buffer = bufferOf(resource, fields)) {
          buffer->resource = index;
          reflection.buffers.push_back(std::move(*buffer));
        }
  return fields.hasGivenUp() ? llvm::createStringError("the buffers have too many members to describe")
                             : llvm::Error::success();
}

llvm::Error readRuntimeData(Reflection &reflection, llvm::StringRef part) {
  part = reflection.program.module->save(part); // The strings must outlive the container's bytes.
  llvm::Expected<std::vector<LibraryFunction>> functions = readLibraryFunctions(part);
  if (!functions)
    return functions.takeError();
  for (LibraryFunction &function : *functions) {
    if (llvm::any_of(function.resources, [&](uint32_t row) { return row >= reflection.resources.size(); }))
      return llvm::createStringError("the RDAT part describes other resources than the program has");
    reflection.functions.push_back(
        {function.symbol, function.kind, function.features, std::move(function.resources)});
  }
  llvm::sort(reflection.functions,
             [](const ReflectedFunction &a, const ReflectedFunction &b) { return a.symbol < b.symbol; });
  return readSubobjects(part).moveInto(reflection.program.info.subobjects);
}

} // namespace

llvm::Expected<Reflection> readReflection(llvm::StringRef bytes) {
  std::string inPdb;
  if (llvm::Error error = unwrapPdb(bytes, inPdb))
    return error;
  llvm::Expected<Container> container = partsOf(bytes);
  if (!container)
    return container.takeError();
  Reflection reflection;
  if (llvm::Error error = readAnnotatedProgram(*container).moveInto(reflection.program))
    return error;
  readProducerAndCounters(reflection);
  readResources(reflection);
  if (llvm::Error error = readBuffers(reflection))
    return error;

  ShaderInfo &info = reflection.program.info;
  if (std::optional<llvm::StringRef> part = container->find("RDAT"); part && info.isLibrary())
    if (llvm::Error error = readRuntimeData(reflection, *part))
      return error;
  if (std::optional<llvm::StringRef> part = container->find("RTS0"); part && !info.isLibrary())
    info.entryPoints[0].rootSignature = llvm::arrayRefFromStringRef(*part);
  return reflection;
}

} // namespace hlslc::dxil
