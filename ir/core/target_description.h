// What a target is and what it can do, as data. The front end and the shared passes read this, and never ask
// which target it is.
#pragma once

#include "ir/core/entry_point.h"

namespace hlslc::ir {

HLSLC_NAMED_ENUM(BindingPolicy,
                 Registers,      // Direct3D: four register classes, and a register for each descriptor
                 DescriptorSets) // Vulkan: one range of bindings in each set, and one binding for an array

} // namespace hlslc::ir

namespace hlslc {

template <class Enum>
struct EnumSet {
  constexpr EnumSet() = default;
  constexpr EnumSet(std::initializer_list<Enum> members) {
    for (Enum member : members)
      bits |= uint64_t(1) << static_cast<unsigned>(member);
  }
  static constexpr EnumSet fromBits(uint64_t bits) {
    EnumSet set;
    set.bits = bits;
    return set;
  }
  static constexpr EnumSet all() { return fromBits(UINT64_MAX); }

  constexpr bool contains(Enum member) const { return (bits >> static_cast<unsigned>(member) & 1) != 0; }
  constexpr EnumSet without(EnumSet others) const { return fromBits(bits & ~others.bits); }
  bool operator==(const EnumSet &) const = default;

  uint64_t bits = 0;
};

/// The ways in which a target may depart from HLSL as Direct3D has it. They cross the plugin boundary by
/// number, so a new one goes at the end.
enum class Feature : uint8_t {
  Printf,
  MeshPoints,         ///< A mesh shader may output points.
  PartialMeshIndices, ///< It may write one component of a primitive's indices.
  BarePayloads,       ///< A payload need not be a struct.
  ResourcesInExports, ///< An exported function may take and return resources.
  /// Nothing links its libraries: each function that is called needs a body, and only `export` exports.
  NoLinker,
  NoShaderModel,     ///< The profile's shader model holds back no semantic and no attribute.
  ForeignAttributes, ///< An entry point may carry the attributes of other stages, which are ignored.
  /// Either tessellation stage may give the domain and the partitioning, so neither is checked against them.
  SharedTessellationSettings,
  /// Stages are matched by location, so only the semantic indices that the source spells can collide.
  MatchingByLocation,
  NeedsGeometryInput,       ///< A geometry shader must take a primitive.
  BufferInitializerWarning, ///< An ignored initialiser earns a warning inside a `cbuffer` too.
  /// It returns TargetOutputs::bindings, so it has to run before reflection is written.
  ChoosesBindings,
  /// It takes vectors of more than four components. Any other target receives them split.
  LongVectors,
  /// It takes the place of that output of DXC's, so code for which DXC gives other values earns a warning.
  ReplacesDxcDxil,
  ReplacesDxcSpirv,
  WorkGraphs, ///< It has node shaders, and the ops of the Node family.
  HitObjects, ///< It has the ops of the HitObject family.
  // Calls that stay, unless their functions have to be inlined to be legal; see `optimize`.
  NoInlineCalls, ///< Those of [noinline] functions.
  DebugCalls,    ///< All, at -Od.
  AllCalls,      ///< All, at every level.
  /// Under -Od -Zi it gets a debug build: DebugStep ops, and every variable's value whether or not it is
  /// used.
  DebugSteps,
  SourceNames, ///< It gets Module::debug and its records without -Zi too.
  /// Its libraries hold their IR, for -link. It takes the profile lib_6_x, and ModuleOptions::passesHandles.
  Linking,
  /// Outside libraries, a call that stays passes only scalars and arrays of them.
  ScalarCallsInShaders,
};

/// For the thread groups of one stage. Here and below, a limit of 0 is no limit.
struct GroupLimits {
  uint32_t maxThreads = 0;
  uint32_t maxDepth = 0; ///< The Z size.
  uint32_t maxSharedBytes = 0;
};

struct Capabilities {
  EnumSet<ir::Stage> stages = EnumSet<ir::Stage>::all(); ///< With Library if it takes `lib` profiles.
  EnumSet<ir::ScalarKind> scalars = EnumSet<ir::ScalarKind>::all();
  EnumSet<Feature> features;
  uint32_t maxVectorWidth = 0;
  GroupLimits computeGroup, amplificationGroup, meshGroup;
  uint32_t maxMeshOutputs = 0; ///< Vertices, and primitives.
  uint32_t maxGeometryInstances = 0;

  const GroupLimits &group(ir::Stage stage) const {
    return stage == ir::Stage::Mesh            ? meshGroup
           : stage == ir::Stage::Amplification ? amplificationGroup
                                               : computeGroup;
  }
};

enum class OptionForm : uint8_t {
  Flag,     ///< -name
  Joined,   ///< -name=value
  Separate, ///< -name value, or -name=value
};

/// What the compiler does with an option, beside handing it to the target.
enum class OptionRole : uint8_t {
  Plain,
  SelectsTarget, ///< It stands for `-target NAME`, and is not handed on.
  DebugInfo,     ///< It implies `-Zi`.
};

struct TargetOption {
  llvm::StringRef name; ///< Without the dash.
  OptionForm form = OptionForm::Flag;
  llvm::StringRef valueName;
  llvm::StringRef help;
  OptionRole role = OptionRole::Plain;
};

struct TargetDescription {
  llvm::StringRef name;
  llvm::StringRef summary;
  llvm::StringRef defaultRuleSet; ///< "dx", "relaxed", "std" or "scalar".
  ir::BindingPolicy bindingPolicy = ir::BindingPolicy::Registers;
  /// The source may use `vk::`, and the subpass inputs that need it. Otherwise its attributes are ignored,
  /// with a warning.
  bool vulkanFeatures = false;
  llvm::ArrayRef<TargetOption> options;
  /// The output can hand [unroll] on to a driver, so the optimiser may leave a large marked loop rolled.
  bool keepsUnrollHints = false;
  Capabilities capabilities;
  /// It reaches the memory of buffers only by `addressOf`, so a Base op there may stay.
  bool addressesBuffers = false;
  /// If the target has Target::editContainer: the bytes that its containers start with.
  llvm::StringRef containerMagic;

  bool has(Feature feature) const { return capabilities.features.contains(feature); }
  bool hasDescriptorSets() const { return bindingPolicy == ir::BindingPolicy::DescriptorSets; }

  // Each of these gives an error's text, which names the target, or nothing if there is no fault.
  std::string groupSizeFault(ir::Stage stage, const std::array<uint32_t, 3> &size) const;
  /// `what` is a plural, as in "geometry shader instances".
  std::string countFault(llvm::StringRef what, uint64_t count, uint32_t limit) const;
  /// "the target 'NAME' " and then `rest`.
  std::string fault(llvm::StringRef rest) const;
};

/// For code that runs the front end with no target.
inline constexpr TargetDescription PlainTarget{.name = "none", .defaultRuleSet = "dx"};

} // namespace hlslc
