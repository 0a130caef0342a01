// The classes that list, edit, check and rebuild containers.
#include "backends/dxil/binary/bitcode/bitcode.h"
#include "backends/dxil/binary/container/container.h"
#include "backends/dxil/binary/container/container_tools.h"
#include "backends/dxil/binary/container/validate_container.h"
#include "backends/dxil/binary/pdb/pdb_file.h"
#include "backends/dxil/binary/program.h"
#include "driver/dxcompiler/blobs.h"
#include "driver/dxcompiler/classes.h"
#include "driver/dxcompiler/result.h"
#include "driver/dxcompiler/versioned.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/Endian.h>

#include <deque>

namespace hlslc::dxc {

namespace {

constexpr size_t DigestOffset = 4, DigestBytes = 16;

llvm::StringRef partName(const uint32_t &fourCC) { return bytesAt(&fourCC, sizeof fourCC); }

std::optional<dxil::Container> partsOf(IDxcBlob &blob) {
  return llvm::expectedToStdOptional(dxil::parseContainer(bytesOf(blob)));
}

IDxcResult *failureOf(const dxil::ValidationFault &fault) {
  auto status = [&] {
    switch (fault.kind) {
    case dxil::ValidationFault::NotContainer: return Status::ContainerInvalid;
    case dxil::ValidationFault::NoProgram: return Status::MissingProgram;
    case dxil::ValidationFault::Module: return Status::ModuleInvalid;
    case dxil::ValidationFault::ProgramVersion: return Status::WrongProgramVersion;
    case dxil::ValidationFault::Parts: return Status::ContainerMalformed;
    case dxil::ValidationFault::MissingPart: return Status::MissingPart;
    case dxil::ValidationFault::RootSignature: return Status::WrongRootSignature;
    }
    return Status::Failed;
  };
  return failureWith(status(), fault.message);
}

/// `create` must not call the client's objects, as it runs on another thread.
Status giveResult(llvm::function_ref<IDxcResult *()> create, IDxcOperationResult **result) {
  *result = nullptr;
  return runApart([&] { return handOver(create(), result); });
}

class ContainerReflection final : public Object<IDxcContainerReflection> {
public:
  Status Load(IDxcBlob *source) override {
    if (source && dxil::isPdb(bytesOf(*source))) {
      IDxcBlob *inPdb = nullptr;
      Status status =
          query<IDxcUtils>(*Ref<IUnknown>(createUtils()))->GetPDBContents(source, nullptr, &inPdb);
      return status == Status::Ok ? Load(Ref<IDxcBlob>(inPdb).get()) : Status::InvalidArgument;
    }
    std::optional<dxil::Container> parsed = source ? partsOf(*source) : dxil::Container();
    if (!parsed)
      return Status::InvalidArgument;
    blob = source ? share(source) : nullptr;
    container = std::move(*parsed);
    return Status::Ok;
  }
  Status GetPartCount(uint32_t *count) override {
    Status status = check(count);
    if (status == Status::Ok)
      *count = container.parts.size();
    return status;
  }
  Status GetPartKind(uint32_t index, uint32_t *fourCC) override {
    Status status = check(fourCC, index);
    if (status == Status::Ok)
      *fourCC = llvm::support::endian::read32le(container.parts[index].name.data());
    return status;
  }
  Status GetPartContent(uint32_t index, IDxcBlob **contents) override {
    Status status = check(contents, index);
    return status == Status::Ok ? handOver(partOfBlob(*blob, container.parts[index].bytes), contents)
                                : refuse(contents, status);
  }
  Status FindFirstPartKind(uint32_t fourCC, uint32_t *index) override {
    if (index)
      *index = 0;
    if (Status status = check(index); status != Status::Ok)
      return status;
    for (auto [position, part] : llvm::enumerate(container.parts))
      if (part.name == partName(fourCC)) {
        *index = position;
        return Status::Ok;
      }
    return Status::NotFound;
  }
  Status GetPartReflection(uint32_t index, const Guid &wanted, void **reflection) override {
    if (Status status = check(reflection, index); status != Status::Ok)
      return refuse(reflection, status);
    const dxil::Part &part = container.parts[index];
    if (part.name != "DXIL" && part.name != "ILDB" && part.name != "STAT")
      return refuse(reflection, Status::NotImplemented);
    return reflect(bytesOf(*blob), wanted, reflection);
  }

private:
  Status check(const void *result, std::optional<uint32_t> index = std::nullopt) const {
    if (!result)
      return Status::NullPointer;
    if (!blob)
      return Status::InvalidState;
    return index && *index >= container.parts.size() ? Status::OutOfBounds : Status::Ok;
  }

