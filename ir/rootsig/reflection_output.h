// What the writers of reflection JSON share, whether they read a module or a container: the forms of its
// fields, and the root signatures and subobjects. docs/reflection.md is the schema.
#pragma once

#include "ir/core/module.h"

#include <llvm/Support/JSON.h>

namespace hlslc::ir {

class ReflectionOutput {
public:
  /// A field that changes its meaning needs a new one.
  static constexpr int SchemaVersion = 1;

  explicit ReflectionOutput(llvm::raw_ostream &stream) : json(stream, 2) {}

  static std::string asUtf8(llvm::StringRef text);

  void text(llvm::StringRef key, llvm::StringRef value) { json.attribute(key, asUtf8(value)); }
  void textIfAny(llvm::StringRef key, llvm::StringRef value) {
    if (!value.empty())
      text(key, value);
  }
  template <class Enum>
  void name(llvm::StringRef key, Enum value) {
    json.attribute(key, enumName(value));
  }
  /// Left out if it is the first enumerator, which stands for none.
  template <class Enum>
  void nameIfAny(llvm::StringRef key, Enum value) {
    if (value != Enum{})
      name(key, value);
  }
  void flag(llvm::StringRef key, bool value) {
    if (value)
      json.attribute(key, true);
  }
  void numberIfAny(llvm::StringRef key, std::optional<uint32_t> value) {
    if (value)
      json.attribute(key, *value);
  }
  template <class Range>
  void objects(llvm::StringRef key, const Range &items,
               llvm::function_ref<void(const typename Range::value_type &)> fields) {
    json.attributeArray(key, [&] {
      for (const auto &item : items)
        json.object([&] { fields(item); });
    });
  }
  void countIfAny(llvm::StringRef key, uint32_t value) {
    numberIfAny(key, value ? std::optional(value) : std::nullopt);
  }
  void binding(llvm::StringRef key, const std::optional<Binding> &binding);
  /// All that an entry point has but its inputs and outputs.
  void entrySettings(const EntryPoint &entry);
  /// What the type of a node's input or output says.
  struct PortObject {
    NodeKind kind = NodeKind::EmptyInput;
    uint32_t recordSize = 0, recordAlignment = 0;
    bool tracksSharing = false;
    std::optional<DispatchGrid> grid;
  };
  void portObject(const PortObject &object);
  /// `describeType` calls `portObject` for the input, or for the output of this index.
  void nodeSettings(const NodeInfo &node, llvm::function_ref<void(bool isInput, size_t index)> describeType);
  void rootSignaturesAndSubobjects(llvm::ArrayRef<RootSignature> rootSignatures,
                                   llvm::ArrayRef<Subobject> subobjects);

  llvm::json::OStream json;

private:
  template <class Enum>
  void rootName(llvm::StringRef key, RootSignatureNames names, Enum value) {
    json.attribute(key, llvm::StringRef(nameOf(names, static_cast<uint32_t>(value))));
  }
  void nodeId(llvm::StringRef key, const NodeId &id);
  void rootFlags(RootSignatureNames names, uint32_t flags);
  void rootParameter(const RootParameter &parameter);
  void staticSampler(const StaticSampler &sampler);
  void subobject(const Subobject &subobject);
};

} // namespace hlslc::ir
