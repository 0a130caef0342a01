// Makes the Input, Output and Payload globals that an entry point's parameters and result stand for.
#pragma once

#include "frontend/lower/entry/signature.h"

namespace hlslc::lower {

/// The points of a function's ordinary inputs and outputs.
struct Points {
  Point input;
  std::optional<Point> output;
};

class StageInterface {
public:
  /// Code that reads the globals goes to `builder`.
  StageInterface(ProgramLowering &program, const ast::FunctionDecl *decl, ir::EntryPoint &entry,
                 ir::Builder &builder)
      : program(program), module(program.module), decl(decl), entry(entry), builder(builder),
        signatures(program) {}

  /// An output, and the variable that the user's function fills for it.
  struct Output {
    ir::Global *global;
    ir::Value *temporary;
  };
  /// Those of the function that is being bound.
  llvm::SmallVector<Output, 4> outputs;
  bool isInPatchFunction = false;

  /// Gives a ref to the argument.
  ir::Value *bindParameter(const ast::VarDecl *param, Points points);
  ir::Global *createOutput(const ast::Decl &site, const ast::Type *type, Point point);
  ir::Global *createVariable(const ast::Decl &site, const ir::Type *type, ir::Space space,
                             ir::InterfaceInfo info);
  ir::Value *readControlPointId();

private:
  ir::Value *bindOrdinary(const ast::VarDecl *param, Points points);
  ir::Global *findSystemInput(llvm::ArrayRef<ir::SignatureElement> elements, const ir::Type *type);
  ir::Value *bindRayParameter(const ast::VarDecl *param, unsigned index);
  ir::Value *bindPatch(const ast::VarDecl *param);
  ir::Value *sharedPatch(const ast::VarDecl *param, llvm::ArrayRef<ir::Global *> sources, Point point);
  ir::Value *bindGeometryInput(const ast::VarDecl *param, ir::Primitive primitive, uint32_t vertices);
  ir::Value *bindStream(const ast::VarDecl *param);
  ir::Value *bindMeshOutput(const ast::VarDecl *param);
  ir::Value *bindPayload(const ast::VarDecl *param, ir::InterfaceRole role);
  ir::Value *refuse(const ast::VarDecl *param, llvm::StringRef reason);

  ProgramLowering &program;
  ir::Module &module;
  const ast::FunctionDecl *decl;
  ir::EntryPoint &entry;
  ir::Builder &builder;
  SignatureBuilder signatures;
  ir::Global *inputPatch = nullptr;
  llvm::SmallVector<ir::Global *, 2> controlPointOutputs;
  uint32_t meshParameters = 0; ///< The Modifier bits of those seen so far.
};

} // namespace hlslc::lower
