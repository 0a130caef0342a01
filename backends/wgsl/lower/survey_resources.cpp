#include "backends/api/text/interface.h"
#include "backends/wgsl/lower/lowerings.h"
#include "backends/wgsl/textures.h"
#include "ir/core/address.h"

namespace hlslc::wgsl {
namespace {

using namespace ir;

bool compares(const Value *access) {
  if (access->family() == OpFamily::Sample || access->is(Op::Gather))
    return !access->operand(4)->isNone();
  return access->is(Op::GatherOffsets) && !access->operand(3)->isNone();
}

void noteAccess(Compilation &compilation, Value *access) {
  if (access->operands.empty() || access->type->isRef())
    return;
  Value *source = rootOf(access->operand(0));
  const Global *resource =
      resourceOf(source->family() == OpFamily::ResourceRef ? source->operand(0) : source);
  if (!resource)
    return;
  ResourceUse &use = compilation.uses[resource];
  const bool writes = access->effect() == Effect::Write;
  if (writes && !use.isWritten && compilation.entry.stage == Stage::Vertex)
    compilation.refuse(access, "cannot write to a resource in a vertex shader");
  use.isWritten |= writes;
  use.isRead |= access->effect() == Effect::Read;
  if (resource->resource.coherent && use.isRead && use.isWritten)
    compilation.refuse(
        resource->loc,
        "has no globallycoherent memory: only atomic operations see what other thread groups write");
  use.isSampled |=
      access->family() == OpFamily::Sample || access->is(Op::Gather) || access->is(Op::GatherOffsets);
  use.isDepth |= compares(access);
  if (source->is(Op::TexelRef) && resource->attributes().dimension != Dimension::Buffer)
    compilation.refuse(access, "has no atomic operations on textures; use a buffer");
}

void checkTexture(Compilation &compilation, const Global &texture) {
  const ResourceAttributes &attributes = texture.attributes();
  ResourceUse &use = compilation.uses[&texture];
  for (const OptionValue &option : compilation.request.options)
    use.isDepth |= option.name == "wgsl-depth-texture" && option.value == texture.name;
  if (use.isDepth && (attributes.isWritable() || attributes.dimension == Dimension::Texture3D ||
                      !attributes.contained->isFloat()))
    compilation.refuse(texture.loc, "has no depth textures that are writable, 3D or of integers");
  if (!isStorageTexture(attributes))
    return;
  const StorageFormat *format = storageFormatOf(texture);
  if (!format)
    compilation.refuse(texture.loc, "has no storage textures of the format " + texture.resource.imageFormat);
  else if (use.isRead && use.isWritten && !format->readWriteTier)
    compilation.refuse(texture.loc, "cannot both read and write a texture of the format " +
                                        texture.resource.imageFormat + "; give it one channel, or four");
}

} // namespace

void surveyResources(Compilation &compilation) {
  for (const Function *function : compilation.module.functions)
    forEachInstruction(function->body, [&](Value *instruction) { noteAccess(compilation, instruction); });
  text::chooseImageFormats(compilation, compilation.request, [](const Global &resource) {
    return isStorageTexture(resource.attributes()) || resource.attributes().dimension == Dimension::Buffer;
  });
  for (const Global *resource : text::resourcesOf(compilation.module))
    if (resource->resource.used && resource->attributes().hasTexels() &&
        resource->attributes().dimension != Dimension::Buffer && !compilation.diagnostics.hasErrors())
      checkTexture(compilation, *resource);
}

} // namespace hlslc::wgsl
