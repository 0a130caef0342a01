// Bindings, storage formats and locations, for languages that must spell them.
#pragma once

#include "backends/api/text/translation.h"

namespace hlslc::text {

/// The globals of the Resource space, in the order that ChosenBinding counts them.
std::vector<ir::Global *> resourcesOf(const ir::Module &module);

/// A run of slots that something would like.
struct BindingWish {
  ir::Binding binding; ///< Its `space` stands for whatever keeps slots apart, such as a group.
  uint32_t count = 1;
  unsigned priority = 0;     ///< The lowest chooses first; among equals, the earliest.
  bool takesAnySlot = false; ///< It is not granted, but moved.
};

/// Whether some entry point of the source could use a counter of it. Keep a binding for each such counter,
/// and they all agree on those that they use.
bool mayHaveCounter(const ir::Global &resource);

/// Grants each wish whose slots are free, and then moves each other one to the lowest free run of its space.
void separateBindings(llvm::MutableArrayRef<BindingWish> wishes);

/// A format of vk::image_format.
struct ImageFormat {
  llvm::StringLiteral name;
  uint8_t channels;
  ir::ScalarKind kind; ///< What a shader sees: F32, I32, U32, I64 or U64.
};

/// Put this among the target's options.
inline constexpr TargetOption ImageFormatOption = {
    "image-format", OptionForm::Separate, "NAME=FORMAT",
    "The format of a storage image or typed buffer, spelt as for vk::image_format"};

/// Sets ResourceInfo::imageFormat of each used resource that `needsFormat`: from that option, else from
/// vk::image_format, else to the 32-bit format of its type, with a note. Reports formats that do not suit.
void chooseImageFormats(Translation &translation, const TargetRequest &request,
                        llvm::function_ref<bool(const ir::Global &)> needsFormat);
const ImageFormat *findImageFormat(llvm::StringRef name);

/// Put this among the target's options too.
inline constexpr TargetOption LocationOrderOption = {"fvk-stage-io-order", OptionForm::Joined, "order",
                                                     "Assign locations in decl (the default) or alpha order"};

/// Gives each of a stage's inputs, or outputs, its first location, as -target spirv does: SV_Target's index,
/// vk::location, or else the next free one in that order. `variables` holds no built-ins. Reports those that
/// overlap. Run ir::splitInterleavedVariables first.
std::vector<uint32_t> assignLocations(Translation &translation, const TargetRequest &request, ir::Stage stage,
                                      llvm::ArrayRef<ir::Global *> variables);
/// The locations that one of those takes: one for each row of its type, or of its signature element if it
/// `hasLocationPerRow`.
uint32_t locationCount(const ir::Global &variable);

} // namespace hlslc::text
