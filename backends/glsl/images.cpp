#include "backends/glsl/images.h"

#include "backends/api/text/interface.h"

#include <llvm/ADT/STLExtras.h>

namespace hlslc::glsl {

using namespace ir;

ScalarKind texelKind(const ResourceAttributes &attributes) {
  return attributes.contained->isFloat()    ? ScalarKind::F32
         : attributes.contained->isSigned() ? ScalarKind::I32
                                            : ScalarKind::U32;
}

std::string textureTypeName(const ResourceAttributes &attributes, Version version) {
  const ScalarKind kind = texelKind(attributes);
  const Dimension dimension = attributes.dimension;
  std::string name = isFloat(kind) ? "" : isSigned(kind) ? "i" : "u";
  name += attributes.isWritable() ? "image" : "sampler";
  name += dimension == Dimension::Buffer                       ? "Buffer"
          : dimension == Dimension::Texture3D                  ? "3D"
          : dimension == Dimension::TextureCube                ? "Cube"
          : dimension == Dimension::Texture1D && !version.isEs ? "1D"
                                                               : "2D";
  return name + (attributes.multisampled ? "MS" : "") + (attributes.arrayed ? "Array" : "") +
         (attributes.comparison ? "Shadow" : "");
}

std::string formatQualifier(llvm::StringRef format) {
  if (format == "r11g11b10f")
    return "r11f_g11f_b10f";
  if (format.consume_front("rgb10a2"))
    return "rgb10_a2" + format.str();
  if (format.consume_back("snorm"))
    return format.str() + "_snorm";
  return format.str();
}

void chooseImageFormats(Compilation &compilation) {
  auto isImage = [](const Global &resource) { return bindingKindOf(resource) == BindingKind::Image; };
  text::chooseImageFormats(compilation, compilation.request, isImage);
  for (Global *image : compilation.resources) {
    if (!image->resource.used || !isImage(*image) || compilation.diagnostics.hasErrors())
      continue;
    const llvm::StringRef format = image->resource.imageFormat;
    ResourceUse &use = compilation.uses[image];
    const bool isOneWord = llvm::is_contained({"r32f", "r32i", "r32ui"}, format);
    if (use.hasAtomics && !isOneWord)
      compilation.refuse(image->loc, "has no atomic operations on the format '" + format + "'");
    if (!compilation.version.isEs || isOneWord)
      continue;
    if (!format.starts_with("rgba") || format == "rgba16" || format == "rgba16snorm")
      compilation.require(facility::ImageFormats, image->loc);
    if (use.isRead && use.isWritten) {
      use.writtenAlias = compilation.module.createGlobal(image->name + "_written", image->valueType(),
                                                         Space::Resource, image->loc);
      use.writtenAlias->resource = image->resource;
    }
  }
}

} // namespace hlslc::glsl
