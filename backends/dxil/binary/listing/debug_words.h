// How a listing spells the numbers in debug information.
#pragma once

#include "backends/dxil/binary/model/debug_info.h"

#include <optional>
#include <string>

namespace hlslc::dxil {

/// Stands for the operations of a DIExpression, which has no named fields.
constexpr DebugField DebugOperation{"operation"};

std::string debugNumberText(const DebugField &field, uint64_t number);

/// The value of a word such as DW_TAG_member, DIFlagPublic or true, if the field has it.
std::optional<uint64_t> debugWordValue(const DebugField &field, llvm::StringRef word);

} // namespace hlslc::dxil
