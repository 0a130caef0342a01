#pragma once

#include "backends/dxil/binary/model/shader_info.h"
#include "ir/core/module.h"

#include <llvm/ADT/StringMap.h>

namespace hlslc::dxil {

/// What the IR's types, constants, globals and functions are in the DXIL module. Each is made on first use,
/// so the module declares nothing that its code lacks.
class Symbols {
public:
  Symbols(Module &output, bool isLibrary) : output(output), isLibrary(isLibrary) {}

  Module &output;
  const bool isLibrary;
  /// The access qualifiers of the ray payload types that have been made.
  std::vector<PayloadAnnotation> payloads;
  /// By id, what each parameter, instruction and result has been printed as.
  std::vector<Value *> locals;

  Type *scalarType(ir::ScalarKind kind) const;
  Type *type(const ir::Type *source);
  /// The struct that has this name and these members, which is made if there is none.
  Type *namedStruct(llvm::StringRef name, llvm::ArrayRef<Type *> members);
  uint64_t sizeOf(const ir::Type *source) { return allocationSize(type(source), output.native16Bit); }

  /// Of a Constant, a ConstantComposite or an Undef.
  Value *constant(const ir::Value *source);

  Value *global(const ir::Global *source);
  /// Null if nothing has used it.
  Value *findGlobal(const ir::Global *source) const { return globals.lookup(source); }
  void bind(const ir::Global *payload, Value *argument) { globals[payload] = argument; }
  /// A library's resource has a variable of the type that its description chose.
  GlobalVariable *declareResource(const ir::Global *source, Type *valueType, llvm::StringRef suffix = "");

  Function *function(const ir::Function *source);
  /// Declares a function under `name`, before any use of it. A ray shader has a parameter for each of its
  /// `payloadGlobals`.
  Function *declareFunction(const ir::Function *source, llvm::StringRef name,
                            llvm::ArrayRef<ir::Global *> payloadGlobals = {});

private:
  Type *structType(const ir::Type *source);
  std::string uniqueName(llvm::StringRef name);

  llvm::DenseMap<const ir::Type *, Type *> structs;
  llvm::DenseMap<const ir::Global *, Value *> globals;
  llvm::DenseMap<const ir::Function *, Function *> functions;
  /// Each name, with the number of symbols that have asked for it.
  llvm::StringMap<unsigned> names;
};

} // namespace hlslc::dxil
