// Each library is parsed into the one module, as if that were empty. Its lists are then taken out, and what
// it counts from 0 is moved behind what the earlier libraries have.
#include "ir/link/library.h"
#include "ir/link/merge_debug_info.h"
#include "ir/link/records.h"
#include "ir/text/text.h"
#include "ir/verify/verify.h"

#include <fmt/core.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringMap.h>

namespace hlslc::ir::linker {
namespace {

constexpr size_t MaxFiles = UINT16_MAX;

class Reader {
public:
  Reader(Module &module, Diagnostics &diagnostics) : module(module), diagnostics(diagnostics) {}

  std::vector<Library> run(llvm::ArrayRef<LinkInput> inputs) {
    ModuleOptions options = module.options;
    std::vector<Library> libraries;
    for (const LinkInput &input : inputs) {
      if (!parse(input))
        break;
      relocate(input.name);
      libraries.push_back({input.name, module.options, std::exchange(module.globals, {}),
                           std::exchange(module.functions, {}), std::exchange(module.entryPoints, {}),
                           std::exchange(module.subobjects, {})});
    }
    module.options = std::move(options);
    module.isOptimized = module.keepsFunctions = false;
    module.debug = std::move(debug);
    module.files = std::move(files);
    module.rootSignatures = std::move(rootSignatures);
    return libraries;
  }

private:
  const Type *structType(StructInfo info) {
    llvm::SmallVector<const Type *, 1> &namesakes = structs[info.name];
    for (const Type *known : namesakes)
      if (isAlike(*known->structure, info))
        return known;
    return namesakes.emplace_back(module.structType(std::move(info)));
  }

  bool parse(const LinkInput &input) {
    module.options = {};
    module.isOptimized = module.keepsFunctions = false;
    std::string fault;
    Diagnostics faults;
    if (std::optional<ParseError> error =
            parseModule(input.text, module, [&](StructInfo info) { return structType(std::move(info)); }))
      fault = error->message;
    else if (!verifyModule(module, faults))
      fault = faults.all().front().message;
    else if (module.options.stage != Stage::Library)
      fault = "it is that of a shader";
    else if (files.size() + module.files.size() + 2 >= MaxFiles)
      fault = fmt::format("the libraries name more than {} source files", MaxFiles);
    if (!fault.empty())
      diagnostics.error({}, fmt::format("cannot use the IR in '{}': {}", input.name, fault));
    return fault.empty();
  }

  uint16_t addFile(SourceFile file) {
    files.push_back(std::move(file));
    return uint16_t(files.size() - 1);
  }

  /// A header that several libraries read is one file. Debuggers tell other namesakes apart by their names.
  uint16_t findOrAddFile(SourceFile file, const std::string &library) {
    auto [known, isNew] = fileByName.try_emplace(file.name, uint16_t(files.size()));
    SourceFile *same = isNew ? nullptr : &files[known->second];
    if (same && same->text.empty())
      same->text = file.text;
    if (same && (file.text.empty() || same->text == file.text))
      return known->second;
    if (same)
      file.name += " (" + library + ")";
    return addFile(std::move(file));
  }

  void relocate(const std::string &name) {
    std::vector<uint16_t> fileIndices;
    for (SourceFile &file : std::exchange(module.files, {}))
      fileIndices.push_back(findOrAddFile(std::move(file), name));
    // A location that is all zeros names no library.
    if (files.empty())
      addFile({name});
    const uint16_t library = addFile({"'" + name + "'"});
    uint16_t origin = library;
    DebugMerger debugMerger(debug, std::exchange(module.debug, {}));
    auto move = [&](SourceLoc &loc) {
      bool hasFile = !fileIndices.empty() && (loc.isKnown() || loc.file != 0);
      loc.file = hasFile ? fileIndices[loc.file] : origin;
      debugMerger.moveScope(loc);
    };
    debugMerger.addTables(move);
    for (Global *global : module.globals) {
      move(global->loc);
      forEachLocation(*global, move);
    }
    forEachLocation(module.entryPoints, move);
    forEachLocation(module.subobjects, move);
    for (Function *function : module.functions) {
      bool isNamed = fileIndices.empty() && !function->isExternal && files.size() < MaxFiles / 2;
      origin = isNamed ? addFile({fmt::format("'{}' of '{}'", function->name, name)}) : library;
      forEachLocation(*function, move);
      relocate(function->body, move, debugMerger);
    }

    const auto firstSignature = uint32_t(rootSignatures.size());
    llvm::append_range(rootSignatures, std::exchange(module.rootSignatures, {}));
    for (EntryPoint &entry : module.entryPoints)
      if (entry.rootSignature)
        *entry.rootSignature += firstSignature;
    for (Subobject &subobject : module.subobjects)
      if (subobject.rootSignature)
        *subobject.rootSignature += firstSignature;
  }

  static void relocate(Region &body, llvm::function_ref<void(SourceLoc &)> move, DebugMerger &debugMerger) {
    auto moveAll = [&](llvm::ArrayRef<Value *> values) {
      for (Value *value : values)
        move(value->loc);
    };
    moveAll(body.params);
    forEachInstruction(body, [&](Value *instruction) {
      move(instruction->loc);
      debugMerger.moveRecords(*instruction);
      if (Construct *construct = instruction->asConstruct()) {
        moveAll(construct->results);
        for (Region *region : construct->regions)
          moveAll(region->params);
      }
    });
  }

  Module &module;
  Diagnostics &diagnostics;
  llvm::StringMap<llvm::SmallVector<const Type *, 1>> structs;
  std::vector<SourceFile> files;
  llvm::StringMap<uint16_t> fileByName;
  std::vector<RootSignature> rootSignatures;
  DebugInfo debug;
};

} // namespace

std::vector<Library> readLibraries(llvm::ArrayRef<LinkInput> inputs, Module &module,
                                   Diagnostics &diagnostics) {
  return Reader(module, diagnostics).run(inputs);
}

} // namespace hlslc::ir::linker
