// The notation in which the tables give each built-in its type. It is parsed while hlslc is compiled.
//
//   signature  result(parameter, parameter | optional, optional)      `...` takes any further arguments
//   parameter  [out | inout | ref] word [<shape>]                      see `Words`
//   shape      <*>    a scalar, vector or matrix: one shape for all that are marked so
//              <n>    a vector         <n,n>  a matrix         none: a scalar
//   n          1 to 4, or R, C or K for the least size that the arguments have there, which may be a long one
//
// A scalar fills any shape, and a larger vector or matrix is truncated, as in DXC.
#pragma once

#include "frontend/intrinsics/resolve.h"

#include <array>
#include <initializer_list>
#include <string_view>

namespace hlslc::intrinsics {

/// The scalar kinds that a parameter takes as they are.
struct Kinds {
  uint32_t mask = 0;
  /// What any other kind is converted to, unless `strict` refuses it.
  ast::ScalarKind fallback = ast::ScalarKind::Float;
  bool strict = false;

  constexpr Kinds() = default;
  constexpr Kinds(std::initializer_list<ast::ScalarKind> kinds) : fallback(*kinds.begin()) {
    for (ast::ScalarKind kind : kinds)
      mask |= 1U << unsigned(kind);
  }
  constexpr Kinds operator|(Kinds more) const {
    Kinds both = *this;
    both.mask |= more.mask;
    return both;
  }
  constexpr Kinds only() const {
    Kinds kinds = *this;
    kinds.strict = true;
    return kinds;
  }
  constexpr bool has(ast::ScalarKind kind) const { return (mask >> unsigned(kind)) & 1; }
};

namespace kinds {
using enum ast::ScalarKind;
inline constexpr Kinds Floats{Float, Half, Float16, Min16Float, Min10Float, LiteralFloat};
inline constexpr Kinds FloatsAndDouble = Floats | Kinds{Double};
inline constexpr Kinds Ints32{Int, UInt, LiteralInt};
inline constexpr Kinds Ints64{Int64, UInt64, LiteralInt};
inline constexpr Kinds Ints = Ints32 | Ints64 | Kinds{Int16, UInt16};
inline constexpr Kinds Numbers = FloatsAndDouble | Ints | Kinds{Min12Int, Min16Int, Min16UInt};
inline constexpr Kinds NumbersAndBool = Numbers | Kinds{Bool};
inline constexpr Kinds UnsignedOnly = Kinds{UInt, UInt64, LiteralInt}.only();
} // namespace kinds

/// Where the type of a parameter or a result comes from.
enum class Source : uint8_t {
  Void,
  Fixed,    ///< Numeric, of `Slot::kind`.
  Generic,  ///< Numeric, of the common kind of all Generic arguments: T.
  Follower, ///< Numeric, of T, which it has no say in.
  Element,  ///< The object's first template argument.
  Gathered, ///< Numeric, of the kind of that.
  Template, ///< The call's template argument; without one, the argument's own type, or `uint`.
  Same,     ///< Any type that is not numeric: one for all that are marked so.
  Struct,
  Ray,
  String,
  Sampler,
  ComparisonSampler,
  AnySampler,
  PairedTexture, ///< A texture of the dimensions of the feedback texture.
  Scene,
  WritableResource,
  Pointer,
  HitObject,
  RayQuery,
  Records, ///< A node's input record, or its output records.
};

/// What a parameter of a resource's method is for, so that one emitter serves every overload.
enum class Role : uint8_t {
  None,
  Sampler, ///< Left out for a texture with its own.
  Coordinates,
  Offset,  ///< Left out for a cube.
  Offsets, ///< Stands for four parameters.
  Compare,
  Bias,
  Level,
  Gradients, ///< Stands for two.
  Clamp,
  Sample,
  Status,
  Sizes, ///< Stands for one parameter for each number that gives the size of the texture.
};

enum class Shape : uint8_t { Scalar, Vector, Matrix, Any };

/// Sizes above 4 stand for these.
enum Size : uint8_t {
  SizeR = 5,
  SizeC,
  SizeK,
  SizeSpatial,   ///< The texture's dimensions.
  SizeLayered,   ///< Those and the array layer.
  SizeWithLevel, ///< Those and the mip level.
};

/// A parameter or the result.
struct Slot {
  Source source = Source::Void;
  ast::ScalarKind kind = ast::ScalarKind::Float;
  Role role = Role::None;
  Shape shape = Shape::Scalar;
  uint8_t columns = 1, rows = 1;
  Direction direction = Direction::In;
};

struct Word {
  std::string_view spelling;
  Slot slot;
};

inline constexpr Word Words[] = {
    {"void", {Source::Void}},
    {"T", {Source::Generic}},
    {"asT", {Source::Follower}},
    {"bool", {Source::Fixed, kinds::Bool}},
    {"int", {Source::Fixed, kinds::Int}},
    {"uint", {Source::Fixed, kinds::UInt}},
    {"float", {Source::Fixed, kinds::Float}},
    {"double", {Source::Fixed, kinds::Double}},
    {"half", {Source::Fixed, kinds::Float16}},
    {"int16", {Source::Fixed, kinds::Int16}},
    {"uint16", {Source::Fixed, kinds::UInt16}},
    {"uint64", {Source::Fixed, kinds::UInt64}},
    {"int8x4", {Source::Fixed, kinds::Int8Packed}},
    {"uint8x4", {Source::Fixed, kinds::UInt8Packed}},
    {"element", {Source::Element}},
    {"gathered", {Source::Gathered, {}, {}, Shape::Vector, 4}},
    {"template", {Source::Template}},
    {"same", {Source::Same}},
    {"struct", {Source::Struct}},
    {"ray", {Source::Ray}},
    {"string", {Source::String}},
    {"texture", {Source::PairedTexture}},
    {"scene", {Source::Scene}},
    {"uav", {Source::WritableResource}},
    {"pointer", {Source::Pointer}},
    {"hit", {Source::HitObject}},
    {"query", {Source::RayQuery}},
    {"records", {Source::Records}},
    {"sampler", {Source::Sampler, {}, Role::Sampler}},
    {"cmpsampler", {Source::ComparisonSampler, {}, Role::Sampler}},
    {"anysampler", {Source::AnySampler, {}, Role::Sampler}},
    {"coords", {Source::Fixed, kinds::Float, Role::Coordinates, Shape::Vector, SizeLayered}},
    {"layercoords", {Source::Fixed, kinds::Float, Role::Coordinates, Shape::Vector, SizeSpatial}},
    {"texel", {Source::Fixed, kinds::Int, Role::Coordinates, Shape::Vector, SizeLayered}},
    {"miptexel", {Source::Fixed, kinds::Int, Role::Coordinates, Shape::Vector, SizeWithLevel}},
    {"index", {Source::Fixed, kinds::UInt, Role::Coordinates, Shape::Vector, SizeLayered}},
    {"offset", {Source::Fixed, kinds::Int, Role::Offset, Shape::Vector, SizeSpatial}},
    {"offsets", {Source::Fixed, kinds::Int, Role::Offsets, Shape::Vector, SizeSpatial}},
    {"compare", {Source::Fixed, kinds::Float, Role::Compare}},
    {"bias", {Source::Fixed, kinds::Float, Role::Bias}},
    {"lod", {Source::Fixed, kinds::Float, Role::Level}},
    {"level", {Source::Fixed, kinds::UInt, Role::Level}},
    {"gradients", {Source::Fixed, kinds::Float, Role::Gradients, Shape::Vector, SizeSpatial}},
    {"clamp", {Source::Fixed, kinds::Float, Role::Clamp}},
    {"sample", {Source::Fixed, kinds::Int, Role::Sample}},
    {"status", {Source::Fixed, kinds::UInt, Role::Status, Shape::Scalar, 1, 1, Direction::Out}},
    {"sizes", {Source::Generic, {}, Role::Sizes, Shape::Scalar, 1, 1, Direction::Out}},
};

struct Signature {
  static constexpr unsigned MaxParameters = 8;

