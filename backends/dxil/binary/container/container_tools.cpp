#include "backends/dxil/binary/container/container_tools.h"

#include "backends/dxil/binary/bitcode/bitcode.h"
#include "backends/dxil/binary/container/bytes.h"
#include "backends/dxil/binary/container/container.h"
#include "backends/dxil/binary/container/parts.h"
#include "backends/dxil/binary/container/stored_ir.h"
#include "backends/dxil/binary/facts/metadata.h"
#include "backends/dxil/binary/listing/listing.h"
#include "backends/dxil/binary/pdb/debug_summary.h"
#include "backends/dxil/binary/pdb/pdb_file.h"
#include "backends/dxil/binary/program.h"
#include "ir/rootsig/root_signature_bindings.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace hlslc::dxil {

namespace {

llvm::Expected<llvm::StringRef> partOf(llvm::StringRef bytes, llvm::StringRef name, const char *ifMissing) {
  llvm::Expected<Container> container = parseContainer(bytes);
  if (!container)
    return container.takeError();
  if (std::optional<llvm::StringRef> part = container->find(name))
    return *part;
  return llvm::createStringError(ifMissing);
}

llvm::Expected<std::string> withPart(llvm::StringRef bytes, llvm::StringRef name, llvm::StringRef contents) {
  llvm::Expected<Container> container = parseContainer(bytes);
  if (!container)
    return container.takeError();
  container->set(name, contents);
  return writeContainer(*container);
}

/// What is not understood would be lost from the parts that are derived again.
llvm::Expected<Program> readRewritable(llvm::StringRef bytes, ProgramSource source) {
  llvm::Expected<Program> program = readProgram(bytes, source);
  if (program && program->info.shaderModel != LinkingModel && program->info.shaderModel > Version{6, 9})
    return llvm::createStringError("shader models after 6.9 are not supported");
  return program;
}

std::vector<ir::ResourceUse> resourceUses(const ShaderInfo &info) {
  static_assert(int(ir::DescriptorKind::UAV) == int(ResourceClass::Uav) &&
                int(ir::DescriptorKind::CBV) == int(ResourceClass::CBuffer));
  std::vector<ir::ResourceUse> uses;
  for (auto [resourceClass, resources] : llvm::enumerate(info.resources))
    for (const Resource &resource : resources) {
      bool isAddress = resource.kind == ResourceKind::RawBuffer ||
                       resource.kind == ResourceKind::StructuredBuffer ||
                       resource.kind == ResourceKind::AccelerationStructure ||
                       ResourceClass(resourceClass) >= ResourceClass::CBuffer;
      uses.push_back({.name = resource.name.str(),
                      .kind = ir::DescriptorKind(resourceClass),
                      .space = resource.space,
                      .firstRegister = resource.lowerBound,
                      .count = resource.rangeSize == Resource::Unbounded ? 1 : resource.rangeSize,
                      .needsTable = !isAddress || resource.hasCounter});
    }
  return uses;
}

llvm::Error checkBindings(llvm::StringRef container, llvm::StringRef rootSignature) {
  ir::RootSignature signature;
  if (llvm::Error error = decodeRootSignature(llvm::arrayRefFromStringRef(rootSignature)).moveInto(signature))
    return error;
  llvm::Expected<Program> program = readProgram(container);
  if (!program)
    return program.takeError();
  if (program->info.isLibrary())
    return llvm::createStringError("a library has no root signature of its own: it has subobjects");
  ir::Diagnostics diagnostics;
  static_assert(int(ir::Stage::Amplification) == int(ShaderKind::Amplification));
  ir::checkRootBindings(signature, ir::Stage(program->info.kind), resourceUses(program->info), diagnostics);
  for (const ir::Diagnostic &diagnostic : diagnostics.all())
    if (diagnostic.severity == ir::Severity::Error)
      return llvm::createStringError(diagnostic.message);
  return llvm::Error::success();
}

llvm::Error appendParameters(std::vector<uint8_t> &bytes, const ir::RootSignature &addition) {
  ir::RootSignature signature;
  if (llvm::Error error = decodeRootSignature(bytes).moveInto(signature))
    return error;
  for (ir::RootParameter parameter : addition.parameters) {
    if (signature.version == ir::RootSignatureVersion::V1_0) {
      // Version 1.0 has no flags. It treats everything as volatile, which promises less than any of them.
      if (auto *descriptor = std::get_if<ir::RootDescriptor>(&parameter.contents))
        descriptor->flags = 0;
      if (auto *table = std::get_if<ir::DescriptorTable>(&parameter.contents))
        for (ir::DescriptorRange &range : table->ranges)
          range.flags = 0;
    }
    signature.parameters.push_back(std::move(parameter));
  }
  if (std::vector<ir::RootSignatureFault> faults =
          ir::validate(signature, ir::RootSignatureHolder::Container);
      !faults.empty())
    return llvm::createStringError("the parameter cannot be added: " + faults[0].message);
  bytes = encodeRootSignature(signature);
  return llvm::Error::success();
}

llvm::Expected<std::string> addToLibrary(llvm::StringRef container, const ir::RootSignature &addition) {
  llvm::Expected<Program> program = readRewritable(container, ProgramSource::Executable);
  if (!program)
    return program.takeError();
  bool found = false;
  for (Subobject &subobject : program->info.subobjects)
    if (subobject.kind == SubobjectKind::GlobalRootSignature) {
      found = true;
      if (llvm::Error error = appendParameters(subobject.rootSignature, addition))
        return llvm::createStringError("in '" + subobject.name + "', " + llvm::toString(std::move(error)));
    }
  if (!found)
    return llvm::createStringError("the container has no global root signature to add to");
  return withPart(container, "RDAT", runtimeDataPart(*program->module, program->info));
}

void printParts(llvm::StringRef bytes, const Container &container, bool isInPdb, llvm::raw_ostream &out) {
  out << "; Container: " << bytes.size() << " bytes, "
      << (isInPdb           ? "in a PDB"
          : isSigned(bytes) ? "signed"
                            : "not signed, or changed since")
      << '\n';
  for (const Part &part : container.parts) {
    out << ";   " << part.name << ' ' << part.bytes.size() << " bytes";
    if (part.name == "HASH")
      out << ": " << llvm::toHex(part.bytes.substr(4, 16), true);
    if (part.name == "ILDN")
      llvm::printEscapedString(readDebugName(part.bytes), out << ": ");
    out << '\n';
  }
  out << ";\n";
}

llvm::Error printSources(llvm::StringRef part, llvm::raw_ostream &out) {
  llvm::Expected<Sources> sources = readSourceInfo(part);
  if (!sources)
    return sources.takeError();
  llvm::printEscapedString(llvm::join(sources->words(), " "), out << "; Compiled with: ");
  for (const SourceText &file : sources->files) {
    llvm::printEscapedString(file.name, out << "\n;   ");
    out << ' ' << file.text.size() << " bytes";
  }
  out << "\n;\n";
  return llvm::Error::success();
}

} // namespace

