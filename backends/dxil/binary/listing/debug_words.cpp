#include "backends/dxil/binary/listing/debug_words.h"

namespace hlslc::dxil {

namespace {

struct DebugWord {
  llvm::StringLiteral field, text;
  uint64_t value;
};

constexpr DebugWord Words[] = {
    {"tag", "DW_TAG_array_type", 0x01},
    {"tag", "DW_TAG_class_type", 0x02},
    {"tag", "DW_TAG_enumeration_type", 0x04},
    {"tag", "DW_TAG_imported_declaration", 0x08},
    {"tag", "DW_TAG_member", 0x0d},
    {"tag", "DW_TAG_pointer_type", 0x0f},
    {"tag", "DW_TAG_reference_type", 0x10},
    {"tag", "DW_TAG_structure_type", 0x13},
    {"tag", "DW_TAG_typedef", 0x16},
    {"tag", "DW_TAG_union_type", 0x17},
    {"tag", "DW_TAG_inheritance", 0x1c},
    {"tag", "DW_TAG_base_type", 0x24},
    {"tag", "DW_TAG_const_type", 0x26},
    {"tag", "DW_TAG_friend", 0x2a},
    {"tag", "DW_TAG_template_value_parameter", 0x30},
    {"tag", "DW_TAG_volatile_type", 0x35},
    {"tag", "DW_TAG_restrict_type", 0x37},
    {"tag", "DW_TAG_imported_module", 0x3a},
    {"tag", "DW_TAG_unspecified_type", 0x3b},
    {"tag", "DW_TAG_rvalue_reference_type", 0x42},
    {"tag", "DW_TAG_auto_variable", 0x100},
    {"tag", "DW_TAG_arg_variable", 0x101},
    {"tag", "DW_TAG_GNU_template_template_param", 0x4106},
    {"tag", "DW_TAG_GNU_template_parameter_pack", 0x4107},
    {"encoding", "DW_ATE_boolean", 2},
    {"encoding", "DW_ATE_float", 4},
    {"encoding", "DW_ATE_signed", 5},
    {"encoding", "DW_ATE_signed_char", 6},
    {"encoding", "DW_ATE_unsigned", 7},
    {"encoding", "DW_ATE_unsigned_char", 8},
    {"language", "DW_LANG_C_plus_plus", 4},
    {"virtuality", "DW_VIRTUALITY_virtual", 1},
    {"virtuality", "DW_VIRTUALITY_pure_virtual", 2},
    {"operation", "DW_OP_deref", 0x06},
    {"operation", "DW_OP_plus", 0x22},
    {"operation", "DW_OP_bit_piece", BitPiece},
    // The first is made of the next two.
    {"flags", "DIFlagPublic", 3},
    {"flags", "DIFlagPrivate", 1},
    {"flags", "DIFlagProtected", 2},
    {"flags", "DIFlagFwdDecl", 1 << 2},
    {"flags", "DIFlagVirtual", 1 << 5},
    {"flags", "DIFlagArtificial", 1 << 6},
    {"flags", "DIFlagExplicit", 1 << 7},
    {"flags", "DIFlagPrototyped", 1 << 8},
    {"flags", "DIFlagObjectPointer", 1 << 10},
    {"flags", "DIFlagVector", 1 << 11},
    {"flags", "DIFlagStaticMember", 1 << 12},
    {"flags", "DIFlagLValueReference", 1 << 13},
    {"flags", "DIFlagRValueReference", 1 << 14},
};

bool isTruth(const DebugField &field) { return field.name.starts_with("is"); }

std::string flagsText(uint64_t flags) {
  std::string text;
  for (const DebugWord &word : Words)
    if (word.field == "flags" && (flags & word.value) == word.value) {
      text += word.text.str() + " | ";
      flags &= ~word.value;
    }
  return flags || text.empty() ? text + std::to_string(flags) : text.substr(0, text.size() - 3);
}

} // namespace

std::string debugNumberText(const DebugField &field, uint64_t number) {
  if (isTruth(field))
    return number ? "true" : "false";
  if (field.name == "flags")
    return flagsText(number);
  for (const DebugWord &word : Words)
    if (word.value == number && word.field == field.name)
      return word.text.str();
  // An array of no size has the count -1.
  if (field.isSigned || field.name == "count")
    return std::to_string(field.isSigned ? decodeDebugSigned(number) : int64_t(number));
  return std::to_string(number);
}

std::optional<uint64_t> debugWordValue(const DebugField &field, llvm::StringRef word) {
  if (isTruth(field) && (word == "true" || word == "false"))
    return word == "true";
  for (const DebugWord &known : Words)
    if (known.field == field.name && known.text == word)
      return known.value;
  return std::nullopt;
}

} // namespace hlslc::dxil
