#include "backends/dxil/interface/type_names.h"

#include <llvm/ADT/StringExtras.h>

namespace hlslc::dxil {
namespace {

/// Each scalar type's name in HLSL, and in C++.
constexpr std::pair<llvm::StringLiteral, llvm::StringLiteral> ScalarNames[] = {
    {"bool", "bool"},
    {"int", "int"},
    {"uint", "unsigned int"},
    {"half", "half"},
    {"float", "float"},
    {"double", "double"},
    {"int16_t", "short"},
    {"uint16_t", "unsigned short"},
    {"float16_t", "half"},
    {"int64_t", "long long"},
    {"uint64_t", "unsigned long long"},
    {"min16float", "min16float"},
    {"min10float", "min10float"},
    {"min16int", "min16int"},
    {"min12int", "min12int"},
    {"min16uint", "min16uint"}};

bool isDimension(char digit) { return digit >= '1' && digit <= '4'; }

std::string reflectedWord(llvm::StringRef word) {
  for (auto [hlsl, cpp] : ScalarNames) {
    llvm::StringRef shape = word;
    if (!shape.consume_front(hlsl))
      continue;
    if (shape.empty())
      return cpp.str();
    if (shape.size() == 1 && isDimension(shape[0]))
      return "vector<" + cpp.str() + ", " + shape[0] + ">";
    if (shape.size() == 3 && isDimension(shape[0]) && shape[1] == 'x' && isDimension(shape[2]))
      return "matrix<" + cpp.str() + ", " + shape[0] + ", " + shape[2] + ">";
  }
  return word.str();
}

} // namespace

std::string reflectedName(llvm::StringRef name) {
  std::string result;
  while (!name.empty()) {
    // A qualified name is one word, so that `mine::half2` stays as it is.
    llvm::StringRef word = name.take_while(
        [](char letter) { return llvm::isAlnum(letter) || letter == '_' || letter == ':' || letter & 0x80; });
    if (!word.empty()) {
      result += reflectedWord(word);
      name = name.drop_front(word.size());
      continue;
    }
    if (name[0] == '>' ? result.ends_with('>') : name[0] == '[' && !result.ends_with(']'))
      result += ' ';
    result += name[0];
    name = name.drop_front();
  }
  return result;
}

std::string structName(const ir::Type *type) {
  return (type->structure->isClass ? "class." : "struct.") + reflectedName(type->structure->name);
}

} // namespace hlslc::dxil
