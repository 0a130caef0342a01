#include "frontend/lower/entry/signature.h"

#include "frontend/intrinsics/lookup.h"
#include "ir/support/spelling.h"

#include <fmt/core.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/MathExtras.h>

namespace hlslc::lower {
namespace {

using ast::AttrKind;
using ast::Modifier;
using ir::SignatureElement;
using ir::SystemValue;

/// Far more than any signature has room for.
constexpr uint64_t MaxSignatureScalars = 4096;

enum class Number : uint8_t { Any, Float, Integer, IntegerOrBool };

struct SemanticRule {
  /// A letter for each Point, as in the table of DXIL.rst: S is a system value, A stands for a semantic of
  /// the user's own, and a dot is an error.
  llvm::StringLiteral points;
  Number number = Number::Any;
  uint8_t minComponents = 1, maxComponents = 1;
  uint8_t maxIndex = 0;
  uint8_t shaderModelMinor = 0;
};

// In the order of ir::SystemValue.
// clang-format off
constexpr SemanticRule SemanticRules[] = {
    // VS  hull   DS  GS  PS CS mesh AS
    {"AA" "..AAA" "AAA" "A.A" "A." "." ".AA" "."},                                  // None
    {"S." "....." "..." "..." ".." "." "..." ".", Number::Integer},                 // VertexID
    {"SA" "..AA." ".AA" "A.A" "A." "." "..." ".", Number::Integer},                 // InstanceID
    {"AS" "..SSA" "ASS" "S.S" "S." "." ".S." ".", Number::Float, 4, 4},             // Position
    {"AS" "..SSA" "ASS" "S.S" "S." "." "..S" ".", Number::Integer},                 // RenderTargetArrayIndex
    {"AS" "..SSA" "ASS" "S.S" "S." "." "..S" ".", Number::Integer},                 // ViewportArrayIndex
    {"AS" "..SSA" "ASS" "S.S" "S." "." ".S." ".", Number::Float, 1, 4, 255},        // ClipDistance
    {"AS" "..SSA" "ASS" "S.S" "S." "." ".S." ".", Number::Float, 1, 4, 255},        // CullDistance
    {".." ".S..." "..." "..." ".." "." "..." ".", Number::Integer},                 // OutputControlPointID
    {".." "....." "S.." "..." ".." "." "..." ".", Number::Float, 1, 3},             // DomainLocation
    {".." "SS..." "S.." ".SS" "S." "." "..S" ".", Number::Integer},                 // PrimitiveID
    {".." "....." "..." ".S." ".." "." "..." ".", Number::Integer},                 // GSInstanceID
    {".." "....." "..." "..." "S." "." "..." ".", Number::Integer},                 // SampleIndex
    {".." "....." "..." "..S" "S." "." "..." ".", Number::IntegerOrBool},           // IsFrontFace
    {".." "....." "..." "..." "SS" "." "..." ".", Number::Integer},                 // Coverage
    {".." "....." "..." "..." "S." "." "..." ".", Number::IntegerOrBool},           // InnerCoverage
    {".." "....." "..." "..." ".S" "." "..." ".", Number::Any, 1, 4, 7},            // Target
    {".." "....." "..." "..." ".S" "." "..." ".", Number::Float},                   // Depth
    {".." "....." "..." "..." ".S" "." "..." ".", Number::Float},                   // DepthLessEqual
    {".." "....." "..." "..." ".S" "." "..." ".", Number::Float},                   // DepthGreaterEqual
    {".." "....." "..." "..." ".S" "." "..." ".", Number::Integer},                 // StencilRef
    {".." "....." "..." "..." ".." "S" "S.." "S", Number::Integer, 1, 3},           // DispatchThreadID
    {".." "....." "..." "..." ".." "S" "S.." "S", Number::Integer, 1, 3},           // GroupID
    {".." "....." "..." "..." ".." "S" "S.." "S", Number::Integer},                 // GroupIndex
    {".." "....." "..." "..." ".." "S" "S.." "S", Number::Integer, 1, 3},           // GroupThreadID
    {".." "....S" "S.." "..." ".." "." "..." ".", Number::Float, 1, 4, 3},          // TessFactor
    {".." "....S" "S.." "..." ".." "." "..." ".", Number::Float, 1, 2, 1},          // InsideTessFactor
    {"S." "SS..." "S.." ".S." "S." "." "S.." ".", Number::Integer, 1, 1, 0, 1},     // ViewID
    {".." "....." "..." "..." "S." "." "..." ".", Number::Float, 3, 3, 1, 1},       // Barycentrics
    {".S" "..SS." ".SS" "S.S" "S." "." "..S" ".", Number::Integer, 1, 1, 0, 4},     // ShadingRate
    {".." "....." "..." "..." "S." "." "..S" ".", Number::IntegerOrBool},           // CullPrimitive
    {"S." "....." "..." "..." ".." "." "..." ".", Number::Integer, 1, 1, 0, 8},     // StartVertexLocation
    {"S." "....." "..." "..." ".." "." "..." ".", Number::Integer, 1, 1, 0, 8},     // StartInstanceLocation
};
// clang-format on

constexpr llvm::StringLiteral PointNames[] = {
    "a vertex shader's input",    "a vertex shader's output",       "a patch constant function's input",
    "a hull shader's input",      "a hull shader's input patch",    "a hull shader's output",
    "a patch constant",           "a domain shader's input",        "a domain shader's input patch",
    "a domain shader's output",   "a geometry shader's vertex",     "a geometry shader's input",
    "a geometry shader's output", "a pixel shader's input",         "a pixel shader's output",
    "a compute shader's input",   "a mesh shader's input",          "a mesh shader's vertex",
    "a mesh shader's primitive",  "an amplification shader's input"};

std::optional<SystemValue> findSystemValue(llvm::StringRef semantic) {
  if (!semantic.consume_front_insensitive("SV_"))
    return SystemValue::None;
  unsigned position = 0;
  for (llvm::StringRef name : llvm::split(enumeratorList(SystemValue{}), ',')) {
    if (position != 0 && name.trim().equals_insensitive(semantic))
      return static_cast<SystemValue>(position);
    ++position;
  }
  return std::nullopt;
}

Speller nearestSystemValue(llvm::StringRef semantic) {
  Speller speller(semantic);
  for (llvm::StringRef name : llvm::drop_begin(llvm::split(enumeratorList(SystemValue{}), ',')))
    speller.offer("SV_" + name.trim().str());
  return speller;
}

/// What `-Gec` makes of Direct3D 9's semantics.
llvm::StringRef modernSemantic(llvm::StringRef semantic, Point point) {
  if (point == Point::PixelOut && semantic.equals_insensitive("COLOR"))
    return "SV_Target";
  if (point == Point::PixelOut && semantic.equals_insensitive("DEPTH"))
    return "SV_Depth";
  if ((point == Point::VertexOut && semantic.equals_insensitive("POSITION")) ||
      (point == Point::PixelIn && semantic.equals_insensitive("VPOS")))
    return "SV_Position";
  return semantic;
}

/// The locations that a leaf with this many rows takes in Vulkan. Between stages, a matrix there is its rows
/// or, if it is thin, one vector.
unsigned locationsOf(const ast::Type *leaf, const SignatureElement &element, unsigned rows) {
  unsigned vectors = element.hasLocationPerRow ? rows : leaf->columns == 1 ? 1 : leaf->rows;
  bool isWide = leaf->isNumeric() && bitWidth(leaf->scalar) == 64 && leaf->components() > 2 * vectors;
  return isWide ? 2 * vectors : vectors;
}

/// Walks a type, and makes an element for each leaf.
class Flattener {
public:
  Flattener(ProgramLowering &program, Point point) : program(program), point(point) {}

