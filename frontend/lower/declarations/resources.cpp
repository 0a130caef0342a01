// Declares resources, constant buffers, $Globals, push constants and specialisation constants.
#include "frontend/intrinsics/emit.h"
#include "frontend/lower/program.h"

#include <fmt/core.h>
#include <llvm/Support/MathExtras.h>

namespace hlslc::lower {
namespace {

using ast::AttrKind;
using ir::BlockKind;
using ir::ResourceClass;
using llvm::dyn_cast;
using types::Memory;

constexpr llvm::StringLiteral RegisterLetters = "tubs";

char registerLetter(ResourceClass resourceClass) {
  return RegisterLetters[static_cast<unsigned>(resourceClass)];
}

const ast::Register *findRegister(const ast::Decl &decl, char letter) {
  for (const ast::Register &candidate : decl.annotations->registers)
    if (candidate.letter == letter)
      return &candidate;
  return nullptr;
}

/// The kind of block that a `vk::` attribute asks for, if any does. On a target without such blocks, it still
/// says which rules apply.
std::optional<BlockKind> markedBlockKind(const ast::Decl &decl) {
  if (decl.attr(AttrKind::VkPushConstant))
    return BlockKind::PushConstant;
  if (decl.attr(AttrKind::VkShaderRecordExt) || decl.attr(AttrKind::VkShaderRecordNv))
    return BlockKind::ShaderRecord;
  return std::nullopt;
}

/// Such a variable is made when code first names it.
bool isInlineSpirv(const ast::VarDecl *var) {
  return var->attr(AttrKind::VkExtStorageClass) ||
         isObject(var->type->innermost(), intrinsics::ObjectKind::ExtType);
}

class ResourceDeclarer {
public:
  explicit ResourceDeclarer(ProgramLowering &program) : program(program), module(program.module) {}
  void run();

private:
  /// The registers and bindings that the resources within one variable have taken so far.
  struct Taken {
    uint32_t registers[4] = {};
    uint32_t bindings = 0;
  };

  std::optional<BlockKind> vulkanBlockKind(const ast::Decl &decl) const {
    return program.target.vulkanFeatures ? markedBlockKind(decl) : std::nullopt;
  }
  const ir::Type *resourceTypeOf(const ast::VarDecl *var);
  bool isBlockMember(const ast::VarDecl *var);
  void declareVariable(const ast::VarDecl *var);
  void declareBuffer(const ast::BufferDecl *buffer);
  void declareGlobals();
  ir::Global *declareBlock(llvm::StringRef name, ast::Loc loc, llvm::ArrayRef<const ast::VarDecl *> variables,
                           BlockKind kind, ResourceClass resourceClass, Memory memory);
  std::optional<uint32_t> givenOffset(const ast::VarDecl *var, BlockKind kind);
  void declareResource(const ast::VarDecl *var);
  void declareEmbedded(const ast::VarDecl *var, const ast::Type *type, const ast::Decl &site,
                       const std::string &name, Taken &taken);
  void declareVulkanBlock(const ast::VarDecl *var, BlockKind kind);
  void declareSpecConstant(const ast::VarDecl *var, const ast::Attr &id);
  ir::Global *createBlock(llvm::StringRef name, ast::Loc loc, const ir::Layout *layout, BlockKind kind,
                          ResourceClass resourceClass);
  void describe(ir::Global *global, const ast::Type *type, const ast::Decl &site);
  void checkRegisters(const ast::Decl &decl, llvm::StringRef letters, llvm::StringRef tolerated = {});
  void bind(ir::Global *global, const ast::Decl &decl, Taken &taken, bool isEmbedded = false);
  std::optional<uint32_t> attrNumber(const ast::Decl &decl, AttrKind kind, unsigned index = 0);

