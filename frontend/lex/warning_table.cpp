#include "frontend/lex/warning_table.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace hlslc::lex {
namespace {

using enum InDxc;

// clang-format off
constexpr WarningInfo Warnings[] = {
  {"uninitialized", "", Sometimes, "a value that nothing has written is read, stored or output"},
  {"sometimes-uninitialized", "uninitialized", Never, "the same, whenever one arm of a branch is taken"},
  {"parameter-usage", "", Sometimes, "an `out` parameter is read before it is written, or left unwritten"},
  {"return-type", "", Always, "the end of a function with a result can be reached. An error by default"},
  {"array-bounds", "", Sometimes, "a constant index out of bounds, which is an error by default; an index that a turn of a loop puts out of bounds"},
  {"incomplete-records", "", Never, "a node's output records that nothing completes"},
  {"node-output-limits", "", Never, "a node that may output more than Direct3D allows"},
  {"loop-not-unrolled", "pass-failed", Never, "an `[unroll]` that cannot be done"},
  {"dxc-difference", "", Never, "code for which DXC gives other values on the chosen target"},
  {"conversion", "", Sometimes, "implicit truncation or narrowing, except in constructors and braced lists; a lost or added `globallycoherent` or `reordercoherent`; a declaration of a minimum-precision type that is promoted"},
  {"literal-conversion", "conversion", Sometimes, "a fraction, or a float out of range, converted to an integer"},
  {"constant-conversion", "conversion", Sometimes, "a literal that its integer type cannot hold"},
  {"bitfield-constant-conversion", "constant-conversion", Sometimes, "a constant that its bitfield cannot hold"},
  {"literal-range", "", Sometimes, "a float that is written too large for its type"},
  {"ambig-lit-shift", "", Always, "a literal shifted by a variable"},
  {"division-by-zero", "", Sometimes, "an integer divided by a constant zero"},
  {"comma-in-init", "", Always, "`float2 v = (1, 2);`"},
  {"unused-value", "unused", Sometimes, "a statement such as `a + b;`; a dropped result of a pure function"},
  {"unused-comparison", "unused-value", Sometimes, "a statement such as `a == b;`"},
  {"parentheses", "", Sometimes, "`if (x = 1)`, `n & 3 == 1`, and `a + b ? c : d` for a bool `b`"},
  {"logical-op-parentheses", "parentheses", Sometimes, "`a \\|\\| b && c`"},
  {"bitwise-op-parentheses", "parentheses", Sometimes, "`a \\| b & c`"},
  {"shift-op-parentheses", "parentheses", Sometimes, "`a << b + c`"},
  {"dangling-else", "parentheses", Always, "an `else` after two `if`s with no braces"},
  {"empty-body", "", Always, "`if (c);`, and a loop's `;` before what looks like its body"},
  {"unsequenced", "", Always, "`i = i++`, `a[i] = i++`, `f(i++, i)`, for scalar variables"},
  {"switch", "", Always, "a `switch` on an enum that has neither a `default` nor a case for each enumerator"},
  {"const-output", "", Never, "a `const` or a temporary that is the `out` or `inout` argument of a method"},
  {"for-redefinition", "", Always, "a loop variable declared twice, before HLSL 2021"},
  {"ignored-initializer", "", Sometimes, "the initialiser of a global that is not `static`, or is `groupshared`; in a `cbuffer`, on SPIR-V alone"},
  {"semantic-identifier-collision", "", Sometimes, "a field's semantic that is also a variable or constant"},
  {"unknown-attributes", "attributes", Always, "an attribute that does not exist"},
  {"ignored-attributes", "attributes", Always, "a `vk::` attribute on another target"},
  {"attribute-statement", "", Always, "an attribute in the wrong place"},
  {"attribute-type", "", Always, "a float where an attribute needs an integer"},
  {"effects-syntax", "", Always, "effect syntax, which is skipped"},
  {"deprecated-declarations", "deprecated", Always, "`array.Length`"},
  {"c++11-extensions", "", Always, "`auto` before HLSL 202x"},
  {"hlsl-groupshared-202x", "hlsl-202x-extensions", Always, "a `groupshared` parameter before HLSL 202x"},
  {"payload-access-qualifier", "", Always, "qualifiers that a library's shader model ignores"},
  {"payload-access-shader", "payload-access-qualifier", Never, "a shader reads or writes a payload's field against its qualifiers"},
  {"payload-access-trace", "payload-access-qualifier", Never, "the caller of `TraceRay` does"},
  {"undefined-subobject-name", "", Never, "an association or hit group that names nothing in this library"},
  {"packoffset-mix", "", Always, "a `cbuffer` in which only some members have a `packoffset`"},
  {"binding-collision", "", Never, "two used resources on one Vulkan binding, other than a texture and a sampler, or two unbounded arrays"},
  {"root-signature-mismatch", "", Never, "a library's shader uses what its root signature lacks"},
  {"root-signature-heap", "", Never, "a heap is indexed, and the root signature does not allow that"},
  {"root-signature-size", "", Never, "a root signature of more than 64 DWORDs. Only under `-Wall`"},
  {"root-constants", "", Never, "a read past the end of root constants. Only under `-Wall`"},
  {"vk-ignored-features", "", Sometimes, "something that SPIR-V cannot express"},
  {"vk-emulated-features", "", Sometimes, "something that SPIR-V can only imitate"},
  {"comment", "", Sometimes, "`/*` within a comment; a `//` comment whose backslash swallows the next line"},
  {"backslash-newline-escape", "", Always, "white space between a backslash and the end of its line"},
  {"unicode-whitespace", "", Always, "white space outside ASCII"},
  {"invalid-pp-token", "", Always, "a quote that is not closed"},
  {"macro-redefined", "", Always, "a macro that is defined again, differently"},
  {"extra-tokens", "", Always, "tokens after a directive such as `#endif`"},
  {"#warnings", "", Always, "`#warning`"},
  {"ignored-pragmas", "pragmas", Always, "tokens after `pack_matrix(...)`"},
  {"unknown-pragmas", "pragmas", Always, "a malformed `diagnostic` pragma"},
  {"unknown-warning-option", "", Never, "a `-W` name that neither hlslc nor DXC has"},
  {"unused-command-line-argument", "", Never, "a flag that acts on source, given with a `.hir` file"},
  {"ir-layout", "", Never, "a `.hir` file that keeps another target's layout"},
};
// clang-format on

constexpr llvm::StringLiteral DxcNames =
#include "frontend/lex/dxc_warning_names.inc"
    "everything";

} // namespace

llvm::ArrayRef<WarningInfo> warningTable() { return Warnings; }

const WarningInfo *findWarning(llvm::StringRef name) {
  const auto *found = llvm::find_if(Warnings, [&](const WarningInfo &info) { return info.name == name; });
  return found == std::end(Warnings) ? nullptr : found;
}

bool isWarningName(llvm::StringRef name) {
  return findWarning(name) || llvm::is_contained(llvm::split(DxcNames, ' '), name);
}

} // namespace hlslc::lex
