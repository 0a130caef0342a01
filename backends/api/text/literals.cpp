#include "backends/api/text/literals.h"

#include <fmt/core.h>
#include <llvm/ADT/APFloat.h>
#include <llvm/ADT/STLExtras.h>

#include <bit>
#include <cmath>

namespace hlslc::text {

using namespace ir;

/// Whether a compiler that reads `digits` as a double, and then narrows that, gets `value` and no overflow.
static bool readsBackAs(llvm::StringRef digits, double value, const llvm::fltSemantics &semantics) {
  double wide = 0;
  bool isInexact = false;
  if (digits.getAsDouble(wide) || std::abs(wide) > llvm::APFloat::getLargest(semantics).convertToDouble())
    return false;
  llvm::APFloat narrow(wide);
  narrow.convert(semantics, llvm::APFloat::rmNearestTiesToEven, &isInexact);
  return narrow.convertToDouble() == value;
}

static std::string shortestDigits(double value, unsigned bits) {
  if (bits == 16)
    for (int precision = 1; precision <= 5; ++precision)
      if (std::string digits = fmt::format("{:.{}g}", value, precision);
          readsBackAs(digits, value, llvm::APFloat::IEEEhalf()))
        return digits;
  if (bits == 32)
    if (std::string digits = fmt::format("{}", static_cast<float>(value));
        readsBackAs(digits, value, llvm::APFloat::IEEEsingle()))
      return digits;
  return fmt::format("{}", value);
}

bool isFiniteConstant(const Value *constant) {
  if (constant->is(Op::Constant))
    return !constant->type->isFloat() || std::isfinite(constant->floatValue());
  return llvm::all_of(constant->operands, isFiniteConstant);
}

std::string floatDigits(const Value *constant) {
  double value = constant->floatValue();
  std::string digits = std::abs(value) < 1e6 && value == static_cast<int>(value)
                           ? fmt::format("{}", value)
                           : shortestDigits(value, bitWidth(constant->type->scalar));
  return digits.find_first_of(".e") == std::string::npos ? digits + ".0" : digits;
}

std::string integerDigits(const Value *constant) {
  if (constant->type->isSigned())
    return std::to_string(constant->intValue());
  uint64_t bits = constant->bits;
  bool isMask = bits >= 0xFFFF && std::popcount(bits ^ bits >> 1) <= 2;
  return isMask || bits >= 0x80000000 ? fmt::format("{:#x}", bits) : std::to_string(bits);
}

} // namespace hlslc::text