  Kinds generic; ///< What T may be.
  Slot result;
  std::array<Slot, MaxParameters> parameters;
  uint8_t count = 0;
  uint8_t required = 0;
  bool isVariadic = false;

  consteval Signature(const char *text) : Signature({}, text) {}
  consteval Signature(Kinds generic, std::string_view text) : generic(generic) {
    result = parseSlot(text);
    bool optional = false;
    for (expect(text, "("); !accept(text, ")"); accept(text, ",")) {
      optional = accept(text, " |") || optional;
      accept(text, " ");
      isVariadic = accept(text, "...");
      if (isVariadic)
        continue;
      parameters[count++] = parseSlot(text);
      required += !optional;
    }
  }

private:
  /// Not constexpr, and never defined: reaching it stops the build.
  static void malformed();

  static consteval bool accept(std::string_view &text, std::string_view prefix) {
    bool found = text.starts_with(prefix);
    if (found)
      text.remove_prefix(prefix.size());
    return found;
  }
  static consteval void expect(std::string_view &text, std::string_view prefix) {
    if (!accept(text, prefix))
      malformed();
  }
  static consteval uint8_t parseSize(std::string_view &text) {
    size_t position = std::string_view("1234RCK").find(text[0]);
    if (position == std::string_view::npos)
      malformed();
    text.remove_prefix(1);
    return uint8_t(position + 1);
  }
  static consteval Slot parseWord(std::string_view &text) {
    std::string_view spelling = text.substr(0, text.find_first_of("<(), "));
    text.remove_prefix(spelling.size());
    for (const Word &word : Words)
      if (word.spelling == spelling)
        return word.slot;
    malformed();
    return {};
  }
  static consteval Slot parseSlot(std::string_view &text) {
    Direction direction = accept(text, "out ")     ? Direction::Out
                          : accept(text, "inout ") ? Direction::InOut
                          : accept(text, "ref ")   ? Direction::Ref
                                                   : Direction::In;
    Slot slot = parseWord(text);
    if (direction != Direction::In)
      slot.direction = direction;
    if (accept(text, "<*>")) {
      slot.shape = Shape::Any;
      slot.rows = SizeR;
      slot.columns = SizeC;
    } else if (accept(text, "<")) {
      slot.shape = Shape::Vector;
      slot.columns = parseSize(text);
      if (accept(text, ",")) {
        slot.shape = Shape::Matrix;
        slot.rows = slot.columns;
        slot.columns = parseSize(text);
      }
      expect(text, ">");
    }
    return slot;
  }
};

} // namespace hlslc::intrinsics
