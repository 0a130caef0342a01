// The shader's descriptor, its inputs and its resources.
#include "backends/llvm/cpu_translator.h"

#include "backends/llvm/cpu.h"
#include "ir/core/address.h"

#include <fmt/core.h>

namespace hlslc::native {

using ir::Op;
using ir::ScalarKind;

namespace {

char registerLetter(const ir::ResourceAttributes &attributes) {
  return "tubs"[size_t(attributes.resourceClass)];
}

/// The runtime gives every component of a texel as 32 bits, unless it has 64.
ScalarKind texelKind(ScalarKind kind) {
  if (ir::bitWidth(kind) == 64)
    return kind;
  return ir::isFloat(kind) ? ScalarKind::F32 : ir::isSigned(kind) ? ScalarKind::I32 : ScalarKind::U32;
}

} // namespace

llvm::CallInst *CpuTranslator::callRuntime(size_t offset, llvm::Type *result,
                                           llvm::ArrayRef<llvm::Value *> arguments) {
  llvm::SmallVector<llvm::Type *> parameters;
  for (const llvm::Value *argument : arguments)
    parameters.push_back(argument->getType());
  auto *callee = llvm::cast<llvm::LoadInst>(pointer(group, offset));
  callee->setMetadata(llvm::LLVMContext::MD_invariant_load, llvm::MDNode::get(output.getContext(), {}));
  llvm::CallInst *call =
      builder.CreateCall(llvm::FunctionType::get(result, parameters, false), callee, arguments);
  call->setDoesNotThrow();
  call->addFnAttr(llvm::Attribute::WillReturn);
  return call;
}

llvm::Value *CpuTranslator::widen(llvm::Value *value) {
  return builder.CreateZExt(
      builder.CreateBitCast(value, builder.getIntNTy(value->getType()->getScalarSizeInBits())),
      builder.getInt64Ty());
}

llvm::Value *CpuTranslator::narrow(llvm::Value *bits, ScalarKind kind) {
  return builder.CreateBitCast(builder.CreateTrunc(bits, builder.getIntNTy(ir::bitWidth(kind))),
                               scalarType(kind));
}

Scalars CpuTranslator::unsupported(const ir::Value &value, const std::string &what) {
  diagnostics.error(value.loc, "the cpu target does not support " + what);
  return zeros(value.type);
}

llvm::Value *CpuTranslator::findResource(char kind, uint32_t space, llvm::Value *slot) {
  llvm::CallInst *found = callRuntime(offsetof(hlslc_cpu_group, find), builder.getPtrTy(),
                                      {group, builder.getInt32(kind), builder.getInt32(space), slot});
  found->setDoesNotAccessMemory(); // Bindings are fixed during a dispatch, so the search may leave loops.
  return found;
}

CpuTranslator::Buffer CpuTranslator::bufferOf(llvm::Value *handle) {
  return {pointer(handle, offsetof(hlslc_cpu_resource, data)),
          builder.CreateLoad(builder.getInt64Ty(), field(handle, offsetof(hlslc_cpu_resource, size)))};
}

/// Fills in the position of `texel` from an op whose first operands are a handle and coordinates.
llvm::Value *CpuTranslator::describeTexel(const ir::Value &access, const ir::Value *offset,
                                          const ir::Value *mip) {
  const ir::ResourceAttributes &attributes = *access.operand(0)->type->resource;
  if (attributes.multisampled)
    unsupported(access, "multisampled textures");
  Scalars coordinates = get(access.operand(1)), offsets = get(offset);
  llvm::Value *zero = builder.getInt32(0);
  auto set = [&](size_t at, llvm::Value *value) { builder.CreateStore(value, field(texel, at)); };
  set(offsetof(hlslc_cpu_texel, layer), attributes.arrayed ? coordinates.pop_back_val() : zero);
  set(offsetof(hlslc_cpu_texel, mip), mip->isNone() ? zero : scalar(mip));
  set(offsetof(hlslc_cpu_texel, is_buffer), builder.getInt32(attributes.dimension == ir::Dimension::Buffer));
  coordinates.resize(3, zero);
  offsets.resize(3, zero);
  for (size_t axis = 0; axis < 3; ++axis)
    set(offsetof(hlslc_cpu_texel, position) + 4 * axis, builder.CreateAdd(coordinates[axis], offsets[axis]));
  return scalar(access.operand(0));
}

llvm::Value *CpuTranslator::bufferSize(const ir::Value *handle) {
  const ir::ResourceAttributes &attributes = *handle->type->resource;
  llvm::Value *resource = scalar(handle);
  llvm::Value *unit =
      builder.getInt32(attributes.dimension == ir::Dimension::Structured ? attributes.layout->stride : 1);
  if (attributes.hasTexels()) {
    llvm::Value *componentSize =
        builder.CreateAnd(word(resource, offsetof(hlslc_cpu_resource, format)), 0xFF);
    unit = builder.CreateMul(componentSize, word(resource, offsetof(hlslc_cpu_resource, components)));
  }
  unit = widen(arithmetic(Op::Max, ScalarKind::U32, {unit, builder.getInt32(1)}));
  return narrow(builder.CreateUDiv(bufferOf(resource).size, unit), ScalarKind::U32);
}

Scalars CpuTranslator::textureSize(const ir::Value &value) {
  const ir::ResourceAttributes &attributes = *value.operand(0)->type->resource;
  llvm::Value *resource = scalar(value.operand(0));
  llvm::Value *mip = builder.getInt32(0);
  if (value.is(Op::TextureSize) && !value.operand(1)->isNone())
    mip = arithmetic(Op::Min, ScalarKind::U32, {scalar(value.operand(1)), builder.getInt32(31)});
  auto atLeastOne = [&](llvm::Value *count) {
    return arithmetic(Op::Max, ScalarKind::U32, {count, builder.getInt32(1)});
  };
  if (value.is(Op::TextureLevels))
    return {atLeastOne(word(resource, offsetof(hlslc_cpu_resource, mips)))};
  Scalars result;
  for (size_t axis = 0; axis < value.type->width() - attributes.arrayed; ++axis)
    result.push_back(
        atLeastOne(builder.CreateLShr(word(resource, offsetof(hlslc_cpu_resource, width) + 4 * axis), mip)));
  if (attributes.arrayed) {
    llvm::Value *faces = builder.getInt32(attributes.dimension == ir::Dimension::TextureCube ? 6 : 1);
    result.push_back(
        atLeastOne(builder.CreateUDiv(word(resource, offsetof(hlslc_cpu_resource, layers)), faces)));
  }
  return result;
}

Scalars CpuTranslator::emitResourceOp(const ir::Value &value) {
  auto component = [&](size_t index) { return field(texel, offsetof(hlslc_cpu_texel, value) + 8 * index); };
  const ir::Value *none = source.none();
  Scalars result;
  switch (value.op) {
  case Op::TexelRef:
    return {callRuntime(offsetof(hlslc_cpu_group, locate), builder.getPtrTy(),
                        {describeTexel(value, none, none), texel})};
  case Op::TexelLoad: {
    callRuntime(offsetof(hlslc_cpu_group, load), builder.getVoidTy(),
                {describeTexel(value, value.operand(2), value.operand(3)), texel});
    ScalarKind kind = value.type->scalar;
    for (size_t index = 0; index < value.type->leafCount; ++index)
      result.push_back(
          convert(narrow(builder.CreateLoad(builder.getInt64Ty(), component(index)), texelKind(kind)),
                  texelKind(kind), kind));
    return result;
  }
  case Op::TexelStore: {
    Scalars stored = get(value.operand(2));
    ScalarKind kind = value.operand(2)->type->scalar;
    for (size_t index = 0; index < 4; ++index)
      builder.CreateStore(widen(convert(stored[index < stored.size() ? index : 0], kind, texelKind(kind))),
                          component(index));
    callRuntime(offsetof(hlslc_cpu_group, store), builder.getVoidTy(),
                {describeTexel(value, none, none), texel});
    return {};
  }
  case Op::CounterIncrement:
  case Op::CounterDecrement: {
    llvm::Value *step = builder.getInt32(value.is(Op::CounterIncrement) ? 1 : ~0U);
    llvm::Value *old = builder.CreateAtomicRMW(
        llvm::AtomicRMWInst::Add, field(scalar(value.operand(0)), offsetof(hlslc_cpu_resource, counter)),
        step, llvm::Align(4), llvm::AtomicOrdering::SequentiallyConsistent);
    return {value.is(Op::CounterIncrement) ? old : builder.CreateAdd(old, step)};
  }
  case Op::BufferSize: return {bufferSize(value.operand(0))};
  default: return textureSize(value);
  }
}

Scalars CpuTranslator::emitMachineOp(const ir::Value &value) {
  switch (value.op) {
  case Op::Handle: {
    const ir::Global &global = *value.operand(0)->asGlobal();
    return {findResource(registerLetter(global.attributes()),
                         global.resource.binding.value_or(ir::Binding()).space, registerOf(value))};
  }
  case Op::HeapHandle:
    if (ir::indexesSamplerHeap(&value))
      return unsupported(value, "SamplerDescriptorHeap");
    return {findResource('h', 0, scalar(value.operand(0)))};
  case Op::TexelRef:
  case Op::TexelLoad:
  case Op::TexelStore:
  case Op::CounterIncrement:
  case Op::CounterDecrement:
  case Op::BufferSize:
  case Op::TextureSize:
  case Op::TextureLevels: return emitResourceOp(value);
  case Op::Status: return {builder.getInt32(1)};
  case Op::IsResident: return {builder.getTrue()};
  case Op::IsHelperLane: return {builder.getFalse()};
  case Op::SystemQuery:
    return {value.immAs<ir::Query>() == ir::Query::WaveLaneCount ? builder.getInt32(waveSize) : ownLane()};
  case Op::Barrier:
    if (value.imm & ir::BarrierSyncGroup)
      stop();
    return {};
  case Op::Sample:
  case Op::SampleLevel:
  case Op::SampleGrad:
  case Op::Gather:
  case Op::GatherOffsets:
  case Op::GatherRaw:
  case Op::LevelOfDetail:
  case Op::WriteFeedback: return unsupported(value, "sampling a texture; Load and [] read its texels");
  case Op::TextureSamples:
  case Op::SamplePosition: return unsupported(value, "multisampled textures");
  case Op::RayQueryCreate: return unsupported(value, "ray queries");
  default:
    if (value.effect() == ir::Effect::Wave || value.effect() == ir::Effect::Derivative)
      return emitWaveOp(value);
    bool isOfRayQuery = !value.operands.empty() && value.operand(0)->is(Op::RayQueryCreate);
    return isOfRayQuery ? zeros(value.type)
                        : unsupported(value, "the operation '" + ir::opInfo(value.op).name.str() + "'");
  }
}

llvm::Value *CpuTranslator::systemValue(const ir::Global &input) {
  size_t offset = offsetof(hlslc_cpu_thread, group_index);
  switch (input.interface.elements[0].systemValue) {
  case ir::SystemValue::DispatchThreadID: offset = offsetof(hlslc_cpu_thread, dispatch_thread_id); break;
  case ir::SystemValue::GroupID: offset = offsetof(hlslc_cpu_thread, group_id); break;
  case ir::SystemValue::GroupThreadID: offset = offsetof(hlslc_cpu_thread, group_thread_id); break;
  default: break;
  }
  ScalarKind kind = input.valueType()->withoutArrays()->scalar;
  llvm::Value *variable = newVariable(memoryType(input.valueType()), input.name);
  for (size_t axis = 0; axis < std::min<uint64_t>(input.valueType()->leafCount, 3); ++axis)
    builder.CreateStore(convert(word(thread, offset + 4 * axis), ScalarKind::U32, kind),
                        builder.CreateConstGEP1_32(scalarType(kind), variable, axis));
  return variable;
}

void CpuTranslator::placeGlobals() {
  llvm::Value *shared = pointer(group, offsetof(hlslc_cpu_group, shared_memory));
  for (const ir::Global *global : source.globals) {
    if (global->space() == ir::Space::Resource || (global->initializer && global->isConstant))
      continue;
    llvm::Type *type = memoryType(global->valueType());
    if (global->space() == ir::Space::Input && !global->interface.elements.empty()) {
      addresses[global] = systemValue(*global);
    } else if (global->space() == ir::Space::Workgroup) {
      addresses[global] = field(shared, sharedSize);
      sharedSize += llvm::alignTo(output.getDataLayout().getTypeAllocSize(type), 8);
    } else {
      addresses[global] = newVariable(type, global->name);
      builder.CreateStore(
          constantOf(global->initializer ? global->initializer : source.undef(global->valueType())),
          addresses[global]);
    }
  }
}

/// An array of hlslc_cpu_requirement. Elements of resource arrays may be left unbound, like null descriptors.
llvm::Constant *CpuTranslator::requirements(uint64_t &count) {
  llvm::Type *i32 = builder.getInt32Ty();
  auto *type = llvm::StructType::get(builder.getPtrTy(), i32, i32, i32, i32);
  llvm::SmallVector<llvm::Constant *> rows;
  for (const ir::Global *global : source.globals) {
    if (global->space() != ir::Space::Resource || !global->resource.used || global->valueType()->isArray())
      continue;
    ir::Binding binding = global->resource.binding.value_or(ir::Binding());
    char letter = registerLetter(global->attributes());
    bool needsFormat = global->attributes().hasTexels();
    std::string error = fmt::format("'{}' needs a resource{} at {}{}, space {}", global->name,
                                    needsFormat ? " with a format" : "", letter, binding.slot, binding.space);
    rows.push_back(llvm::ConstantStruct::get(
        type, builder.CreateGlobalString(error, "if_unbound", 0, &output), builder.getInt32(letter),
        builder.getInt32(binding.space), builder.getInt32(binding.slot), builder.getInt32(needsFormat)));
  }
  count = rows.size();
  llvm::Constant *table = llvm::ConstantArray::get(llvm::ArrayType::get(type, count), rows);
  return new llvm::GlobalVariable(output, table->getType(), true, llvm::GlobalValue::PrivateLinkage, table,
                                  "requirements");
}

void CpuTranslator::run(llvm::StringRef symbol) {
  // Made first, so that no other symbol can take its name.
  llvm::Type *i32 = builder.getInt32Ty(), *i64 = builder.getInt64Ty(), *ptr = builder.getPtrTy();
  auto *shaderType = llvm::StructType::get(i32, i32, i32, i32, i32, i32, i64, i64, ptr, ptr, ptr);
  auto *shader =
      new llvm::GlobalVariable(output, shaderType, true, llvm::GlobalValue::ExternalLinkage, nullptr, symbol);

  llvm::Function *start =
      llvm::Function::Create(llvm::FunctionType::get(builder.getVoidTy(), ptr, false),
                             llvm::GlobalValue::InternalLinkage, "shader." + entry.name, output);
  beginFunction(start, *entry.function);
  thread = start->getArg(0);
  findStops();
  if (hasStops)
    beginCoroutine();
  group = pointer(thread, offsetof(hlslc_cpu_thread, group));
  texel = newVariable(llvm::ArrayType::get(i64, sizeof(hlslc_cpu_texel) / 8), "texel");
  placeGlobals();
  emitBody(*entry.function);

  auto [x, y, z] = entry.threadGroupSize;
  bool hasSquareQuads = needsQuadLayout && x % 2 == 0 && y % 2 == 0;
  uint64_t count = 0;
  llvm::Constant *needed = requirements(count);
  llvm::Constant *resume = hasStops ? defineResume() : llvm::Constant::getNullValue(ptr);
  if (hasStops && source.debug.keepsValues)
    start = defineStart(start, llvm::cast<llvm::Function>(resume));
  shader->setInitializer(llvm::ConstantStruct::get(
      shaderType, builder.getInt32(HLSLC_CPU_VERSION), builder.getInt32(waveSize), builder.getInt32(x),
      builder.getInt32(y), builder.getInt32(z), builder.getInt32(hasSquareQuads),
      builder.getInt64(sharedSize), builder.getInt64(count), needed, start, resume));
}

} // namespace hlslc::native
