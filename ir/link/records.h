// Walks of the records that the text form describes, so that a new field needs no change to the linker.
#pragma once

#include "ir/text/fields.h"

#include <algorithm>

namespace hlslc::ir::linker {

template <class T>
constexpr bool IsList = false;
template <class T>
constexpr bool IsList<std::vector<T>> = true;

template <class T>
constexpr bool IsOptional = false;
template <class T>
constexpr bool IsOptional<std::optional<T>> = true;

/// Whether two records say the same, wherever they were declared.
template <class T>
bool isAlike(const T &first, const T &second) {
  if constexpr (std::is_same_v<T, SourceLoc>) {
    return true;
  } else if constexpr (text::IsRecord<T>) {
    bool all = true;
    text::Record<T>::fields(
        [&](llvm::StringRef, auto member, auto...) { all = all && isAlike(first.*member, second.*member); });
    return all;
  } else if constexpr (IsList<T>) {
    return std::ranges::equal(first, second, isAlike<typename T::value_type>);
  } else if constexpr (IsOptional<T>) {
    return first && second ? isAlike(*first, *second) : !first && !second;
  } else {
    return first == second;
  }
}

template <class T>
void forEachLocation(T &within, llvm::function_ref<void(SourceLoc &)> visit) {
  if constexpr (std::is_same_v<T, SourceLoc>) {
    visit(within);
  } else if constexpr (text::IsRecord<T>) {
    text::Record<T>::fields(
        [&](llvm::StringRef, auto member, auto...) { forEachLocation(within.*member, visit); });
  } else if constexpr (IsList<T>) {
    for (auto &item : within)
      forEachLocation(item, visit);
  } else if constexpr (IsOptional<T>) {
    if (within)
      forEachLocation(*within, visit);
  }
}

} // namespace hlslc::ir::linker
