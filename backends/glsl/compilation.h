// What the lowerings of one compile find out, and the writer declares.
#pragma once

#include "backends/api/text/translation.h"
#include "backends/glsl/facilities.h"
#include "backends/glsl/options.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/SetVector.h>

#include <deque>

namespace hlslc::glsl {

/// An input or output that has a location.
struct StageVariable {
  ir::Global *global = nullptr;
  /// The HLSL variable of which it is all or part.
  const ir::Global *source = nullptr;
  uint32_t location = 0;
  /// Those before `in` or `out`, each followed by a space.
  std::string qualifiers;
  /// It is an array with an element for each vertex, whose length the stage implies.
  bool isPerVertex = false;
  /// The other stage finds it by its name, and its location is not declared.
  bool goesByName = false;
};

/// OpenGL numbers each of these apart.
HLSLC_NAMED_ENUM(BindingKind, None, UniformBlock, StorageBlock, Texture, Image)
BindingKind bindingKindOf(const ir::Global &resource);

/// The 32-bit kind that a minimum-precision one stands for; any other itself.
ir::ScalarKind fullKind(ir::ScalarKind kind);

/// How the code uses a resource.
struct ResourceUse {
  bool isRead = false, isWritten = false, hasAtomics = false, hasStores = false;
  /// ESSL lets most formats be only read or only written, so this second variable takes the stores.
  ir::Global *writtenAlias = nullptr;
  /// Of the block or the image, set by the writer.
  std::string declaredName;
};

/// A texture with one of its samplers: a variable, with a texture unit for each element.
struct CombinedSampler {
  ir::Global *variable = nullptr;
  const ir::Global *texture = nullptr;
  const ir::Global *sampler = nullptr; ///< Null if the texture is never filtered, or has its own.
  uint32_t samplerElement = 0;
  std::string declaredName;

  bool isShadow() const { return variable->attributes().comparison; }
};

/// A function that the language lacks. In its text, $T is the type of its first argument, and $U is that
/// shape of uints.
struct Helper {
  llvm::StringLiteral name;
  llvm::StringLiteral text;
};

class Compilation : public text::Translation {
public:
  Compilation(ir::Module &module, const TargetDescription &target, ir::Diagnostics &diagnostics,
              const TargetRequest &request, const Options &options);

  const TargetRequest &request;
  const Options &options;
  const Version version;
  ir::EntryPoint &entry;
  /// Those of the source, without the variables that lowerings add.
  const std::vector<ir::Global *> resources;

  llvm::SmallSetVector<llvm::StringRef, 4> extensions;
  /// Declarations of the stage as a whole, such as "layout(vertices = 3) out;".
  std::vector<std::string> settings;
  std::vector<StageVariable> stageVariables;
  /// The first location of each HLSL input and output that has any, used or not.
  llvm::MapVector<const ir::Global *, uint32_t> locations;
  /// The globals that stand for the language's own variables, and are spelt as their `name`. One that is
  /// true is an array of vertices, and a member of gl_in or gl_out.
  llvm::MapVector<const ir::Global *, bool> builtins;
  /// In a hull shader, each stands for this invocation's element of an array of control points.
  llvm::MapVector<const ir::Global *, const ir::Global *> ownControlPoints;
  llvm::DenseMap<const ir::Global *, ResourceUse> uses;
  std::deque<CombinedSampler> combinedSamplers;
  llvm::SmallSetVector<std::pair<const Helper *, const ir::Type *>, 4> helpers;
  bool hasDeviceBarrier = false;
  bool hasPreciseSteps = false;

  /// Enables its extension if it needs one, or reports that this version lacks it.
  void require(const Facility &facility, ir::SourceLoc loc);
  /// Reports what this version lacks, and others have.
  void refuseHere(ir::SourceLoc loc, const llvm::Twine &what);
  void addSetting(std::string setting);
  ir::Value *callHelper(ir::Builder &builder, const Helper &helper, const ir::Type *type,
                        llvm::ArrayRef<ir::Value *> operands);
  /// In ESSL, an operation has the precision of its operands. This gives a value of less than the highest a
  /// variable that has it.
  ir::Value *atHighPrecision(ir::Builder &builder, ir::Value *value) const;
  /// Gives the entry point a new function, which `build` fills but for its Return. The old one is passed.
  void wrapEntry(llvm::StringRef oldName, llvm::function_ref<void(ir::Builder &, ir::Function *)> build);
};

/// The listing for -passes: the IR, and in comments what the lowerings have recorded.
std::string loweredText(const Compilation &compilation);

} // namespace hlslc::glsl
