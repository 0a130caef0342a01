// The words of LLVM 3.7's assembly language, for printing it and for reading it.
#pragma once

#include "backends/dxil/binary/model/module.h"

namespace hlslc::dxil {

inline constexpr char OpcodeNames[][16] = {"add",
                                           "sub",
                                           "mul",
                                           "udiv",
                                           "sdiv",
                                           "urem",
                                           "srem",
                                           "shl",
                                           "lshr",
                                           "ashr",
                                           "and",
                                           "or",
                                           "xor",
                                           "fadd",
                                           "fsub",
                                           "fmul",
                                           "fdiv",
                                           "frem",
                                           "trunc",
                                           "zext",
                                           "sext",
                                           "fptoui",
                                           "fptosi",
                                           "uitofp",
                                           "sitofp",
                                           "fptrunc",
                                           "fpext",
                                           "ptrtoint",
                                           "inttoptr",
                                           "bitcast",
                                           "addrspacecast",
                                           "icmp",
                                           "fcmp",
                                           "select",
                                           "extractvalue",
                                           "insertvalue",
                                           "extractelement",
                                           "insertelement",
                                           "shufflevector",
                                           "alloca",
                                           "load",
                                           "store",
                                           "getelementptr",
                                           "atomicrmw",
                                           "cmpxchg",
                                           "call",
                                           "phi",
                                           "br",
                                           "switch",
                                           "ret",
                                           "unreachable"};
static_assert(std::size(OpcodeNames) == size_t(Opcode::Unreachable) + 1);

inline constexpr char FloatPredicates[][6] = {"false", "oeq", "ogt", "oge", "olt", "ole", "one", "ord",
                                              "uno",   "ueq", "ugt", "uge", "ult", "ule", "une", "true"};
inline constexpr char IntegerPredicates[][4] = {"eq",  "ne",  "ugt", "uge", "ult",
                                                "ule", "sgt", "sge", "slt", "sle"};
inline constexpr char AtomicNames[][5] = {"xchg", "add", "sub", "and",  "nand", "or",
                                          "xor",  "max", "min", "umax", "umin"};
/// By bit of InstructionFlags, up to TailCall.
inline constexpr char FlagNames[][9] = {"fast", "nnan", "ninf",  "nsz",      "arcp",
                                        "nuw",  "nsw",  "exact", "inbounds", "volatile"};

inline llvm::StringRef attributeName(AttributeKind kind) {
  switch (kind) {
  case AttributeKind::String: return "";
  case AttributeKind::Alignment: return "align";
  case AttributeKind::AlwaysInline: return "alwaysinline";
  case AttributeKind::NoAlias: return "noalias";
  case AttributeKind::NoCapture: return "nocapture";
  case AttributeKind::NoDuplicate: return "noduplicate";
  case AttributeKind::NoInline: return "noinline";
  case AttributeKind::NoReturn: return "noreturn";
  case AttributeKind::NoUnwind: return "nounwind";
  case AttributeKind::ReadNone: return "readnone";
  case AttributeKind::ReadOnly: return "readonly";
  case AttributeKind::SignExtend: return "signext";
  case AttributeKind::StructReturn: return "sret";
  case AttributeKind::ZeroExtend: return "zeroext";
  case AttributeKind::Dereferenceable: return "dereferenceable";
  case AttributeKind::Convergent: return "convergent";
  case AttributeKind::ArgMemOnly: return "argmemonly";
  }
  return "";
}

inline llvm::StringRef linkagePrefix(Linkage linkage) {
  switch (linkage) {
  case Linkage::External: return "";
  case Linkage::Appending: return "appending ";
  case Linkage::Internal: return "internal ";
  case Linkage::Private: return "private ";
  case Linkage::LinkOnceOdr: return "linkonce_odr ";
  }
  return "";
}

} // namespace hlslc::dxil