llvm::Expected<std::string> disassemble(llvm::StringRef bytes) {
  llvm::Expected<Program> program = readProgram(bytes, ProgramSource::PreferDebug);
  if (!program)
    return program.takeError();
  std::string text;
  llvm::raw_string_ostream out(text);
  printInterface(*program->module, program->info, out);
  printModule(*program->module, out);
  return text;
}

llvm::Expected<std::string> dumpContainer(llvm::StringRef bytes) {
  std::string inPdb;
  if (llvm::Error error = unwrapPdb(bytes, inPdb))
    return error;
  if (!isContainer(bytes))
    return disassemble(bytes);
  llvm::Expected<Container> container = parseContainer(bytes);
  if (!container)
    return container.takeError();
  std::string text;
  llvm::raw_string_ostream out(text);
  printParts(bytes, *container, !inPdb.empty(), out);
  if (std::optional<llvm::StringRef> part = container->find("SRCI")) {
    if (llvm::Error error = printSources(*part, out))
      return error;
    if (!container->find("ILDB") && !container->find("DXIL"))
      return text;
  }
  if (container->parts.size() == 1 && container->parts[0].name == "RTS0") {
    if (llvm::Error error =
            decodeRootSignature(llvm::arrayRefFromStringRef(container->parts[0].bytes)).takeError())
      return error;
    printRootSignaturePart(container->parts[0].bytes, out);
    return text;
  }
  llvm::Expected<std::string> listing = disassemble(bytes);
  if (!listing)
    return listing;
  return text + *listing;
}

