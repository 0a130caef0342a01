// What only Vulkan has: device addresses, clocks, execution modes and printf.
#include "frontend/intrinsics/table.h"

#include <fmt/core.h>
#include <llvm/ADT/SmallPtrSet.h>

#include <bit>

namespace hlslc::intrinsics {
namespace {

using ir::Op;
using ir::Value;

bool isPointer(const ObjectInfo &object) { return object.kind == ObjectKind::BufferPointer; }

/// `alignment` is the index of that optional argument.
Value *addressedRef(const Site &site, const ast::Type *type, unsigned alignment) {
  if (!site.call.templateArgs.empty())
    type = site.call.templateArgs[0].type;
  uint32_t bytes = alignment < site.args.size() ? site.constantArg(alignment, "alignment").value_or(4) : 4;
  if (!std::has_single_bit(bytes))
    site.fail("this alignment is no power of two, such as 4, 8 or 16");
  return site.builder.deviceRef(site[0], site.host.lowerType(type), site.host.deviceLayout(type), bytes);
}

Value *emitAddressedLoad(const Site &site) {
  return site.builder.load(addressedRef(site, site.call.type, 1));
}

Value *emitAddressedStore(const Site &site) {
  site.builder.store(addressedRef(site, site.call.args[1]->type, 2), site[1]);
  return nullptr;
}

bool checkAddressedType(const Candidate &candidate) {
  const Call &call = candidate.call;
  const ast::Type *type = candidate.name == "vk::RawBufferStore" ? call.parameters[1].type : call.result;
  return (isPlainData(type) && !type->isUnsizedArray()) ||
         candidate.refuse(
             fmt::format("'{}' needs plain data, not '{}'", candidate.name.str(), toString(type)));
}

Value *emitPointee(const Site &site) {
  llvm::ArrayRef<ast::TemplateArg> pointer = site.call.object->type->args;
  const ir::Layout *layout = site.host.deviceLayout(pointer[0].type);
  return site.builder.deviceRef(site.object, site.type, layout,
                                pointer[1].value ? uint32_t(pointer[1].value) : layout->alignment);
}

bool checkPointee(const Candidate &candidate) {
  return isPlainData(candidate.call.result) ||
         candidate.refuse(
             fmt::format("'{}' is incomplete, or is not plain data", toString(candidate.call.result)));
}

/// Every pointer is the same uint64.
Value *emitPointerCast(const Site &site) { return site[0]; }

bool typePointerCast(const Candidate &candidate) {
  const ast::Type *from = candidate.arguments.values[0]->type;
  llvm::SmallVector<ast::TemplateArg, 2> args(candidate.arguments.templateArgs);
  if (args.size() == 1)
    args.push_back(from->args[1]);
  const ast::Type *to = makeObjectType(candidate.context, from->object, args, candidate.failure);
  if (!to)
    return candidate.refuse(candidate.failure.message);
  if (to->args[1].value > from->args[1].value)
    return candidate.refuse("a pointer cast cannot raise the alignment");
  candidate.call.result = to;
  return true;
}

bool typeStaticPointerCast(const Candidate &candidate) {
  if (!typePointerCast(candidate))
    return false;
  const ast::Type *pointee = candidate.arguments.values[0]->type->args[0].type;
  while (!sameType(pointee, candidate.call.result->args[0].type)) {
    if (!pointee->isStruct() || !pointee->structDecl->base)
      return candidate.refuse("'vk::static_pointer_cast' casts only to the same type or to a base class");
    pointee = pointee->structDecl->base->type;
  }
  return true;
}

Value *emitReadClock(const Site &site) {
  return site.builder.emit(Op::ReadClock, site.type, {}, site.constantArg(0, "scope").value_or(0));
}

Value *emitExecutionMode(const Site &site) {
  ir::SpirvAnnotation mode{site.constantArg(0, "mode").value_or(0)};
  for (unsigned i = 1; i < site.args.size(); ++i)
    mode.literals.push_back(site.constantArg(i, "operands").value_or(0));
  site.host.addExecutionMode(std::move(mode));
  return nullptr;
}

Value *emitExecutionModeId(const Site &site) {
  ir::SpirvAnnotation mode{site.constantArg(0, "mode").value_or(0)};
  for (unsigned i = 1; i < site.args.size(); ++i) {
    Value *id = site[i];
    if (id->is(Op::Load) && id->operand(0)->type->space == ir::Space::SpecConstant)
      id = id->operand(0);
    else if (!id->isConstant())
      id = site.module.uint32(site.constantArg(i, "operands").value_or(0));
    mode.ids.push_back(id);
  }
  site.host.addExecutionMode(std::move(mode));
  return nullptr;
}

Value *emitPrintf(const Site &site) {
  if (const TargetDescription &target = *site.host.language().target; !target.has(Feature::Printf))
    return site.fail(target.fault("has no 'printf'"));
  const ast::Expr *format = site.call.args[0];
  llvm::SmallPtrSet<const ast::VarDecl *, 2> followed;
  while (const auto *reference = llvm::dyn_cast_if_present<ast::VarRefExpr>(format))
    format = followed.insert(reference->var).second ? reference->var->init : nullptr;
  const auto *text = llvm::dyn_cast_if_present<ast::StringExpr>(format);
  if (!text)
    return site.fail("the format of 'printf' must be a constant string");
  for (const Value *value : site.args.drop_front())
    if (!value->type->isScalar() && (!value->type->isVector() || value->type->isLongVector()))
      return site.fail("'printf' prints only scalars and vectors of up to four components");
  Value *print = site.builder.emit(Op::Printf, site.type, site.args.drop_front());
  print->text = site.module.save(text->text);
  return nullptr;
}

constexpr Intrinsic Rows[] = {
    {"vk::RawBufferLoad",
     "template(uint64 | uint)",
     {emitAddressedLoad, Op::DeviceRef},
     nullptr,
     checkAddressedType},
    {"vk::RawBufferStore",
     "void(uint64, template | uint)",
     {emitAddressedStore, Op::DeviceRef},
     nullptr,
     checkAddressedType},
    {"Get", "ref element()", {emitPointee, Op::DeviceRef}, isPointer, checkPointee},
    {"vk::static_pointer_cast", "template(pointer)", emitPointerCast, nullptr, typeStaticPointerCast},
    {"vk::reinterpret_pointer_cast", "template(pointer)", emitPointerCast, nullptr, typePointerCast},
    {"vk::ReadClock", "uint64(uint)", {emitReadClock, Op::ReadClock}},
    {"vk::ext_execution_mode", "void(uint, ...)", emitExecutionMode},
    {"vk::ext_execution_mode_id", "void(uint, ...)", emitExecutionModeId},
    {"printf", "void(string, ...)", emitPrintf},
};

} // namespace

constexpr Table VulkanIntrinsics = Rows;

} // namespace hlslc::intrinsics