  Ref<IDxcBlob> blob;
  dxil::Container container;
};

class ContainerBuilder final : public Object<IDxcContainerBuilder> {
public:
  Status Load(IDxcBlob *source) override {
    std::optional<dxil::Container> parsed = source && !isLoaded ? partsOf(*source) : std::nullopt;
    if (!parsed)
      return Status::InvalidArgument;
    isLoaded = true;
    wasSigned = dxil::isSigned(bytesOf(*source));
    for (const dxil::Part &part : parsed->parts)
      if (Status status = add(part, *source); status != Status::Ok)
        return status;
    return Status::Ok;
  }
  Status AddPart(uint32_t fourCC, IDxcBlob *contents) override {
    llvm::StringRef name = editablePart(fourCC);
    if (name.empty() || !contents || dxil::isContainer(bytesOf(*contents)))
      return Status::InvalidArgument;
    Status status = add({name, bytesOf(*contents)}, *contents);
    hasNewRootSignature |= status == Status::Ok && name == "RTS0";
    return status;
  }
  Status RemovePart(uint32_t fourCC) override {
    llvm::StringRef name = editablePart(fourCC);
    if (name.empty())
      return Status::InvalidArgument;
    if (!container.find(name))
      return Status::MissingPart;
    container.remove(name);
    hasNewRootSignature &= name != "RTS0";
    return Status::Ok;
  }
  Status SerializeContainer(IDxcOperationResult **result) override {
    return result ? giveResult([&] { return serialize(); }, result) : Status::InvalidArgument;
  }

private:
  /// The parts that the code does not decide. Empty for any other.
  static llvm::StringRef editablePart(uint32_t fourCC) {
    for (llvm::StringRef name : {"ILDB", "ILDN", "RTS0", "STAT", "PRIV"})
      if (name == partName(fourCC))
        return name;
    return "";
  }

  Status add(const dxil::Part &part, IDxcBlob &owner) {
    if (container.find(part.name))
      return Status::DuplicatePart;
    container.set(part.name, part.bytes);
    owners.push_back(share(&owner));
    return Status::Ok;
  }

  IDxcResult *serialize() const {
    std::string bytes = dxil::writeContainer(container);
    if (hasNewRootSignature)
      if (std::optional<dxil::ValidationFault> fault = dxil::validateRootSignature(bytes))
        return failureOf(*fault);
    // An edit must not vouch for code that no validator has seen.
    if (!wasSigned)
      bytes.replace(DigestOffset, DigestBytes, DigestBytes, '\0');
    return successWith(ownedBlob(std::move(bytes)));
  }

  dxil::Container container;
  std::deque<Ref<IDxcBlob>> owners;
  bool isLoaded = false, wasSigned = false, hasNewRootSignature = false;
};

class Validator final : public Versioned<IDxcValidator2> {
public:
  Status Validate(IDxcBlob *shader, uint32_t flags, IDxcOperationResult **result) override {
    bool areFlagsValid = flags <= (InPlaceEdit | RootSignatureOnly) || flags == ModuleOnly;
    if (!shader || !result || !areFlagsValid)
      return refuse(result, Status::InvalidArgument);
    llvm::StringRef bytes = bytesOf(*shader);
    if (flags == ModuleOnly && dxil::isContainer(bytes))
      return handOver(failureWith(Status::InvalidArgument, "a module was expected, and this is a container"),
                      result);

    std::optional<dxil::ValidationFault> fault;
    std::string signedBytes;
    Status status = runApart([&] {
      fault = flags == ModuleOnly         ? dxil::validateModule(bytes)
              : flags & RootSignatureOnly ? dxil::validateRootSignature(bytes)
                                          : dxil::validateContainer(bytes);
      if (!fault && flags != ModuleOnly)
        signedBytes = dxil::writeContainer(llvm::cantFail(dxil::parseContainer(bytes)));
      return Status::Ok;
    });
    if (status != Status::Ok)
      return refuse(result, status);
    if (fault || flags == ModuleOnly)
      return handOver(fault ? failureOf(*fault) : successWith(nullptr), result);
    if (!(flags & InPlaceEdit))
      return handOver(successWith(ownedBlob(std::move(signedBytes))), result);
    if (!bytes.starts_with(llvm::StringRef(signedBytes).take_front(DigestOffset + DigestBytes)))
      signedBytes.copy(const_cast<char *>(bytes.data()), DigestOffset + DigestBytes);
    return handOver(successWith(share(shader).release()), result);
  }

