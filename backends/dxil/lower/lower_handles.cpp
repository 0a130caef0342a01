#include "backends/dxil/interface/resources.h"
#include "backends/dxil/lower/dx_calls.h"
#include "backends/dxil/lower/lowerings.h"
#include "ir/core/address.h"
#include "ir/passes/optimize.h"

#include <llvm/ADT/DenseSet.h>

namespace hlslc::dxil {
namespace {

class HandleLowering {
public:
  explicit HandleLowering(const Translation &translation)
      : translation(translation), module(translation.module), builder(module) {}

  void run() {
    for (ir::Global *global : module.globals)
      global->resource.used = false;
    ir::Values handles, stores;
    forEachInstructionOfModule([&](ir::Value *instruction) {
      if (instruction->is(ir::Op::Handle) || instruction->is(ir::Op::HeapHandle) ||
          (instruction->is(ir::Op::Load) && instruction->type->isResource()))
        handles.push_back(instruction);
      if (instruction->is(ir::Op::Store) && instruction->operand(1)->type->isResource())
        stores.push_back(instruction);
      if (instruction->is(ir::Op::Handle))
        ir::resourceOf(instruction)->resource.used = true;
      if (isCallOf(instruction, Op::BufferUpdateCounter))
        counted.insert(instruction->operand(0));
    });
    uint32_t countOfClass[4] = {};
    for (const ir::Global *resource : usedResources(module))
      ids[resource] = countOfClass[unsigned(resource->attributes().resourceClass)]++;
    for (ir::Value *handle : handles) {
      builder.insertBefore(handle);
      builder.loc = handle->loc;
      become(handle, lower(handle));
    }
    // What another library is given is the resource's variable, and it makes its own handle of that.
    for (ir::Value *store : stores)
      for (Op op : {Op::AnnotateHandle, Op::CreateHandleForLib})
        if (isCallOf(store->operand(1), op))
          store->operands[1] = store->operand(1)->operand(0);
    if (!stores.empty())
      for (const Routine &routine : translation.routines())
        ir::removeDeadCode(module, routine.function);
  }

private:
  void forEachInstructionOfModule(llvm::function_ref<void(ir::Value *)> visit) const {
    for (const ir::Function *function : module.functions)
      ir::forEachInstruction(function->body, visit);
  }

  /// The handle takes the place of the call just before it, so that its users need no visit.
  void become(ir::Value *handle, ir::Value *call) {
    module.changeOp(handle, ir::Op::Target);
    handle->imm = call->imm;
    handle->flags = 0;
    handle->targetEffect = call->targetEffect;
    handle->operands = call->operands;
    call->parent->remove(call);
  }

  ir::Value *call(Op op, const ir::Value *handle, llvm::ArrayRef<ir::Value *> operands) {
    return builder.targetOp(uint32_t(op), ir::Effect::Address, handle->type, operands);
  }

  ir::Value *constants(llvm::ArrayRef<uint32_t> words) {
    ir::Values parts;
    for (uint32_t word : words)
      parts.push_back(module.uint32(word));
    return builder.vector(parts);
  }

  ir::Value *lower(ir::Value *handle) {
    const ir::Global *global = ir::resourceOf(handle);
    const ir::ResourceAttributes &attributes = global ? global->attributes() : *handle->type->resource;
    ir::Value *created = global ? fromBinding(handle, *global)
                         : handle->is(ir::Op::Load)
                             ? call(Op::CreateHandleForLib, handle, builder.load(handle->operand(0)))
                             : call(Op::CreateHandleFromHeap, handle,
                                    {handle->operand(0), module.boolean(ir::indexesSamplerHeap(handle)),
                                     module.boolean(handle->has(ir::FlagNonUniform))});
    if (!translation.hasShaderModel(6))
      return created;
    bool isReorderCoherent = global ? global->resource.reorderCoherent : handle->has(ir::FlagReorderCoherent);
    bool hasCounter = global ? global->resource.hasCounter : counted.contains(handle);
    return call(Op::AnnotateHandle, handle,
                {created, constants(resourceProperties(attributes, isCoherent(handle), hasCounter,
                                                       isReorderCoherent))});
  }

  ir::Value *fromBinding(ir::Value *handle, const ir::Global &global) {
    ir::Value *index = handle->operand(1);
    if (translation.isLibrary()) {
      // The index counts through all of an array's dimensions, so its variable has one.
      ir::Value *ref = handle->operand(0);
      if (!index->isNone())
        ref->type = module.refType(module.arrayType(handle->type, uint32_t(global.descriptorCount())),
                                   ir::Space::Resource);
      if (handle->has(ir::FlagNonUniform) && index->isLocal())
        index = builder.op(ir::Op::NonUniform, {index});
      if (!index->isNone())
        ref = builder.emit(ir::Op::Element, module.refType(handle->type, ir::Space::Resource), {ref, index});
      return call(Op::CreateHandleForLib, handle, builder.emit(ir::Op::Load, handle->type, ref));
    }
    RegisterRange registers = registersOf(global);
    // The index counts from the start of the register space. Engines that move a resource by editing the
    // listing look for this sum, so each handle has its own, even with 0.
    if (index->isNone() || index->isConstant())
      index = module.uint32(registers.lowerBound + uint32_t(index->bits));
    else
      index = builder.emit(ir::Op::Add, index->type, {index, module.uint32(registers.lowerBound)});
    ir::Value *isNonUniform = module.boolean(handle->has(ir::FlagNonUniform) && !index->isConstant());
    auto resourceClass = uint32_t(global.attributes().resourceClass);
    if (!translation.hasShaderModel(6))
      return call(Op::CreateHandle, handle,
                  {module.uint32(resourceClass), module.uint32(ids.lookup(&global)), index, isNonUniform});
    return call(Op::CreateHandleFromBinding, handle,
                {constants({registers.lowerBound, registers.upperBound, registers.space, resourceClass}),
                 index, isNonUniform});
  }

  const Translation &translation;
  ir::Module &module;
  /// Each resource's number within its class.
  llvm::DenseMap<const ir::Global *, uint32_t> ids;
  ir::Builder builder;
  llvm::DenseSet<const ir::Value *> counted;
};

} // namespace

void lowerHandles(const Translation &translation) { HandleLowering(translation).run(); }

} // namespace hlslc::dxil
