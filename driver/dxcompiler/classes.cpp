#include "driver/dxcompiler/classes.h"

namespace hlslc::dxc {

Status DxcCreateInstance(const Guid &classId, const Guid &wanted, void **result) {
  struct Class {
    Guid id;
    IUnknown *(*create)();
  };
  static constexpr Class Classes[] = {{CompilerClass, createCompiler},
                                      {LinkerClass, createLinker},
                                      {UtilsClass, createUtils},
                                      {CompilerArgsClass, []() -> IUnknown * { return createArguments(); }},
                                      {ValidatorClass, createValidator},
                                      {AssemblerClass, createAssembler},
                                      {OptimizerClass, createOptimizer},
                                      {PdbUtilsClass, createPdbUtils},
                                      {ContainerBuilderClass, createContainerBuilder},
                                      {ContainerReflectionClass, createContainerReflection}};
  if (!result)
    return Status::NullPointer;
  for (const Class &known : Classes)
    if (known.id == classId)
      return handOverLarge(known.create, wanted, result);
  return refuse(result, Status::UnknownClass);
}

/// Every object frees its own memory, so the client never needs it to come from its allocator.
Status DxcCreateInstance2(IMalloc *, const Guid &classId, const Guid &wanted, void **result) {
  return DxcCreateInstance(classId, wanted, result);
}

} // namespace hlslc::dxc
