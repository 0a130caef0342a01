#include "backends/dxil/edit_container.h"

#include "backends/dxil/binary/container/container.h"
#include "backends/dxil/binary/container/container_tools.h"
#include "backends/dxil/binary/container/stored_ir.h"
#include "backends/dxil/binary/pdb/debug_summary.h"
#include "backends/dxil/container_json.h"

namespace hlslc::dxil {
namespace {

using ContainerPart::Debug, ContainerPart::Hash, ContainerPart::Private, ContainerPart::Reflection,
    ContainerPart::RootSignature;

llvm::Error unknownRequest() {
  return llvm::createStringError("a DXIL container cannot be changed in this way");
}

llvm::Expected<std::string> extractSources(llvm::StringRef bytes) {
  llvm::Expected<DebugSummary> summary = readDebugSummary(bytes);
  if (!summary)
    return summary.takeError();
  if (summary->sources.files.empty())
    return llvm::createStringError("it holds no sources; use its PDB, or compile it with -Zi -Qembed_debug");
  std::string strings;
  for (const std::string &word : summary->sources.words())
    strings += word + '\0';
  strings += '\0';
  for (const SourceText &file : summary->sources.files)
    for (llvm::StringRef text : {llvm::StringRef(file.name), llvm::StringRef(file.text)})
      strings.append(text.split('\0').first).push_back('\0');
  return strings;
}

llvm::Expected<std::string> extract(const ContainerRequest &request) {
  if (request.parts.contains(ContainerPart::Sources))
    return extractSources(request.container);
  if (request.parts.contains(Debug))
    return extractPdb(request.container);
  if (request.parts.contains(RootSignature))
    return extractRootSignature(request.container);
  if (request.parts.contains(Reflection))
    return extractReflection(request.container);
  if (request.parts.contains(Hash))
    return extractShaderHash(request.container);
  if (!request.parts.contains(Private))
    return unknownRequest();
  llvm::Expected<Container> parsed = parseContainer(request.container);
  if (!parsed)
    return parsed.takeError();
  if (std::optional<llvm::StringRef> data = parsed->find("PRIV"))
    return data->str();
  return llvm::createStringError("the container has no private data");
}

llvm::Expected<std::string> set(const ContainerRequest &request) {
  if (request.parts.contains(RootSignature))
    return setRootSignature(request.container, request.argument);
  if (!request.parts.contains(Private))
    return unknownRequest();
  llvm::Expected<Container> parsed = parseContainer(request.container);
  if (!parsed)
    return parsed.takeError();
  parsed->remove("PRIV");
  parsed->set("PRIV", request.argument);
  return writeContainer(*parsed);
}

} // namespace

llvm::Expected<std::string> editContainer(const ContainerRequest &request) {
  switch (request.step) {
  case ContainerStep::Describe: return dumpContainer(request.container);
  case ContainerStep::Reflect: return containerJson(request.container);
  case ContainerStep::ReadIr: return readStoredIr(request.container);
  case ContainerStep::Restore: return restoreModule(request.container);
  case ContainerStep::Assemble: return assembleModule(request.container);
  case ContainerStep::Extract: return extract(request);
  case ContainerStep::Strip:
    return stripContainer(request.container, {.debug = request.parts.contains(Debug),
                                              .reflection = request.parts.contains(Reflection),
                                              .rootSignature = request.parts.contains(RootSignature),
                                              .privateData = request.parts.contains(Private)});
  case ContainerStep::Set: return set(request);
  case ContainerStep::WrapRootSignature: return rootSignatureContainer(*request.rootSignature);
  case ContainerStep::AddRootParameters: return addRootParameter(request.container, *request.rootSignature);
  case ContainerStep::VerifyRootSignature:
    if (llvm::Error error = verifyRootSignature(request.container, request.argument))
      return error;
    return "";
  }
  return unknownRequest();
}

} // namespace hlslc::dxil