  std::vector<SignatureElement> elements;
  /// The type of each.
  std::vector<const ast::Type *> leafTypes;
  /// Where the semantic of each is written.
  std::vector<const ast::Annotations *> semantics;

  void flatten(const ast::Decl &decl, const ast::Type *type) { visitDecl(decl, type, {}); }

private:
  /// A semantic, and the indices that the next row and the next member under it take.
  struct Counter {
    llvm::StringRef name;
    const ast::Annotations *written;
    uint32_t next = 0, nextMember = 0;
    bool hasExplicitIndex = false;
  };
  /// What a leaf takes from the declarations around it.
  struct Inherited {
    const ast::Decl *decl = nullptr;
    Counter *semantic = nullptr;
    uint32_t *location = nullptr;
    ir::Interpolation interpolation = ir::Interpolation::Default;
    ir::Sampling sampling = ir::Sampling::Center;
    bool precise = false;
    /// Within an array of structs that is under the semantic.
    bool isRepeated = false;
  };

  void visitDecl(const ast::Decl &decl, const ast::Type *type, Inherited inherited);
  void visitType(const ast::Type *type, const Inherited &inherited);
  void visitMembers(const ast::StructDecl *decl, const Inherited &inherited);
  void addElement(const ast::Type *type, const Inherited &inherited);
  static void readInterpolation(const ast::Decl &decl, Inherited &inherited);

