#pragma once

#include "backends/api/text/buffer_views.h"

#include <map>

namespace hlslc::text {

/// A type that the language lays out with every scalar at the byte that the front end gave it.
struct StoredForm {
  const ir::Type *type = nullptr; ///< Null if there is none.
  const ir::Layout *layout = nullptr;
  uint64_t size = 0;
  uint32_t alignment = 1;
  unsigned depth = 0;
};

/// Finds declarations for layouts. It assigns no offset: it only asks where the language would put things.
class BufferForms {
public:
  enum class Use : uint8_t { Uniform, Storage, WithAtomics };

  BufferForms(ir::Module &module, const BufferLanguage &language, BufferViews &views)
      : module(module), language(language), views(views) {}

  /// Says that atomic ops reach the scalars of a member. Call it before asking for any view.
  void markAtomic(const ir::Layout *structLayout, unsigned member) { marked.insert({structLayout, member}); }
  /// Its `type` is null if the language cannot declare the buffer.
  BufferView typedView(const ir::ResourceAttributes &attributes, Use use, bool areRecordsAtomic);
  BufferView wordView(const ir::ResourceAttributes &attributes, Use use);

  /// Where a member of the source's struct is in the struct that stands for it.
  unsigned memberIndex(const ir::Type *stored, unsigned member) const {
    auto found = memberIndices.find(stored);
    return found == memberIndices.end() ? member : found->second[member];
  }
  const ir::Layout *scalarLayout(uint32_t bytes);

private:
  struct Setting {
    Use use;
    uint32_t alignment; ///< What every place at which the value may start is a multiple of.
    bool isAtomic = false;
    bool isWholeBlock = false;

    Setting at(uint64_t offset) const;
    auto operator<=>(const Setting &) const = default;
  };
  class StructBuilder;

  StoredForm form(const ir::Type *type, const ir::Layout *layout, Setting setting);
  StoredForm vectorForm(ir::ScalarKind kind, uint32_t bytes, unsigned count);
  StoredForm componentsForm(ir::ScalarKind kind, uint32_t bytes, unsigned count, uint32_t stride,
                            Setting setting);
  StoredForm matrixForm(const ir::Type *type, const ir::Layout *layout, Setting setting);
  StoredForm arrayForm(StoredForm element, uint32_t count, uint32_t stride, Setting setting);
  StoredForm structForm(const ir::Type *type, const ir::Layout *layout, Setting setting);

  ir::Module &module;
  const BufferLanguage &language;
  BufferViews &views;
  llvm::DenseSet<std::pair<const ir::Layout *, unsigned>> marked;
  std::map<std::pair<const ir::Layout *, Setting>, StoredForm> knownStructs;
  llvm::DenseMap<const ir::Type *, std::vector<unsigned>> memberIndices;
};

/// The kind that a scalar of `bytes` bytes has in memory.
ir::ScalarKind storedKind(ir::ScalarKind kind, uint32_t bytes);

} // namespace hlslc::text