  ProgramLowering &program;
  ir::Module &module;
  std::vector<const ast::VarDecl *> postponed;
  bool hasGlobals = false;
  bool hasPushConstants = false;
};

std::optional<uint32_t> ResourceDeclarer::attrNumber(const ast::Decl &decl, AttrKind kind, unsigned index) {
  const ast::Attr *attr = decl.attr(kind);
  if (!attr || index >= attr->args.size())
    return std::nullopt;
  if (!llvm::isUInt<32>(attr->args[index].integer))
    program.error(attr->loc, fmt::format("{} is out of range for this attribute", attr->args[index].integer));
  return attr->args[index].integer;
}

/// `tolerated` are letters that Direct3D 9 allowed here.
void ResourceDeclarer::checkRegisters(const ast::Decl &decl, llvm::StringRef letters,
                                      llvm::StringRef tolerated) {
  for (const ast::Register &given : decl.annotations->registers) {
    const ast::Register *first = findRegister(decl, given.letter);
    if (given.letter != 0 && !letters.contains(given.letter) && !tolerated.contains(given.letter))
      program.error(given.loc, fmt::format("'{}' is bound to a '{}' register; change this letter",
                                           decl.name.str(), letters.front()));
    else if (first->number != given.number || (first->space && given.space && first->space != given.space))
      program.error(given.loc, fmt::format("'{}' is given two different registers of one class; keep one",
                                           decl.name.str()));
  }
}

void ResourceDeclarer::bind(ir::Global *global, const ast::Decl &decl, Taken &taken, bool isEmbedded) {
  ir::ResourceInfo &info = global->resource;
  ResourceClass resourceClass = global->attributes().resourceClass;
  const ast::Register *given = findRegister(decl, registerLetter(resourceClass));
  uint32_t &inClass = taken.registers[static_cast<unsigned>(resourceClass)];
  // Vulkan numbers all the resources of a variable in one run from its register, if it has only one.
  llvm::ArrayRef<ast::Register> registers = decl.annotations->registers;
  bool isOneRun = program.target.hasDescriptorSets() && registers.size() == 1 && registers[0].letter != 0;
  // A texture may have an 's' register and a sampler a 't' register, as in Direct3D 9.
  if (isOneRun || (!given && !isEmbedded && !registers.empty() && registers[0].letter != 0))
    given = &registers[0];
  if (given)
    info.registerSlot = given->number + (isOneRun ? taken.bindings : inClass);
  if (size_t written = given ? RegisterLetters.find(given->letter) : llvm::StringRef::npos;
      written != llvm::StringRef::npos && ResourceClass(written) != resourceClass)
    info.registerClass = ResourceClass(written);
  if (const ast::Register *spaced = given && given->space ? given : findRegister(decl, 0))
    info.registerSpace = spaced->space;
  if (auto binding = attrNumber(decl, AttrKind::VkBinding))
    info.vulkanBinding = *binding + taken.bindings;
  info.vulkanSet = attrNumber(decl, AttrKind::VkBinding, 1);
  info.vulkanCounterBinding = attrNumber(decl, AttrKind::VkCounterBinding);
  inClass += global->descriptorCount();
  taken.bindings += global->descriptorCount();
}

void ResourceDeclarer::describe(ir::Global *global, const ast::Type *type, const ast::Decl &site) {
  ir::ResourceInfo &info = global->resource;
  const ir::ResourceAttributes &attributes = global->attributes();
  info.coherent = type->innermost()->isGloballyCoherent;
  info.reorderCoherent = type->innermost()->isReorderCoherent && !info.coherent;
  info.combinedImageSampler = site.attr(AttrKind::VkCombinedImageSampler) != nullptr;
  info.inputAttachmentIndex = attrNumber(site, AttrKind::VkInputAttachmentIndex);
  global->decorations = program.decorations(site);
  if (const ast::Attr *format = site.attr(AttrKind::VkImageFormat)) {
    info.imageFormat = format->args[0].string.lower();
    if (!attributes.hasTexels())
      program.error(format->loc, "vk::image_format applies only to textures and typed buffers");
  }
  if (info.inputAttachmentIndex && attributes.dimension != ir::Dimension::Subpass)
    program.error(site.loc, "vk::input_attachment_index applies only to SubpassInput and SubpassInputMS");
  if (site.attr(AttrKind::VkCounterBinding) &&
      (attributes.dimension != ir::Dimension::Structured || !attributes.isWritable()))
    program.error(site.loc, "vk::counter_binding applies only to writable structured buffers");
}

const ir::Type *ResourceDeclarer::resourceTypeOf(const ast::VarDecl *var) {
  const ir::Type *type = program.typeOf(var);
  const ast::Type *contents = intrinsics::bufferContents(var->type);
  if (!contents || !markedBlockKind(*var) || !program.types.lowerData(contents))
    return type;
  ir::ResourceAttributes attributes = *type->resource;
  attributes.layout = program.types.layoutOf(contents, program.types.pushConstantMemory());
  return module.resourceType(attributes);
}

void ResourceDeclarer::declareResource(const ast::VarDecl *var) {
  ir::Global *global = module.createGlobal(qualifiedName(*var), resourceTypeOf(var), ir::Space::Resource,
                                           program.locate(var->loc));
  program.uniforms[var].global = global;
  global->mangledName = mangle(program, var);
  const ir::ResourceAttributes &attributes = global->attributes();
  bool isTexture = attributes.resourceClass == ResourceClass::SRV &&
                   attributes.dimension >= ir::Dimension::Texture1D &&
                   attributes.dimension <= ir::Dimension::TextureCube;
  char letter = registerLetter(attributes.resourceClass);
  checkRegisters(*var, {&letter, 1}, isTexture ? "s" : letter == 's' ? "t" : "");
  if (var->annotations->packOffset)
    program.error(var->annotations->packOffset->loc, "packoffset does not apply to a resource");
  describe(global, var->type, *var);
  Taken taken;
  bind(global, *var, taken);

  const ast::Type *contents = intrinsics::bufferContents(var->type->innermost());
  if (!contents || !program.types.lower(contents)->hasHandles)
    return;
  if (var->type->isArray())
    program.error(var->loc, "an array of constant buffers cannot hold resources");
  else
    declareEmbedded(var, contents, *var, global->name, taken);
}

/// Each resource in a struct is a global of its own, named by its path.
void ResourceDeclarer::declareEmbedded(const ast::VarDecl *var, const ast::Type *type, const ast::Decl &site,
                                       const std::string &name, Taken &taken) {
  const ir::Type *lowered = program.types.lower(type);
  // Each resource has a global, and later a binding, a record in the output and a line of reflection.
  if (!lowered->hasHandles || program.diagnostics.hasErrors() ||
      !program.hasRoomFor(var->loc, "declaring the resources within this variable",
                          4 * (sizeof(ir::Global) + name.size())))
    return;
  if (type->isUnsizedArray()) {
    program.error(var->loc, fmt::format("'{}' holds resources within structs, so its arrays need sizes",
                                        var->name.str()));
  } else if (program.isOneResource(type)) {
    ir::Global *global = module.createGlobal(name, lowered, ir::Space::Resource, program.locate(var->loc));
    program.uniforms[var].embedded.push_back(global);
    describe(global, type, site);
    bind(global, *var, taken, /*isEmbedded=*/true);
  } else if (type->isArray()) {
    for (uint32_t i = 0; i < type->count && !program.diagnostics.hasErrors(); ++i)
      declareEmbedded(var, type->element, site, fmt::format("{}.{}", name, i), taken);
  } else if (type->isStruct()) {
    for (const types::Part &part : program.types.parts(type->structDecl))
      declareEmbedded(var, part.type, part.field ? *part.field : site,
                      part.field ? name + "." + part.field->name.str() : name, taken);
  } else {
    program.error(var->loc, fmt::format("a '{}' cannot be part of a global variable that is not static",
                                        toString(type)));
  }
}

ir::Global *ResourceDeclarer::createBlock(llvm::StringRef name, ast::Loc loc, const ir::Layout *layout,
                                          BlockKind kind, ResourceClass resourceClass) {
  const ir::Type *type = module.resourceType({.resourceClass = resourceClass,
                                              .dimension = ir::Dimension::Block,
                                              .contained = layout->structType,
                                              .layout = layout});
  ir::Global *global = module.createGlobal(name, type, ir::Space::Resource, program.locate(loc));
  global->resource.blockKind = kind;
  if (kind == BlockKind::PushConstant && std::exchange(hasPushConstants, true) && !program.isLibrary())
    program.error(loc, "this is a second block of push constants; move its members into the first");
  return global;
}

void ResourceDeclarer::declareVulkanBlock(const ast::VarDecl *var, BlockKind kind) {
  const ast::Type *contents = intrinsics::bufferContents(var->type);
  const ast::Type *type = contents ? contents : var->type;
  if (!type->isStruct() || program.types.lower(type)->hasHandles)
    return program.error(
        var->loc, fmt::format("'{}' must be a struct of plain data to be a push constant or a shader record",
                              var->name.str()));
  if (var->attr(AttrKind::VkBinding))
    program.error(var->loc, "a push constant or a shader record cannot have a vk::binding");
  Uniform &uniform = program.uniforms[var];
  uniform.kind = contents ? Uniform::Kind::Direct : Uniform::Kind::WholeBlock;
  uniform.global =
      createBlock(qualifiedName(*var), var->loc,
                  program.types.layoutOf(type, program.types.pushConstantMemory()), kind, ResourceClass::CBV);
}

void ResourceDeclarer::declareSpecConstant(const ast::VarDecl *var, const ast::Attr &id) {
  ir::Value *initial = var->init && var->type->isScalar() ? program.constants.valueOf(var->init) : nullptr;
  if (!initial)
    return program.error(var->loc,
                         "a specialization constant must be a scalar with a constant default value");
  ir::Global *global = module.createGlobal(qualifiedName(*var), initial->type, ir::Space::SpecConstant,
                                           program.locate(var->loc));
  global->initializer = initial;
  global->specId = id.args[0].integer;
  program.uniforms[var].global = global;
}

/// Whether it takes bytes in its cbuffer, or in $Globals.
bool ResourceDeclarer::isBlockMember(const ast::VarDecl *var) {
  if (var->storage != ast::Storage::Uniform || intrinsics::isResource(var->type->innermost()) ||
      vulkanBlockKind(*var) || var->attr(AttrKind::VkConstantId) || isInlineSpirv(var))
    return false;
  program.types.loc = var->loc;
  return program.types.lowerData(var->type) != nullptr;
}

std::optional<uint32_t> ResourceDeclarer::givenOffset(const ast::VarDecl *var, BlockKind kind) {
  std::optional<uint64_t> offset;
  if (program.types.vulkanOffset(*var))
    offset = attrNumber(*var, AttrKind::VkOffset);
  const std::optional<ast::PackOffset> &packed = var->annotations->packOffset;
  if (packed && packed->component != 0 && !var->type->isScalar() && !var->type->isVector())
    program.error(packed->loc,
                  "the packoffset of a matrix, an array or a struct must be the start of a register");
  else if (packed && packed->component != 0 && packed->component + var->type->components() > 4)
    program.error(packed->loc,
                  fmt::format("this packoffset makes '{}' cross the end of a register", var->name.str()));
  else if (packed && !offset)
    offset = uint64_t(packed->row) * 16 + packed->component * 4;

  if (var->type->innermost()->isNumeric())
    checkRegisters(*var, "c", "bi");
  if (const ast::Register *given = kind == BlockKind::Globals ? findRegister(*var, 'c') : nullptr) {
    if (given->space)
      program.error(given->loc,
                    "a 'c' register is an offset in $Globals, which has no spaces; remove the space");
    offset = offset.value_or(uint64_t(given->number) * 16);
  }
  if (offset > layout::MaxSize) {
    program.error(var->loc, fmt::format("the offset of '{}' is past the limit on a buffer's size, {} bytes",
                                        var->name.str(), layout::MaxSize));
    return std::nullopt;
  }
  return offset;
}

ir::Global *ResourceDeclarer::declareBlock(llvm::StringRef name, ast::Loc loc,
                                           llvm::ArrayRef<const ast::VarDecl *> variables, BlockKind kind,
                                           ResourceClass resourceClass, Memory memory) {
  ir::StructInfo info{.name = name.str()};
  llvm::SmallVector<types::Declared, 16> members;
  for (const ast::VarDecl *var : variables) {
    ir::StructMember &member = info.members.emplace_back(program.types.memberFor(*var, var->type));
    member.type = program.types.lowerData(var->type);
    members.push_back({var, var->type, givenOffset(var, kind)});
    if (markedBlockKind(*var))
      members.back().memory = program.types.pushConstantMemory();
    if (var->type->isUnsizedArray())
      program.error(var->loc,
                    fmt::format("'{}' is in a constant buffer, so its array needs a size", var->name.str()));
    if (var->attr(AttrKind::VkBinding) && !containsObject(var->type))
      program.error(var->loc, fmt::format("'{}' is part of '{}', so it cannot have a vk::binding",
                                          var->name.str(), name.str()));
  }
  // A vk::offset moves the members after it along, as it does in a struct.
  bool hasVulkanOffsets =
      llvm::any_of(variables, [&](const ast::VarDecl *var) { return program.types.vulkanOffset(*var); });
  const ir::Layout *layout =
      program.types.layoutOf(module.structType(std::move(info)), members, memory,
                             hasVulkanOffsets ? layout::Placement::Struct : layout::Placement::Block);
  ir::Global *global = createBlock(name, loc, layout, kind, resourceClass);
  for (auto [index, var] : llvm::enumerate(variables)) {
    if (var->storage == ast::Storage::GroupShared)
      continue;
    Uniform &uniform = program.uniforms[var];
    uniform.kind = Uniform::Kind::BlockMember;
    uniform.global = global;
    uniform.member = index;
  }
  return global;
}

void ResourceDeclarer::declareBuffer(const ast::BufferDecl *buffer) {
  llvm::SmallVector<const ast::VarDecl *, 16> variables;
  for (const ast::VarDecl *var : buffer->members) {
    // As in DXC, it takes bytes here that nothing reads, and so moves the members after it.
    if (var->storage == ast::Storage::GroupShared) {
      program.types.loc = var->loc;
      if (!containsLongVector(var->type) && program.types.lowerData(var->type))
        variables.push_back(var);
      continue;
    }
    if (!program.target.hasDescriptorSets() && containsObject(var->type))
      postponed.push_back(var);
    else
      declareVariable(var);
    if (isBlockMember(var))
      variables.push_back(var);
  }
  checkRegisters(*buffer, buffer->isTextureBuffer ? "t" : "b");
  if (variables.empty())
    return;
  auto isPacked = [](const ast::VarDecl *var) { return var->annotations->packOffset.has_value(); };
  if (llvm::any_of(variables, isPacked) && !llvm::all_of(variables, isPacked))
    program.warning(
        buffer->loc, "packoffset-mix",
        "only some members have a packoffset, so the others go after all of those; give one to each");
  Memory memory = markedBlockKind(*buffer)  ? program.types.pushConstantMemory()
                  : buffer->isTextureBuffer ? program.types.textureBufferMemory()
                                            : Memory::Constants;
  ir::Global *global = declareBlock(
      buffer->name, buffer->loc, variables, vulkanBlockKind(*buffer).value_or(BlockKind::Members),
      buffer->isTextureBuffer ? ResourceClass::SRV : ResourceClass::CBV, memory);
  if (buffer->parent && program.isLibrary() && program.target.has(Feature::Linking))
    global->mangledName = qualifiedName(*buffer);
  Taken taken;
  bind(global, *buffer, taken);
}

void ResourceDeclarer::declareGlobals() {
  llvm::SmallVector<const ast::VarDecl *, 16> variables;
  for (const ast::Decl *decl : program.context.unit.globals)
    if (const auto *var = dyn_cast<ast::VarDecl>(decl); var && !var->buffer && isBlockMember(var))
      variables.push_back(var);
  declareBlock("$Globals", variables.front()->loc, variables, BlockKind::Globals, ResourceClass::CBV,
               Memory::Constants);
}

/// Declares all of a variable but its bytes in a cbuffer or $Globals.
void ResourceDeclarer::declareVariable(const ast::VarDecl *var) {
  program.types.loc = var->loc;
  const ast::Type *innermost = var->type->innermost();
  if (const ast::Attr *id = var->attr(AttrKind::VkConstantId)) {
    declareSpecConstant(var, *id);
  } else if (auto kind = vulkanBlockKind(*var)) {
    declareVulkanBlock(var, *kind);
  } else if (intrinsics::isResource(innermost)) {
    declareResource(var);
  } else if (isStream(innermost) || isPatch(innermost)) {
    program.error(var->loc, fmt::format("a '{}' can only be a parameter", toString(innermost)));
  } else if (!isInlineSpirv(var) && program.types.lower(var->type)->hasHandles) {
    program.uniforms[var].kind = Uniform::Kind::BlockMember;
    Taken taken;
    declareEmbedded(var, var->type, *var, qualifiedName(*var), taken);
  }
}

void ResourceDeclarer::run() {
  for (const ast::Decl *decl : program.context.unit.globals) {
    const auto *var = dyn_cast<ast::VarDecl>(decl);
    if (!var) {
      declareBuffer(llvm::cast<ast::BufferDecl>(decl));
    } else if (var->storage == ast::Storage::Uniform && !var->buffer) {
      if (!hasGlobals && isBlockMember(var)) {
        hasGlobals = true;
        declareGlobals();
      }
      declareVariable(var);
    }
  }
  // Direct3D gives registers to the resources that cbuffers declare after all others.
  for (const ast::VarDecl *var : postponed)
    declareVariable(var);
}

} // namespace

void declareResources(ProgramLowering &program) { ResourceDeclarer(program).run(); }

} // namespace hlslc::lower
