// IDxcLinker, which is -link with the registered libraries as its files.
#include "backends/dxil/binary/container/container.h"
#include "driver/compile.h"
#include "driver/dxcompiler/blobs.h"
#include "driver/dxcompiler/classes.h"
#include "driver/dxcompiler/result.h"
#include "frontend/lex/files.h"

#include <llvm/ADT/ArrayRef.h>

#include <map>

namespace hlslc::dxc {
namespace {

class Linker final : public Object<IDxcLinker> {
public:
  Status RegisterLibrary(WideText name, IDxcBlob *library) override {
    if (!name || !library)
      return Status::InvalidArgument;
    return runApart([&] {
      std::optional<dxil::Container> container =
          llvm::expectedToStdOptional(dxil::parseContainer(bytesOf(*library)));
      if (!container || !container->find("DXIL"))
        return container ? Status::MissingProgram : Status::ContainerInvalid;
      return libraries.try_emplace(toUtf8(name), share(library)).second ? Status::Ok
                                                                        : Status::InvalidArgument;
    });
  }

  Status Link(WideText entryPoint, WideText profile, const WideText *names, uint32_t nameCount,
              const WideText *arguments, uint32_t argumentCount, IDxcOperationResult **result) override {
    if (!profile || !names || nameCount == 0 || !result || (argumentCount && !arguments))
      return refuse(result, Status::InvalidArgument);
    return handOverLarge(
        [&] { return link(entryPoint, profile, {names, nameCount}, {arguments, argumentCount}); }, result);
  }

private:
  /// Null if memory ran out.
  IDxcResult *link(WideText entryPoint, WideText profile, llvm::ArrayRef<WideText> names,
                   llvm::ArrayRef<WideText> arguments) {
    lex::MemoryFiles files;
    driver::Request request{
        .files = &files, .alwaysWantObject = true, .wantAllParts = true, .isDxcLibrary = true};
    for (WideText word : arguments)
      if (word)
        request.arguments.push_back(toUtf8(word));
    request.arguments.insert(request.arguments.end(), {"-link", "-T", toUtf8(profile)});
    if (entryPoint && *entryPoint)
      request.arguments.insert(request.arguments.end(), {"-E", toUtf8(entryPoint)});
    for (WideText name : names) {
      const std::string &path = request.libraries.emplace_back(name ? toUtf8(name) : "");
      auto found = libraries.find(path);
      if (found == libraries.end())
        return failureWith(Status::Failed, "no library has been registered as '" + path + "'");
      files.add(path, bytesOf(*found->second));
    }
    driver::Result linked = driver::compile(request);
    return linked.isOutOfMemory ? nullptr : resultOf(linked);
  }

  std::map<std::string, Ref<IDxcBlob>> libraries;
};

} // namespace

IUnknown *createLinker() { return new Linker; }

} // namespace hlslc::dxc
