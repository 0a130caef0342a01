// Typing rules of the ops on textures and typed buffers.
#include "ir/verify/checks.h"

#include <llvm/ADT/STLExtras.h>

namespace hlslc::ir::verify {
namespace {

using enum ScalarKind;

/// What each operand after the resource is; a capital letter may not be `none`.
///   s  sampler            c  float coordinates    p  integer coordinates    o  offset
///   g  gradient           f  one float32          n  one 32-bit integer     t  texel
///   l  coordinates without the layer              h  another texture
llvm::StringRef operandRoles(Op op) {
  switch (op) {
  case Op::Sample: return "sCofff";
  case Op::SampleLevel: return "sCofF";
  case Op::SampleGrad: return "sCofGGf";
  case Op::Gather: return "sCof";
  case Op::GatherOffsets: return "sCfOOOO";
  case Op::GatherRaw: return "sCo";
  case Op::TexelLoad: return "ponn";
  case Op::TexelStore: return "PTn";
  case Op::TexelRef: return "P";
  case Op::TextureSize: return "n";
  case Op::LevelOfDetail: return "sL";
  case Op::WriteFeedback: return "HSCffggf";
  default: return "";
  }
}

bool isIndex(const Type *type, unsigned width) {
  return hasShape(type, I32, width) || hasShape(type, U32, width);
}

bool isTexture(const ResourceAttributes &resource) {
  return resource.dimension >= Dimension::Texture1D && resource.dimension <= Dimension::TextureCube;
}

bool fitsRole(char role, const Value &operand, const ResourceAttributes &resource) {
  const Type *type = operand.type;
  const unsigned spatial = resource.spatialDimensions(), coordinates = spatial + resource.arrayed;
  if (operand.isNone()) {
    if (role == 's' || role == 'p')
      return role == 's' ? resource.combinedSampler : resource.dimension == Dimension::Subpass;
    return role >= 'a';
  }
  switch (role | ' ') {
  case 's': return type->isResource() && type->resource->resourceClass == ResourceClass::Sampler;
  case 'h': return isTexture(*type->resource);
  case 'c': return hasShape(type, F32, coordinates);
  case 'l': return hasShape(type, F32, spatial) || hasShape(type, F32, coordinates);
  case 'p': return isIndex(type, coordinates);
  case 'o': return isIndex(type, spatial);
  case 'g': return hasShape(type, F32, spatial);
  case 'f': return hasShape(type, F32);
  case 'n': return isIndex(type, 1);
  default: return type == resource.contained;
  }
}

bool fitsResource(Op op, const ResourceAttributes &resource) {
  if (op == Op::TextureSize || op == Op::TextureLevels)
    return isTexture(resource);
  if (op == Op::TextureSamples || op == Op::SamplePosition)
    return resource.multisampled;
  if ((op == Op::WriteFeedback) != (resource.feedback != Feedback::None))
    return false;
  if (op == Op::TexelLoad)
    return resource.hasTexels() && resource.dimension != Dimension::TextureCube;
  if (op == Op::TexelStore || op == Op::TexelRef || op == Op::WriteFeedback)
    return resource.hasTexels() && resource.isWritable();
  return isTexture(resource) && !resource.isWritable() && !resource.multisampled;
}

bool fitsResult(const Value &inst, const ResourceAttributes &resource) {
  const Type *result = inst.type;
  switch (inst.op) {
  case Op::Sample:
  case Op::SampleLevel:
  case Op::SampleGrad: return inst.operand(4)->isNone() ? result == resource.contained : result->isScalar();
  case Op::Gather:
  case Op::GatherOffsets: return result->width() == 4 && inst.imm < 4;
  case Op::GatherRaw: return result->width() == 4 && result->isInteger();
  case Op::TexelLoad: return result == resource.contained;
  case Op::TexelRef: return result->space == Space::Texel && result->element == resource.contained;
  case Op::TextureSize:
    return hasShape(result, U32,
                    (resource.dimension == Dimension::TextureCube ? 2 : resource.spatialDimensions()) +
                        resource.arrayed);
  default: return true;
  }
}

} // namespace

Fault checkTextureOperation(const Value &inst) {
  if (!inst.is(Op::TexelRef) && inst.family() != OpFamily::Sample && inst.family() != OpFamily::Texture)
    return nullptr;
  if (inst.is(Op::SamplePosition) && !hasShape(inst.type, F32, 2))
    return "it gives a float2";
  if (inst.operand(0)->isNone())
    return nullptr;
  const ResourceAttributes *resource = inst.operand(0)->type->resource;
  if (!resource || !fitsResource(inst.op, *resource))
    return "the resource does not have this operation";
  for (auto [role, operand] : llvm::zip(operandRoles(inst.op), inst.operands.drop_front()))
    if (!fitsRole(role, *operand, *resource))
      return "an operand is missing, or does not suit the resource";
  return unless(fitsResult(inst, *resource), "the result does not suit the resource");
}

} // namespace hlslc::ir::verify
