#include "backends/dxil/interface/resources.h"
#include "backends/dxil/lower/dx_calls.h"
#include "backends/dxil/lower/lowerings.h"
#include "ir/core/address.h"

#include <llvm/ADT/DenseSet.h>

namespace hlslc::dxil {
namespace {

class HandleLowering {
public:
  HandleLowering(const Context &context, const ResourceTable &resources)
      : context(context), module(context.module), resources(resources), builder(module) {}

  void run(ir::Function &function) {
    if (module.mayHave({ir::Op::HeapHandle}))
      ir::forEachInstruction(function.body, [&](ir::Value *instruction) {
        if (isCallOf(instruction, Op::BufferUpdateCounter))
          counted.insert(instruction->operand(0));
      });
    ir::forEachInstruction(function.body, [&](ir::Value *instruction) {
      ir::forwardOperands(instruction);
      if (!instruction->is(ir::Op::Handle) && !instruction->is(ir::Op::HeapHandle))
        return;
      builder.insertBefore(instruction);
      builder.loc = instruction->loc;
      instruction->replacement = lower(instruction);
      instruction->parent->remove(instruction);
    });
  }

private:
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
                                : call(Op::CreateHandleFromHeap, handle,
                                       {handle->operand(0), module.boolean(ir::indexesSamplerHeap(handle)),
                                        module.boolean(handle->has(ir::FlagNonUniform))});
    if (!context.hasShaderModel(6))
      return created;
    bool hasCounter = global ? global->resource.hasCounter : counted.contains(handle);
    return call(Op::AnnotateHandle, handle,
                {created, constants(resourceProperties(attributes, isCoherent(handle), hasCounter))});
  }

  ir::Value *fromBinding(ir::Value *handle, const ir::Global &global) {
    const ResourceTable::Entry &entry = resources.entries.find(&global)->second;
    ir::Value *index = handle->operand(1);
    if (context.isLibrary()) {
      ir::Value *ref = handle->operand(0);
      if (!index->isNone())
        ref = builder.emit(ir::Prototype{ir::Op::Element,
                                         module.refType(handle->type, ir::Space::Resource),
                                         {ref, index},
                                         0,
                                         uint8_t(handle->flags & ir::FlagNonUniform)});
      return call(Op::CreateHandleForLib, handle, builder.emit(ir::Op::Load, handle->type, ref));
    }
    // The index counts from the start of the register space.
    if (index->isNone() || index->isConstant())
      index = module.uint32(entry.lowerBound + uint32_t(index->bits));
    else if (entry.lowerBound != 0)
      index = builder.add(index, module.uint32(entry.lowerBound));
    ir::Value *isNonUniform = module.boolean(handle->has(ir::FlagNonUniform) && !index->isConstant());
    auto resourceClass = uint32_t(global.attributes().resourceClass);
    if (!context.hasShaderModel(6))
      return call(Op::CreateHandle, handle,
                  {module.uint32(resourceClass), module.uint32(entry.id), index, isNonUniform});
    return call(
        Op::CreateHandleFromBinding, handle,
        {constants({entry.lowerBound, entry.upperBound, entry.space, resourceClass}), index, isNonUniform});
  }

  const Context &context;
  ir::Module &module;
  const ResourceTable &resources;
  ir::Builder builder;
  llvm::DenseSet<const ir::Value *> counted;
};

} // namespace

void lowerHandles(const Context &context, ir::Function &function, const ResourceTable &resources) {
  HandleLowering(context, resources).run(function);
}

} // namespace hlslc::dxil
