#include "backends/api/text/lowerings.h"
#include "backends/glsl/lower/lowerings.h"
#include "ir/passes/lower/lower.h"

namespace hlslc::glsl {
namespace {

using namespace ir;

bool canIndex(const Version &version, const Value &handle) {
  const BindingKind kind = bindingKindOf(*handle.operand(0)->asGlobal());
  if (handle.has(FlagNonUniform) || kind == BindingKind::None)
    return false;
  return !version.isEs ||
         (version.number >= 320 && (kind == BindingKind::Texture || kind == BindingKind::UniformBlock));
}

/// `textureGrad` takes every kind of sampler but this.
bool hasGradients(const Value &sample) {
  const ResourceAttributes &texture = *sample.operand(0)->type->resource;
  return texture.dimension != Dimension::TextureCube || !texture.arrayed || sample.operand(4)->isNone();
}

} // namespace

void switchOnIndices(Compilation &compilation, Function &function) {
  text::takeGradients(compilation.module, function, hasGradients);
  ir::switchOnIndices(compilation.module, function,
                      [&](const Value &handle) { return !canIndex(compilation.version, handle); });
}

} // namespace hlslc::glsl
