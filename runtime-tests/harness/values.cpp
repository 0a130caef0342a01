#include "runtime-tests/harness/values.h"

#include <fmt/core.h>
#include <llvm/ADT/APFloat.h>
#include <llvm/ADT/StringSwitch.h>
#include <llvm/Support/Error.h>
#include <llvm/Support/MathExtras.h>

#include <algorithm>
#include <cmath>

namespace hlslc::runtime {
namespace {

const llvm::fltSemantics &semantics(NumberType type) {
  if (type.bytes == 2)
    return llvm::APFloat::IEEEhalf();
  return type.bytes == 4 ? llvm::APFloat::IEEEsingle() : llvm::APFloat::IEEEdouble();
}

double floatValue(NumberType type, uint64_t bits) {
  return llvm::APFloat(semantics(type), llvm::APInt(type.bytes * 8, bits)).convertToDouble();
}

} // namespace

std::optional<NumberType> NumberType::parse(llvm::StringRef name) {
  return llvm::StringSwitch<std::optional<NumberType>>(name)
      .Case("byte", NumberType{NumberKind::Unsigned, 1})
      .Case("int16", NumberType{NumberKind::Signed, 2})
      .Case("int", NumberType{NumberKind::Signed, 4})
      .Case("int64", NumberType{NumberKind::Signed, 8})
      .Case("uint16", NumberType{NumberKind::Unsigned, 2})
      .Case("uint", NumberType{NumberKind::Unsigned, 4})
      .Case("uint64", NumberType{NumberKind::Unsigned, 8})
      .Case("half", NumberType{NumberKind::Float, 2})
      .Case("float", NumberType{NumberKind::Float, 4})
      .Case("double", NumberType{NumberKind::Float, 8})
      .Default(std::nullopt);
}

std::optional<uint64_t> NumberType::encode(llvm::StringRef number) const {
  const unsigned width = bytes * 8;
  const bool hexadecimal = number.consume_front("0x");
  if (kind == NumberKind::Float && !hexadecimal) {
    llvm::APFloat value(semantics(*this));
    if (llvm::errorToBool(value.convertFromString(number, llvm::APFloat::rmNearestTiesToEven).takeError()))
      return std::nullopt;
    return value.bitcastToAPInt().getZExtValue();
  }
  if (int64_t value; !hexadecimal && number.starts_with("-")) {
    if (number.getAsInteger(10, value) || !llvm::isIntN(width, value))
      return std::nullopt;
    return value & llvm::maxUIntN(width);
  }
  uint64_t value;
  if (number.getAsInteger(hexadecimal ? 16 : 10, value) || !llvm::isUIntN(width, value))
    return std::nullopt;
  return value;
}

std::string NumberType::describe(uint64_t bits) const {
  if (kind == NumberKind::Float)
    return fmt::format("{:.{}g} ({:#x})", floatValue(*this, bits), bytes == 8 ? 17 : 9, bits);
  if (kind == NumberKind::Signed)
    return fmt::format("{} ({:#x})", llvm::SignExtend64(bits, bytes * 8), bits);
  return fmt::format("{} ({:#x})", bits, bits);
}

bool ExpectedValue::matches(uint64_t actual) const {
  if (type.kind != NumberKind::Float)
    return actual == bits;
  const double expected = floatValue(type, bits), found = floatValue(type, actual);
  if (!std::isfinite(expected))
    return std::isnan(expected) ? std::isnan(found) : expected == found;
  return std::abs(found - expected) <= tolerance * std::max(1.0, std::abs(expected));
}

} // namespace hlslc::runtime
