// What several libraries declare under one name, as they do when they include one header.
#include "ir/link/library.h"
#include "ir/link/records.h"

#include <fmt/core.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/ADT/StringSet.h>

namespace hlslc::ir::linker {
namespace {

/// The letter of its registers, and their space.
std::pair<char, uint32_t> rangeOf(const Global &resource) {
  return {"tubs"[unsigned(resource.attributes().resourceClass)], resource.resource.registerSpace.value_or(0)};
}

uint64_t endOf(const Global &resource) {
  return resource.descriptorCount() ? *resource.resource.registerSlot + resource.descriptorCount()
                                    : UINT64_MAX;
}

std::string registerOf(const Global &resource) {
  auto [letter, space] = rangeOf(resource);
  const std::optional<uint32_t> &slot = resource.resource.registerSlot;
  return slot ? fmt::format("{}{}, space{}", letter, *slot, space) : fmt::format("space{}", space);
}

bool hasOtherRegister(const ResourceInfo &first, const ResourceInfo &second) {
  auto namesSpace = [](const ResourceInfo &info) { return info.registerSlot || info.registerSpace; };
  return (first.registerSlot && second.registerSlot && first.registerSlot != second.registerSlot) ||
         (namesSpace(first) && namesSpace(second) &&
          first.registerSpace.value_or(0) != second.registerSpace.value_or(0));
}

bool isNamedBlock(const Global &global) {
  return global.space() == Space::Resource && global.resource.blockKind == BlockKind::Members;
}

/// Unlike a variable's, the name of a cbuffer lacks its namespace.
const std::string &qualifiedNameOf(const Global &resource) {
  return isNamedBlock(resource) && !resource.mangledName.empty() ? resource.mangledName : resource.name;
}

class GlobalMerger {
public:
  GlobalMerger(llvm::ArrayRef<Library> libraries, const llvm::DenseSet<const Global *> &used, Module &module,
               Diagnostics &diagnostics)
      : used(used), module(module), diagnostics(diagnostics) {
    for (const Library &library : libraries) {
      llvm::StringSet<> seen;
      for (const Global *global : library.globals)
        if (isNamedBlock(*global) && !seen.insert(qualifiedNameOf(*global)).second)
          reusedBlockNames.insert(qualifiedNameOf(*global));
    }
  }

  void add(const Library &library, Global &global) {
    if (global.space() == Space::Resource)
      addResource({&library, &global, module.globals.size()});
    else if (used.contains(&global) && global.space() == Space::Workgroup && !global.mangledName.empty())
      addShared({&library, &global});
    else if (used.contains(&global))
      module.globals.push_back(&global);
  }

  /// The shaders of a library may have root signatures of their own, but a shader has one.
  void checkRegisters() {
    std::vector<const Declaration *> bound;
    for (const Global *global : module.globals)
      if (global->space() == Space::Resource && global->resource.registerSlot)
        if (const Declaration &resource = resources.find(keyOf(*global))->second; isUsed(resource))
          bound.push_back(&resource);
    std::ranges::sort(bound, {}, [](const Declaration *each) {
      return std::tuple(rangeOf(*each->global), *each->global->resource.registerSlot, each->position);
    });
    const Declaration *furthest = nullptr;
    for (const Declaration *resource : bound) {
      const Global &global = *resource->global;
      const bool isSameRange = furthest && rangeOf(*furthest->global) == rangeOf(global);
      if (isSameRange && *global.resource.registerSlot < endOf(*furthest->global) &&
          furthest->library != resource->library)
        clash(*furthest, *resource,
              fmt::format("'{}' of '{}' and '{}' of '{}' both have the register {}{} of space {}",
                          furthest->global->name, furthest->library->name, global.name,
                          resource->library->name, rangeOf(global).first, *global.resource.registerSlot,
                          rangeOf(global).second));
      if (!isSameRange || endOf(global) > endOf(*furthest->global))
        furthest = resource;
    }
  }

private:
  struct Declaration {
    const Library *library;
    Global *global;
    size_t position = 0; ///< Of a resource, in the module's list.
  };

  /// One source may have several cbuffers of one name. Their variables then tell them apart.
  std::string keyOf(const Global &resource) const {
    const std::string &name = qualifiedNameOf(resource);
    if (!isNamedBlock(resource) || !reusedBlockNames.contains(name))
      return name;
    llvm::ArrayRef<StructMember> members = resource.attributes().contained->members();
    return name + " " + (members.empty() ? "" : members.front().name);
  }

  void clash(const Declaration &first, const Declaration &second, const std::string &message) {
    reportClash(diagnostics, first.global->loc, second.global->loc, message);
  }