std::string rootSignatureContainer(const ir::RootSignature &signature) {
  return writeContainer({{{"RTS0", llvm::toStringRef(encodeRootSignature(signature))}}});
}

llvm::Expected<std::string> extractRootSignature(llvm::StringRef container) {
  llvm::Expected<llvm::StringRef> part = partOf(container, "RTS0", "the container has no root signature");
  if (!part)
    return part.takeError();
  return writeContainer({{{"RTS0", *part}}});
}

llvm::Error verifyRootSignature(llvm::StringRef container, llvm::StringRef source) {
  return setRootSignature(container, source).takeError();
}

llvm::Expected<std::string> setRootSignature(llvm::StringRef container, llvm::StringRef source) {
  llvm::Expected<llvm::StringRef> part = partOf(source, "RTS0", "the container has no RTS0 part");
  if (!part)
    return llvm::createStringError("cannot read the root signature: " + llvm::toString(part.takeError()));
  if (llvm::Error error = checkBindings(container, *part))
    return error;
  return withPart(container, "RTS0", *part);
}

llvm::Expected<std::string> addRootParameter(llvm::StringRef container, const ir::RootSignature &addition) {
  llvm::Expected<Container> parsed = parseContainer(container);
  if (!parsed)
    return parsed.takeError();
  if (parsed->find("RDAT"))
    return addToLibrary(container, addition);
  std::optional<llvm::StringRef> part = parsed->find("RTS0");
  if (!part)
    return llvm::createStringError("the container has no root signature to add to");
  std::vector<uint8_t> bytes = llvm::arrayRefFromStringRef(*part);
  if (llvm::Error error = appendParameters(bytes, addition))
    return error;
  return withPart(container, "RTS0", llvm::toStringRef(bytes));
}

llvm::Expected<std::string> extractReflection(llvm::StringRef container) {
  llvm::Expected<Container> parsed = parseContainer(container);
  if (!parsed)
    return parsed.takeError();
  if (!parsed->find("STAT"))
    return llvm::createStringError("the container has no reflection");
  ByteWriter out;
  for (llvm::StringRef name : {"STAT", "RDAT"})
    if (std::optional<llvm::StringRef> part = parsed->find(name)) {
      if (name == "STAT")
        part = withoutStoredIr(*part);
      out.text(name);
      out.word(part->size());
      out.text(*part);
    }
  return std::move(out.bytes);
}

llvm::Expected<std::string> extractShaderHash(llvm::StringRef container) {
  llvm::Expected<llvm::StringRef> part = partOf(container, "HASH", "the container has no shader hash");
  if (!part)
    return part.takeError();
  return part->str();
}

llvm::Expected<std::string> stripContainer(llvm::StringRef container, const StripOptions &options) {
  llvm::Expected<Container> parsed = parseContainer(container);
  if (!parsed)
    return parsed.takeError();
  for (auto [isStripped, name] :
       {std::pair(options.debug, "ILDB"), std::pair(options.reflection, "STAT"),
        std::pair(options.rootSignature, "RTS0"), std::pair(options.privateData, "PRIV")})
    if (isStripped)
      parsed->remove(name);
  return writeContainer(*parsed);
}

llvm::Expected<std::string> restoreModule(llvm::StringRef bytes) {
  llvm::Expected<Program> program = readRewritable(bytes, ProgramSource::PreferDebug);
  if (!program)
    return program.takeError();
  writeMetadata(*program->module, program->info, MetadataView::Whole);
  return writeBitcode(*program->module);
}

llvm::Expected<std::string> assembleModule(llvm::StringRef bytes) {
  std::string assembled;
  if (!bytes.starts_with(BitcodeMagic) && !isContainer(bytes) && !isPdb(bytes)) {
    if (llvm::Error error = assembleListing(bytes).moveInto(assembled))
      return error;
    bytes = assembled;
  }
  llvm::Expected<Program> program = readRewritable(bytes, ProgramSource::PreferDebug);
  if (!program)
    return program.takeError();
  deriveFromCode(*program->module, program->info);
  return buildContainer(*program->module, program->info);
}

} // namespace hlslc::dxil
