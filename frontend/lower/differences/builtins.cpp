// The built-in functions that DXC computes otherwise.
#include "frontend/intrinsics/table.h"
#include "frontend/lower/differences/differences.h"

#include <cmath>

namespace hlslc::lower {
namespace {

using llvm::dyn_cast;
using llvm::StringRef;

bool isConstantThat(const ast::Expr *expr, llvm::function_ref<bool(double)> holds) {
  llvm::SmallVector<ast::ScalarValue, 4> values;
  return evaluate(expr, values) && llvm::all_of(values, [&](ast::ScalarValue value) {
           return holds(isFloat(expr->type->scalar) ? value.real : double(value.integer));
         });
}

bool isPowerOfTwo(double number) {
  int exponent = 0;
  return std::frexp(std::fabs(number), &exponent) == 0.5;
}

const ast::Expr *withoutConversions(const ast::Expr *expr) {
  while (llvm::isa<ast::CastExpr, ast::SwizzleExpr>(expr))
    expr = llvm::isa<ast::CastExpr>(expr) ? llvm::cast<ast::CastExpr>(expr)->operand : containerOf(expr);
  return expr;
}

StringRef nameOf(const ast::BuiltinCallExpr &call) { return intrinsics::intrinsic(call.intrinsic).name; }

bool isNeverNegative(const ast::Expr *expr) {
  const auto *call = dyn_cast<ast::BuiltinCallExpr>(expr);
  return (call && llvm::is_contained({"abs", "saturate", "length"}, nameOf(*call))) ||
         isConstantThat(expr, [](double number) { return number >= 0; });
}

bool isDispatchMesh(const ast::Stmt *stmt) {
  const auto *statement = dyn_cast<ast::ExprStmt>(stmt);
  const auto *call = statement ? dyn_cast<ast::BuiltinCallExpr>(statement->expr) : nullptr;
  return call && nameOf(*call) == "DispatchMesh";
}

} // namespace

void DifferenceFinder::checkBuiltin(const ast::BuiltinCallExpr &call) {
  StringRef name = nameOf(call);
  if (call.object)
    checkBufferAccess(call, name);
  if (isSpirv)
    checkSpirvBuiltin(call);
  if (isDxil && !call.object)
    checkDxilFunction(call, name);
  if (isDxil)
    checkOrder(&call, call.args);
  if (!name.starts_with("Process"))
    return;
  auto isPow2 = [](const ir::EntryPoint &entry) { return entry.partitioning == ir::TessPartitioning::Pow2; };
  if (name == "ProcessIsolineTessFactors")
    warn(&call, "the density comes from the second argument, and in DXC from the first; pass the first twice "
                "for DXC's result, or round the factors yourself");
  else if (llvm::any_of(program.module.entryPoints, isPow2))
    warn(&call, "this rounds up to a power of two, and under \"pow2\" DXC masks the factor's value; for one "
                "result in both, round with 'exp2(ceil(log2(f)))'");
}

void DifferenceFinder::checkDxilFunction(const ast::BuiltinCallExpr &call, StringRef name) {
  // Dividing by a power of two loses nothing.
  if (name == "fmod" && !isConstantThat(call.args[1], isPowerOfTwo)) {
    warn(&call, "'fmod' is exact, and DXC's DXIL rounds the quotient first; write 'a % b' for the exact "
                "remainder, or 'frac(a / b) * b' for DXC's");
  } else if (name == "frexp" && !isNeverNegative(call.args[0])) {
    warn(&call, "the mantissa keeps its sign, and DXC's DXIL drops it; pass 'abs(x)', and multiply by "
                "'sign(x)' if you want the sign");
  } else if (name == "mul" && call.args[0]->type->isLongVector() && call.args[1]->type->isLongVector() &&
             isFloat(call.type->scalar)) {
    warn(&call,
         "this is the dot product, and DXC multiplies only the first components of long vectors; write "
         "'dot(a, b)' or 'a[0] * b[0]'");
  } else if (name == "pow" && program.language.version == 2016) {
    if (const auto *named = dyn_cast<ast::VarRefExpr>(withoutConversions(call.args[1]));
        named && named->var->storage == ast::Storage::Parameter && !isNeverNegative(call.args[0]))
      powers.try_emplace(named->var, &call);
  } else if (name == "TraceRay" || name == "CallShader" || name == "DispatchMesh") {
    payloadTypes.insert(call.args.back()->type->canonical);
  }
}

void DifferenceFinder::checkExponents(const ast::CallExpr &call) {
  // DXC multiplies out little more than these, and the optimiser does so for a square.
  auto isSmallAndWhole = [](double number) {
    return number == std::trunc(number) && std::fabs(number) <= 6 && number != 2;
  };
  for (auto [param, argument] : llvm::zip(call.callee->params, call.args))
    if (const ast::Expr *power = powers.lookup(param); power && isConstantThat(argument, isSmallAndWhole))
      warn(power, "a negative base gives NaN, and DXC's DXIL multiplies it out where a caller's exponent is "
                  "constant; write the product, or pass 'abs' of the base");
}

void DifferenceFinder::checkSpirvBuiltin(const ast::BuiltinCallExpr &call) {
  ir::Op op = intrinsics::principalOp(call);
  if (op == ir::Op::GatherOffsets) {
    auto isOffset = [](const ast::Expr *argument) {
      return argument->type->isVector() && isInteger(argument->type->scalar) &&
             isConstantThat(argument, [](double) { return true; });
    };
    if (llvm::count_if(call.args, isOffset) == 4)
      warn(&call, "this picks Direct3D's texels, and DXC's SPIR-V takes the upper left one at each constant "
                  "offset; for one result in both, gather four times, each with one offset");
  } else if (ir::opInfo(op).family == ir::OpFamily::Quad && !program.language.modelAtLeast(6, 6) &&
             !program.isLibrary()) {
    auto [x, y, z] = program.module.entryPoints.front().threadGroupSize;
    // In a group that is two wide, a square is four threads in a row.
    if (x > 2 && x % 2 == 0 && y % 2 == 0 && checked.insert(&program).second)
      warn(&call,
           "a quad is four threads in a row, and in DXC's SPIR-V a square of 2 by 2; use a group of one "
           "dimension for rows, or shader model 6.6 for squares");
  }
}

void DifferenceFinder::checkAfterDispatchMesh(llvm::ArrayRef<const ast::Stmt *> body) {
  const auto *dispatch = llvm::find_if(body, isDispatchMesh);
  if (body.end() - dispatch > 1 && !llvm::isa<ast::ReturnStmt>(dispatch[1]) &&
      dispatch[1]->kind != ast::StmtKind::Break)
    warn(dispatch[1]->loc,
         "code after 'DispatchMesh' runs, and in DXC's SPIR-V the shader has ended; move it "
         "before the call, or remove it");
}

} // namespace hlslc::lower
