#include "driver/reflect/placements.h"

#include <llvm/ADT/STLExtras.h>

namespace hlslc::reflect {

namespace {

std::vector<const llvm::json::Object *> objectsIn(const llvm::json::Object &owner, llvm::StringRef key) {
  std::vector<const llvm::json::Object *> objects;
  if (const llvm::json::Array *array = owner.getArray(key))
    for (const llvm::json::Value &item : *array)
      if (const llvm::json::Object *object = item.getAsObject())
        objects.push_back(object);
  return objects;
}

/// A target may have split the variable, so any of its rows may start a piece.
bool isPieceOf(const llvm::json::Object &piece, const ir::InterfaceInfo &variable) {
  const ir::SignatureElement &element = variable.elements.front();
  const llvm::json::Array *indices = piece.getArray("semanticIndices");
  return piece.getString("semantic").value_or("").equals_insensitive(element.semantic) &&
         piece.getString("role").value_or("Plain") == ir::enumName(variable.role) &&
         piece.getInteger("stream").value_or(0) == variable.stream && indices && !indices->empty() &&
         llvm::is_contained(element.semanticIndices, indices->front().getAsInteger().value_or(-1));
}

} // namespace

Placements::Placements(llvm::StringRef text) {
  std::optional<llvm::json::Value> parsed = llvm::expectedToStdOptional(llvm::json::parse(text));
  if (llvm::json::Object *object = parsed ? parsed->getAsObject() : nullptr)
    document = std::move(*object);
}

Placements::Fields Placements::ofModule() const {
  Fields fields;
  for (llvm::StringRef key : {"requiredFeatures", "requiredExtensions", "combinedSamplers"})
    if (const llvm::json::Value *value = document.get(key))
      fields.emplace_back(key, *value);
  return fields;
}

Placements::Fields Placements::ofResource(size_t index) const {
  Fields fields;
  for (const llvm::json::Object *resource : objectsIn(document, "resources"))
    if (resource->getInteger("index") == static_cast<int64_t>(index))
      for (const auto &[key, value] : *resource)
        if (key != "index")
          fields.emplace_back(key, value);
  llvm::sort(fields, llvm::less_first());
  return fields;
}

Placements::Fields Placements::ofEntryPoint(const ir::EntryPoint &entry) const {
  for (const llvm::json::Object *theirs : objectsIn(document, "entryPoints"))
    if (const llvm::json::Value *name = theirs->get("nameInOutput");
        name && theirs->getString("name") == entry.name)
      return {{"nameInOutput", *name}};
  return {};
}

Placements::Fields Placements::ofElement(const ir::EntryPoint &entry, llvm::StringRef signature,
                                         const ir::Global &variable) const {
  std::vector<const llvm::json::Object *> pieces;
  for (const llvm::json::Object *theirs : objectsIn(document, "entryPoints"))
    if (theirs->getString("name") == entry.name)
      llvm::copy_if(objectsIn(*theirs, signature), std::back_inserter(pieces),
                    [&](const llvm::json::Object *piece) { return isPieceOf(*piece, variable.interface); });
  Fields fields;
  for (llvm::StringRef key : {"register", "component"})
    if (const llvm::json::Value *value = pieces.empty() ? nullptr : pieces.front()->get(key))
      fields.emplace_back(key, *value);
  llvm::json::Array locations;
  for (const llvm::json::Object *piece : pieces)
    if (const llvm::json::Array *own = piece->getArray("assignedLocations"))
      locations.insert(locations.end(), own->begin(), own->end());
  if (!locations.empty())
    fields.emplace_back("assignedLocations", std::move(locations));
  return fields;
}

} // namespace hlslc::reflect