  /// DXC reads the debug module only to give its messages line numbers.
  Status ValidateWithDebug(IDxcBlob *shader, uint32_t flags, Buffer *debugModule,
                           IDxcOperationResult **result) override {
    if (debugModule && (!debugModule->data || debugModule->size == 0))
      return refuse(result, Status::InvalidArgument);
    return Validate(shader, flags, result);
  }
};

class Assembler final : public Object<IDxcAssembler> {
public:
  Status AssembleToContainer(IDxcBlob *module, IDxcOperationResult **result) override {
    if (!module || !result)
      return refuse(result, Status::NullPointer);
    std::string text;
    llvm::StringRef bytes = bytesOf(*module);
    if (!dxil::isContainer(bytes) && !bytes.starts_with(dxil::BitcodeMagic)) {
      if (!driver::runWithinMemory([&] { text = textOf(*module); }))
        return refuse(result, Status::OutOfMemory);
      bytes = text;
    }
    auto assemble = [&] {
      // DXC's validator program sends here whatever is not a whole container.
      if (dxil::isContainer(bytes)) {
        llvm::Expected<dxil::Container> parsed = dxil::parseContainer(bytes);
        return failureWith(Status::Failed, parsed ? "a module was expected, and this is a container"
                                                  : llvm::toString(parsed.takeError()));
      }
      llvm::Expected<std::string> container = dxil::assembleModule(bytes);
      return container ? successWith(ownedBlob(std::move(*container)))
                       : failureWith(Status::Failed, llvm::toString(container.takeError()));
    };
    return giveResult(assemble, result);
  }
};

/// It has no passes. What is left of its work is to put back in a module what its container keeps apart.
class Optimizer final : public Object<IDxcOptimizer> {
public:
  Status GetAvailablePassCount(uint32_t *count) override {
    if (!count)
      return Status::NullPointer;
    *count = 0;
    return Status::Ok;
  }
  Status GetAvailablePass(uint32_t, IUnknown **pass) override {
    return refuse(pass, Status::InvalidArgument);
  }

  Status RunOptimizer(IDxcBlob *input, WideText *options, uint32_t optionCount, IDxcBlob **module,
                      IDxcBlobEncoding **text) override {
    refuse(module, refuse(text, Status::Ok));
    if (!input || (optionCount && !options))
      return Status::NullPointer;
    bool wantsListing = false;
    for (WideText option : llvm::ArrayRef(options, optionCount)) {
      std::string word = toUtf8(option);
      wantsListing |= word == "-S";
      if (word != "-S" && word != "-opt-mod-passes" && word != "-opt-fn-passes")
        return Status::InvalidArgument;
    }
    llvm::StringRef bytes = bytesOf(*input);
    if (std::optional<dxil::Container> container = partsOf(*input); container && !container->find("DXIL"))
      return Status::MissingProgram;
    // The input may also be the contents of a part.
    bytes = llvm::expectedToStdOptional(dxil::bitcodeOfPart({"DXIL", bytes})).value_or(bytes);
    return runApart([&] {
      std::optional<std::string> restored = llvm::expectedToStdOptional(dxil::restoreModule(bytes));
      std::optional<std::string> listing =
          restored && wantsListing ? llvm::expectedToStdOptional(dxil::disassemble(*restored)) : "";
      if (!restored || !listing)
        return Status::ModuleInvalid;
      if (text)
        *text = utf8Blob(*listing);
      if (module)
        *module = ownedBlob(std::move(*restored));
      return Status::Ok;
    });
  }
};

} // namespace

IUnknown *createContainerReflection() { return new ContainerReflection; }
IUnknown *createContainerBuilder() { return new ContainerBuilder; }
IUnknown *createValidator() { return static_cast<IDxcValidator2 *>(new Validator); }
IUnknown *createAssembler() { return new Assembler; }
IUnknown *createOptimizer() { return new Optimizer; }

} // namespace hlslc::dxc
