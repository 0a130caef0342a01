#include "backends/dxil/binary/container/validate_container.h"

#include "backends/dxil/binary/container/bytes.h"
#include "backends/dxil/binary/container/container.h"
#include "backends/dxil/binary/container/container_tools.h"
#include "backends/dxil/binary/container/parts.h"
#include "backends/dxil/binary/facts/handles.h"
#include "backends/dxil/binary/facts/metadata.h"
#include "backends/dxil/binary/facts/shader_flags.h"
#include "backends/dxil/binary/program.h"
#include "ir/core/root_signature.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSet.h>

#include <fmt/core.h>

namespace hlslc::dxil {

namespace {

using Fault = std::optional<ValidationFault>;

ValidationFault faultOf(ValidationFault::Kind kind, llvm::Error error) {
  return {kind, llvm::toString(std::move(error))};
}

ValidationFault partFault(llvm::StringRef name, llvm::StringRef problem) {
  return {ValidationFault::Parts, ("the " + name + " part " + problem).str()};
}

Fault checkRanges(const ShaderInfo &info) {
  for (std::vector<Resource> resources : info.resources) {
    llvm::erase_if(resources, [](const Resource &one) { return one.lowerBound == Resource::Unassigned; });
    llvm::sort(resources, [](const Resource &a, const Resource &b) {
      return std::tie(a.space, a.lowerBound) < std::tie(b.space, b.lowerBound);
    });
    for (auto [before, after] : llvm::zip(resources, llvm::drop_begin(resources, !resources.empty())))
      if (before.space == after.space && upperBound(before) >= after.lowerBound)
        return ValidationFault{
            ValidationFault::Module,
            fmt::format("two resources have register {} of space {}", after.lowerBound, after.space)};
  }
  return std::nullopt;
}

Fault checkProgram(const Program &program) {
  const ShaderInfo &info = program.info;
  auto fault = [](std::string message) {
    return ValidationFault{ValidationFault::Module, std::move(message)};
  };
  if (info.shaderModel == LinkingModel)
    return fault("a lib_6_x is only for linking");
  if (info.shaderModel > Version{6, 9})
    return fault("shader models after 6.9 are not supported");
  if (Version least{1, info.shaderModel.minor};
      info.validatorVersion < least || info.validatorVersion > DefaultValidatorVersion)
    return fault(fmt::format("the module is written for validator {}.{}, and must be for 1.{} to 1.{}",
                             info.validatorVersion.major, info.validatorVersion.minor, least.minor,
                             DefaultValidatorVersion.minor));
  // An attribute asks for early depth, and not the code.
  uint64_t needed =
      moduleFlags(*program.module, info) | (info.shaderFlags & ShaderFlags::ForceEarlyDepthStencil);
  if (needed != info.shaderFlags)
    return fault(
        fmt::format("the module's flags are {:#x}, but its code needs {:#x}", info.shaderFlags, needed));
  // The functions of a library may be meant for different root signatures.
  return info.isLibrary() ? std::nullopt : checkRanges(info);
}

Fault checkPartList(const Container &container, const ShaderInfo &info) {
  llvm::SmallVector<llvm::StringRef, 16> allowed{"DXIL", "ILDB", "ILDN", "STAT",
                                                 "HASH", "PRIV", "RDEF", "SFI0"};
  if (info.isLibrary())
    allowed.append({"RDAT", "VERS"});
  else
    allowed.append({"ISG1", "OSG1", "PSV0", "RTS0"});
  if (llvm::is_contained({ShaderKind::Hull, ShaderKind::Domain, ShaderKind::Mesh}, info.kind))
    allowed.push_back("PSG1");
  constexpr size_t HashBytes = 20;
  llvm::StringSet<> seen;
  for (const Part &part : container.parts) {
    if (!llvm::is_contained(allowed, part.name))
      return partFault(part.name, "does not belong in a container of this kind");
    if (!seen.insert(part.name).second)
      return partFault(part.name, "is there twice");
    if (part.name == "HASH" && part.bytes.size() != HashBytes)
      return partFault(part.name, "has a wrong size");
    if ((part.name == "DXIL" || part.name == "ILDB") &&
        ByteReader(part.bytes).word() != encodeTarget(info.kind, info.shaderModel))
      return ValidationFault{ValidationFault::ProgramVersion,
                             partFault(part.name, "names another profile than the module does").message};
  }
  return std::nullopt;
}

Fault checkDerivedParts(const Container &container, Program &program) {
  const Module &module = *program.module;
  ShaderInfo &info = program.info;
  Fault fault;
  auto compare = [&](llvm::StringRef name, llvm::StringRef expected, bool isRequired) {
    std::optional<llvm::StringRef> part = container.find(name);
    if (!fault && (part ? *part != expected : isRequired))
      fault = partFault(name, part ? "does not agree with the module" : "is missing");
  };
  ByteWriter features;
  features.words({uint32_t(featureBits(info.shaderFlags)), uint32_t(featureBits(info.shaderFlags) >> 32)});
  compare("SFI0", features.bytes, !info.isLibrary());
  if (info.isLibrary()) {
    // Only RDAT has the subobjects.
    if (std::optional<llvm::StringRef> part = container.find("RDAT"))
      if (llvm::Error error = readSubobjects(*part).moveInto(info.subobjects))
        return faultOf(ValidationFault::Parts, std::move(error));
    compare("RDAT", runtimeDataPart(module, info), true);
    return fault;
  }
  for (auto [name, which] :
       {std::pair("ISG1", SignatureAccess::Inputs), std::pair("OSG1", SignatureAccess::Outputs),
        std::pair("PSG1", SignatureAccess::PatchConstants)})
    compare(name, signaturePart(module, info, which), !signatureOf(info.entryPoints[0], which).empty());
  if (info.viewIdState.empty())
    info.viewIdState = encodeDependencies(info, computeDependencies(module, info));
  compare("PSV0", pipelineStatePart(module, info), true);
  return fault;
}

/// The whole file is signed, so it may hold nothing but its header and its parts.
Fault checkFraming(llvm::StringRef bytes, const Container &container) {
  constexpr size_t VersionOffset = 20;
  if (llvm::StringRef(writeContainer(container)).drop_front(VersionOffset) == bytes.drop_front(VersionOffset))
    return std::nullopt;
  return ValidationFault{ValidationFault::NotContainer,
                         "the container is not of version 1.0, or has bytes that belong to no part"};
}

} // namespace

Fault validateModule(llvm::StringRef bitcode) {
  llvm::Expected<Program> program = readProgram(bitcode);
  return program ? checkProgram(*program) : faultOf(ValidationFault::Module, program.takeError());
}

Fault validateRootSignature(llvm::StringRef bytes) {
  llvm::Expected<Container> container = parseContainer(bytes);
  if (!container)
    return faultOf(ValidationFault::NotContainer, container.takeError());
  if (Fault fault = checkFraming(bytes, *container))
    return fault;
  std::optional<llvm::StringRef> part = container->find("RTS0");
  if (!part)
    return ValidationFault{ValidationFault::MissingPart, "the container has no root signature"};
  if (llvm::Error error = container->find("DXIL")
                              ? verifyRootSignature(bytes, bytes)
                              : decodeRootSignature(llvm::arrayRefFromStringRef(*part)).takeError())
    return faultOf(ValidationFault::RootSignature, std::move(error));
  return std::nullopt;
}

Fault validateContainer(llvm::StringRef bytes) {
  llvm::Expected<Container> container = parseContainer(bytes);
  if (!container)
    return faultOf(ValidationFault::NotContainer, container.takeError());
  std::optional<llvm::StringRef> code = container->find("DXIL");
  if (!code)
    return ValidationFault{ValidationFault::NoProgram, "the container has no DXIL part"};
  llvm::Expected<llvm::StringRef> bitcode = bitcodeOfPart({"DXIL", *code});
  if (!bitcode)
    return faultOf(ValidationFault::NotContainer, bitcode.takeError());
  // The bare module, so that nothing is taken from the parts that are to be checked.
  llvm::Expected<Program> program = readProgram(*bitcode);
  if (!program)
    return faultOf(ValidationFault::Module, program.takeError());

  Fault fault;
  if ((fault = checkFraming(bytes, *container)) || (fault = checkProgram(*program)) ||
      (fault = checkPartList(*container, program->info)) || (fault = checkDerivedParts(*container, *program)))
    return fault;
  return container->find("RTS0") ? validateRootSignature(bytes) : std::nullopt;
}

} // namespace hlslc::dxil
