#include "frontend/ast/constant.h"
#include "frontend/intrinsics/table.h"

#include <fmt/core.h>

namespace hlslc::intrinsics {
namespace {

Parameters parametersOf(const ast::BuiltinCallExpr &call) {
  return {intrinsic(call.intrinsic).signature, call.object ? call.object->type->object : nullptr};
}

} // namespace

ir::Value *Site::arg(Role role, unsigned skip) const {
  for (unsigned i = 0; i < std::min(args.size(), slots.size()); ++i)
    if (slots[i].role == role)
      return args[i + skip];
  return module.none();
}

void Site::give(ir::Value *ref, ir::Value *value) const {
  builder.store(ref, builder.convert(value, ref->type->element->scalar));
}

void Site::giveStatus(ir::Value *read) const { give(arg(Role::Status), builder.op(ir::Op::Status, {read})); }

ir::Value *Site::fail(const std::string &message) const {
  host.error(call.loc, message);
  return type->isVoid() ? nullptr : module.undef(type);
}

std::optional<uint32_t> Site::constantArg(unsigned index, llvm::StringRef what) const {
  if (std::optional<int64_t> value = ast::evaluateInteger(call.args[index]))
    return uint32_t(*value);
  host.error(call.args[index]->loc, fmt::format("the {} of '{}' must be a constant", what.str(),
                                                intrinsic(call.intrinsic).name.str()));
  return std::nullopt;
}

ir::Value *emitDirectly(const Site &site) {
  llvm::SmallVector<ir::Value *, 8> operands;
  if (site.object)
    operands.push_back(site.object);
  operands.append(site.args.begin(), site.args.end());
  return site.builder.emit(site.op, site.type, operands, site.imm);
}

Direction directionOf(const ast::BuiltinCallExpr &call, unsigned index) {
  Parameters parameters = parametersOf(call);
  return index < parameters.slots.size() ? parameters.slots[index].direction : Direction::In;
}

ir::Op principalOp(const ast::BuiltinCallExpr &call) { return intrinsic(call.intrinsic).lowering.op; }

bool replacesObject(const ast::BuiltinCallExpr &call) {
  return principalOp(call) == ir::Op::HitWithRecord || principalOp(call) == ir::Op::NodeComplete;
}

bool isPure(const ast::BuiltinCallExpr &call) {
  Parameters parameters = parametersOf(call);
  return !call.type->isVoid() && !ir::hasSideEffect(opInfo(intrinsic(call.intrinsic).lowering.op).effect) &&
         llvm::all_of(llvm::ArrayRef(parameters.slots).take_front(call.args.size()),
                      [](const Slot &slot) { return slot.direction == Direction::In; });
}

ir::Value *emitCall(Host &host, ir::Builder &builder, const ast::BuiltinCallExpr &call, ir::Value *object,
                    llvm::ArrayRef<ir::Value *> args) {
  const Lowering &lowering = intrinsic(call.intrinsic).lowering;
  Parameters parameters = parametersOf(call);
  ir::Module &module = builder.module;
  if (isObject(call.type, ObjectKind::HeapResource) || isObject(call.type, ObjectKind::HeapSampler)) {
    host.error(call.loc, "an element of a descriptor heap must be given a resource type where it is read");
    return module.none();
  }
  Site site{host,   builder, module,          call, lowering.op, lowering.imm, host.lowerType(call.type),
            object, args,    parameters.slots};
  ir::Value *result = lowering.emitter(site);
  return site.type->isVoid() && !replacesObject(call) ? module.none() : result;
}

} // namespace hlslc::intrinsics