  ProgramLowering &program;
  Point point;
  /// The element that the walk is at. It goes back for each further element of an array.
  size_t position = 0;
  std::deque<Counter> counters;
  llvm::DenseMap<std::pair<const ast::Decl *, size_t>, Counter *> counterAt;
};

void Flattener::readInterpolation(const ast::Decl &decl, Inherited &inherited) {
  ir::Sampling sampling = decl.has(Modifier::Sample)     ? ir::Sampling::Sample
                          : decl.has(Modifier::Centroid) ? ir::Sampling::Centroid
                                                         : ir::Sampling::Center;
  if (decl.has(Modifier::NoInterpolation))
    inherited.interpolation = ir::Interpolation::Flat;
  else if (decl.has(Modifier::NoPerspective))
    inherited.interpolation = ir::Interpolation::NoPerspective;
  else if (decl.has(Modifier::Linear) || decl.has(Modifier::Center))
    inherited.interpolation = ir::Interpolation::Linear;
  else if (sampling != ir::Sampling::Center)
    inherited.interpolation = ir::Interpolation::Default;
  else
    return;
  inherited.sampling = sampling;
}

void Flattener::visitDecl(const ast::Decl &decl, const ast::Type *type, Inherited inherited) {
  inherited.decl = &decl;
  inherited.precise |= decl.has(Modifier::Precise);
  readInterpolation(decl, inherited);
  // The outermost semantic numbers all that is within it.
  if (llvm::StringRef semantic = decl.annotations->semantic; !inherited.semantic && !semantic.empty()) {
    Counter *&counter = counterAt[{&decl, position}];
    if (!counter) {
      counter = &counters.emplace_back(Counter{semantic.rtrim("0123456789"), decl.annotations});
      llvm::StringRef digits = semantic.substr(counter->name.size());
      counter->hasExplicitIndex = !digits.empty();
      if (!digits.empty() && digits.getAsInteger(10, counter->next))
        program.error(decl.loc, fmt::format("the index of semantic '{}' is too large", semantic.str()));
      counter->nextMember = counter->next;
    }
    inherited.semantic = counter;
  }
  uint32_t location = 0;
  if (const ast::Attr *attr = decl.attr(AttrKind::VkLocation)) {
    if (!llvm::isUInt<31>(attr->args[0].integer))
      program.error(attr->loc, fmt::format("{} is out of range for a location", attr->args[0].integer));
    location = attr->args[0].integer;
    inherited.location = &location;
  }
  visitType(type, inherited);
}

/// The bitfields that share an integer are one element.
void Flattener::visitMembers(const ast::StructDecl *decl, const Inherited &inherited) {
  uint32_t visited = 0;
  for (const types::Part &part : program.types.parts(decl)) {
    if (part.member != visited)
      continue;
    ++visited;
    if (part.field)
      visitDecl(*part.field, part.type, inherited);
    else
      visitType(part.type, inherited);
  }
  if (visited != program.types.lower(decl->type)->count)
    program.error(decl->loc, "an integer of nothing but unnamed bitfields cannot pass between stages");
}

void Flattener::visitType(const ast::Type *type, const Inherited &inherited) {
  if (program.types.lower(type)->leafCount == 0)
    return;
  if (type->isArray()) {
    size_t first = position;
    Inherited within = inherited;
    for (const ast::Type *array = type; inherited.semantic && array->isArray(); array = array->element)
      within.isRepeated |= array->element->isStruct();
    for (uint32_t i = 0; i < type->count; ++i) {
      position = first;
      visitType(type->element, within);
    }
    if (within.isRepeated && !inherited.isRepeated)
      ++inherited.semantic->nextMember;
    return;
  }
  if (type->isStruct())
    return visitMembers(type->structDecl, inherited);
  if (position == elements.size())
    addElement(type, inherited);
  SignatureElement &element = elements[position++];
  unsigned rows = !type->isMatrix()                                  ? 1
                  : element.orientation == ir::Orientation::RowMajor ? type->rows
                                                                     : type->columns;
  for (unsigned row = 0; row < rows; ++row)
    element.semanticIndices.push_back(inherited.semantic ? inherited.semantic->next++
                                                         : element.semanticIndices.size());
  if (inherited.location)
    *inherited.location += locationsOf(type, element, rows);
}

void Flattener::addElement(const ast::Type *type, const Inherited &inherited) {
  const ast::Decl &decl = *inherited.decl;
  SignatureElement &element = elements.emplace_back();
  leafTypes.push_back(type);
  semantics.push_back(inherited.semantic ? inherited.semantic->written : &ast::NoAnnotations);
  element.name = decl.name;
  element.loc = program.locate(decl.loc);
  element.interpolation = inherited.interpolation;
  element.sampling = inherited.sampling;
  element.precise = inherited.precise;
  element.decorations = program.decorations(decl);
  if (inherited.semantic) {
    element.semantic = inherited.semantic->name;
    element.hasExplicitIndex = inherited.semantic->hasExplicitIndex;
    if (inherited.isRepeated || inherited.semantic->nextMember != inherited.semantic->next)
      element.memberIndex = inherited.semantic->nextMember;
    inherited.semantic->nextMember += !inherited.isRepeated;
  }
  if (inherited.location)
    element.location = *inherited.location;
  if (type->isMatrix()) {
    element.hasLocationPerRow = point == Point::VertexIn;
    element.orientation = program.types.signatureOrientation(type, point == Point::VertexIn);
  }
  if (const ast::Attr *index = decl.attr(AttrKind::VkIndex)) {
    if (!llvm::isUInt<1>(index->args[0].integer))
      program.error(index->loc, "vk::index must be 0 or 1");
    element.blendIndex = index->args[0].integer;
  }
  if (const ast::Attr *builtin = decl.attr(AttrKind::VkBuiltIn))
    element.vulkanBuiltin = builtin->args[0].string;
}

/// Why a system value cannot have this type; empty if it can.
std::string typeFault(const SemanticRule &rule, const ast::Type *type) {
  bool fits = rule.number == Number::Any || (rule.number == Number::Float) == isFloat(type->scalar);
  if (rule.number == Number::Integer && type->scalar == ast::ScalarKind::Bool)
    fits = false;
  unsigned components = type->isMatrix() ? std::max<unsigned>(type->rows, type->columns) : type->columns;
  if (fits && bitWidth(type->scalar) <= 32 && components >= rule.minComponents &&
      components <= rule.maxComponents)
    return {};
  const char *kinds[] = {"16- or 32-bit number", "float", "integer", "bool or integer"};
  const char *kind = kinds[static_cast<unsigned>(rule.number)];
  if (rule.maxComponents == 1)
    return fmt::format("one {}", kind);
  return fmt::format("{}{} {}s", rule.minComponents == 1 ? "up to " : "", rule.maxComponents, kind);
}

/// Sets the element's system value. Gives what is wrong with it, or nothing.
std::string classify(const lex::LanguageOptions &language, SignatureElement &element, const ast::Type *type,
                     Point point) {
  if (!type->isNumeric() && !(type->isObject() && intrinsics::isDataObject(type)))
    return fmt::format("'{}' is a '{}', which cannot pass between stages", element.name, toString(type));
  if (!element.vulkanBuiltin.empty() || (element.semantic.empty() && !element.decorations.empty()))
    return {};
  if (element.semantic.empty())
    return fmt::format("'{}' is {}, so it needs a semantic after a colon", element.name,
                       PointNames[unsigned(point)].data());
  if (language.backwardCompatible)
    element.semantic = modernSemantic(element.semantic, point);
  std::optional<SystemValue> systemValue = findSystemValue(element.semantic);
  if (!systemValue)
    return fmt::format("unknown system value semantic '{}'{}", element.semantic,
                       nearestSystemValue(element.semantic).suggestion());
  const SemanticRule &rule = SemanticRules[static_cast<unsigned>(*systemValue)];
  char use = rule.points[static_cast<unsigned>(point)];
  if (use == '.' && element.decorations.empty())
    return fmt::format("'{}' has no meaning on {}; use another semantic, or remove it{}", element.semantic,
                       PointNames[unsigned(point)].data(),
                       *systemValue == SystemValue::None ? nearestSystemValue(element.semantic).suggestion()
                                                         : "");
  if (use != 'S')
    return {};
  element.systemValue = *systemValue;
  if (!language.target->has(Feature::NoShaderModel) && language.modelMinor < rule.shaderModelMinor)
    return fmt::format("semantic '{}' needs shader model 6.{}", element.semantic, rule.shaderModelMinor);
  if (element.semanticIndices.back() > rule.maxIndex)
    return fmt::format("the index of semantic '{}' is {}, and can be at most {}", element.semantic,
                       element.semanticIndices.back(), rule.maxIndex);
  if (std::string wanted = typeFault(rule, type); !wanted.empty())
    return fmt::format("semantic '{}' needs {}, not '{}'", element.semantic, wanted, toString(type));
  return {};
}

std::string interpolationFault(const SignatureElement &element, const ast::Type *type, Point point) {
  bool interpolates = element.sampling != ir::Sampling::Center ||
                      element.interpolation == ir::Interpolation::Linear ||
                      element.interpolation == ir::Interpolation::NoPerspective;
  if (interpolates && point == Point::MeshPrimitiveOut)
    return fmt::format("'{}' belongs to a whole primitive, so it cannot be interpolated", element.name);
  if (interpolates && point == Point::PixelIn && !isFloat(type->scalar))
    return fmt::format("'{}' is not a float, so it cannot be interpolated", element.name);
  if (element.systemValue == SystemValue::Barycentrics && element.interpolation == ir::Interpolation::Flat)
    return "barycentrics vary across the triangle; remove 'nointerpolation'";
  return {};
}

void reportFault(ProgramLowering &program, const SignatureElement &element, const ast::Annotations &written,
                 std::string fault) {
  ir::Diagnostic error{.loc = element.loc, .message = std::move(fault)};
  Speller speller = nearestSystemValue(element.semantic);
  if (!speller.best().empty() && llvm::StringRef(error.message).ends_with(speller.suggestion())) {
    error.loc = program.locate(written.semanticLoc);
    error.replacement = speller.best() + written.semantic.substr(element.semantic.size()).str();
  }
  program.diagnostics.report(std::move(error));
}

} // namespace

std::vector<SignatureElement> SignatureBuilder::elements(const ast::Decl &decl, const ast::Type *type,
                                                         Point point, uint32_t stream) {
  if ((scalars[unsigned(point)] += leafCount(type)) > MaxSignatureScalars || type->isUnsizedArray()) {
    program.error(decl.loc,
                  fmt::format("'{}' is too large to pass between stages: the limit is {} scalars in all",
                              decl.name.str(), MaxSignatureScalars));
    return {};
  }
  Flattener flattener(program, point);
  flattener.flatten(decl, type);
  for (auto [element, leafType, written] :
       llvm::zip(flattener.elements, flattener.leafTypes, flattener.semantics)) {
    std::string fault = classify(program.language, element, leafType, point);
    if (fault.empty())
      fault = interpolationFault(element, leafType, point);
    if (!fault.empty()) {
      reportFault(program, element, *written, std::move(fault));
      continue;
    }
    // A thread's identifiers are in no signature, so they may be named twice.
    bool isThreadId = point == Point::ComputeIn || point == Point::MeshIn || point == Point::AmplificationIn;
    if (element.semantic.empty() || !element.vulkanBuiltin.empty() || isThreadId)
      continue;
    // Where stages match by location, DXC compares only the index that the source spells.
    llvm::ArrayRef<uint32_t> indices = element.semanticIndices;
    for (uint32_t index : program.target.has(Feature::MatchingByLocation) ? indices.take_front() : indices) {
      std::string semantic = llvm::StringRef(element.semantic).upper() + std::to_string(index);
      for (llvm::StringRef output : program.options.preciseOutputs)
        element.precise |= output.equals_insensitive(semantic) ||
                           (index == 0 && output.equals_insensitive(element.semantic));
      auto [first, isNew] =
          taken.try_emplace(fmt::format("{} {} {}", unsigned(point), stream, semantic), element.loc);
      if (isNew)
        continue;
      program.diagnostics.error(
          element.loc, fmt::format("'{}' with index {} is already taken; give this one another index",
                                   element.semantic, index));
      program.diagnostics.note(first->second, "it is first used here");
      break;
    }
  }
  return std::move(flattener.elements);
}

} // namespace hlslc::lower