  void reportOtherType(const Declaration &first, const Declaration &second, llvm::StringRef name) {
    const std::string &one = first.library->name, &other = second.library->name;
    if (first.global->space() == Space::Resource && first.global->resource.blockKind == BlockKind::Globals)
      return clash(first, second,
                   fmt::format("'{}' and '{}' have different variables in $Globals; declare the same ones in "
                               "both, or move them to a cbuffer for each",
                               one, other));
    clash(first, second,
          fmt::format("'{}' has one type in '{}' and another in '{}'; declare it alike, or rename one",
                      name.str(), one, other));
  }

  /// A resource keeps the place of its first declaration, as that decides its register. One that no code
  /// uses clashes with nothing.
  void addResource(const Declaration &added) {
    ResourceInfo &info = added.global->resource;
    // Registers that were chosen for one library are chosen again for all, in the same space.
    if (info.binding && !info.registerSlot)
      info.registerSpace = info.binding->space;
    auto [entry, isNew] = resources.try_emplace(keyOf(*added.global), added);
    Declaration &known = entry->second;
    if (isNew)
      return module.globals.push_back(added.global);
    const bool isSameType = known.global->type == added.global->type &&
                            known.global->resource.blockKind == info.blockKind &&
                            known.global->resource.coherent == info.coherent &&
                            known.global->resource.reorderCoherent == info.reorderCoherent;
    const bool isSame = isSameType && !hasOtherRegister(known.global->resource, info);
    if (isSame) {
      mergeInto(known.global->resource, info);
      added.global->replacement = known.global;
      if (used.contains(added.global) && !isUsed(known)) {
        known.library = added.library;
        known.global->loc = added.global->loc;
        inUse.insert(known.global);
      }
    } else if (!used.contains(added.global)) {
      return;
    } else if (!isUsed(known)) {
      known = {added.library, added.global, known.position};
      module.globals[known.position] = added.global;
    } else if (!isSameType) {
      reportOtherType(known, added, added.global->name);
    } else {
      clash(known, added,
            fmt::format("'{}' has register({}) in '{}' and register({}) in '{}'", added.global->name,
                        registerOf(*known.global), known.library->name, registerOf(*added.global),
                        added.library->name));
    }
  }

  bool isUsed(const Declaration &resource) const {
    return used.contains(resource.global) || inUse.contains(resource.global);
  }

  static void mergeInto(ResourceInfo &kept, const ResourceInfo &other) {
    if (!kept.registerSlot)
      kept.registerSlot = other.registerSlot;
    if (!kept.registerSpace)
      kept.registerSpace = other.registerSpace;
    kept.hasCounter |= other.hasCounter;
  }

  void addShared(const Declaration &added) {
    const Global &global = *added.global;
    const llvm::StringRef name = llvm::StringRef(global.name).split('.').first;
    auto [entry, isNew] = shared.try_emplace(name, added);
    Global *first = entry->second.global;
    if (isNew)
      module.globals.push_back(added.global);
    else if (first->mangledName != global.mangledName || first->type != global.type)
      reportOtherType(entry->second, added, name);
    else
      added.global->replacement = first;
  }

  const llvm::DenseSet<const Global *> &used;
  Module &module;
  Diagnostics &diagnostics;
  llvm::StringMap<Declaration> resources, shared;
  llvm::StringSet<> reusedBlockNames;
  /// The resources that stand for a used one of another library.
  llvm::DenseSet<const Global *> inUse;
};

} // namespace

void reportClash(Diagnostics &diagnostics, SourceLoc first, SourceLoc second, std::string message) {
  diagnostics.error(second.isKnown() ? second : SourceLoc(), std::move(message));
  if (first.isKnown())
    diagnostics.note(first, "the first of them is declared here");
}

void mergeGlobals(llvm::ArrayRef<Library> libraries, const llvm::DenseSet<const Global *> &used,
                  Module &module, Diagnostics &diagnostics) {
  GlobalMerger merger(libraries, used, module, diagnostics);
  for (const Library &library : libraries)
    for (Global *global : library.globals)
      merger.add(library, *global);
  if (module.options.stage != Stage::Library)
    merger.checkRegisters();
}

void mergeSubobjects(llvm::ArrayRef<Library> libraries, Module &module, Diagnostics &diagnostics) {
  llvm::StringMap<std::pair<const Library *, const Subobject *>> byName;
  for (const Library &library : libraries)
    for (const Subobject &subobject : library.subobjects) {
      auto [entry, isNew] = byName.try_emplace(subobject.name, &library, &subobject);
      auto [firstLibrary, first] = entry->second;
      // The text of a root signature stands for it.
      Subobject compared = subobject;
      compared.rootSignature = first->rootSignature;
      if (isNew)
        module.subobjects.push_back(subobject);
      else if (!isAlike(*first, compared))
        reportClash(diagnostics, first->loc, subobject.loc,
                    fmt::format("'{}' and '{}' have different subobjects called '{}'", firstLibrary->name,
                                library.name, subobject.name));
    }
}

} // namespace hlslc::ir::linker
