#include "runtime-tests/interpreter/cell.h"

#include <llvm/ADT/APFloat.h>

namespace hlslc::runtime::interpreter {

using llvm::APFloat;

double halfToDouble(uint16_t bits) {
  return APFloat(APFloat::IEEEhalf(), llvm::APInt(16, bits)).convertToDouble();
}

uint16_t doubleToHalf(double value, bool towardZero) {
  APFloat half(value);
  bool inexact = false;
  half.convert(APFloat::IEEEhalf(), towardZero ? APFloat::rmTowardZero : APFloat::rmNearestTiesToEven,
               &inexact);
  return half.bitcastToAPInt().getZExtValue();
}

} // namespace hlslc::runtime::interpreter
