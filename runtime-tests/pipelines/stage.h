// One function of a stage that draws, as it is being written.
#pragma once

#include "runtime-tests/pipelines/shapes.h"

namespace hlslc::runtime::pipelines {

/// What one stage gives the next.
struct Signature {
  Data fields;
  unsigned vertexCount = 1;
};

/// What becomes of a stage's vertices.
enum class Fate : uint8_t {
  NextStage,
  Rasterized,
  /// The same, in an order that the tessellator chooses. What is not interpolated must then be equal in all.
  RasterizedInAnyOrder,
  /// The same, as the vertices of a mesh, whose primitives choose the layer.
  RasterizedAsMesh
};

class StageFunction {
public:
  StageFunction(Source &source, Shapes &shapes, std::string name, Dice dice)
      : source(source), shapes(shapes), name(std::move(name)), dice(dice) {}

  /// Adds parameters for the fields, in any grouping, and gives those.
  Data take(const Data &fields);
  /// Reports such parameters, and offers their fields to `outputs`.
  void report(const Data &taken, const Vertices &vertices = {});
  /// The same for a patch or an array, named as its element is. If the stage makes a vertex `v` for each of
  /// the first `ownCount`, outputs may be taken from that one.
  void reportArray(const Datum &element, unsigned count, unsigned ownCount);
  /// Lets `outputs` copy a datum, which is in the expression `value`.
  void offer(Datum datum, const std::string &value);

  /// The fields of a random signature. Some are copied from inputs.
  Data outputs(Fate fate, Dice own);
  /// The same, with no system value.
  Data plainOutputs(unsigned least, unsigned maxRows, Dice own);
  /// Perhaps adds the system values that choose the first layer or viewport.
  void chooseLayer(Data &fields, Dice own);
  /// Writes them to the return value and to `out` parameters. `between` is the one `inout`, or nothing.
  Data give(const Data &fields, const Data &between = {});
  /// Makes the function return this struct or field.
  void giveBack(const Datum &datum);

  /// Adds it to the source. An entry point has a profile.
  void finish(const std::string &attributes, const std::string &profile = "");

  static void insertAnywhere(Data &fields, Datum field, Dice dice);
  /// An expression for a field of one of the parameters.
  static std::string find(const Data &parameters, const std::string &field);

  std::vector<std::string> parameters;
  Code body;

private:
  void addDistances(Data &fields, Dice own);

  Source &source;
  Shapes &shapes;
  const std::string name;
  Dice dice;
  Data offered;
  std::string resultType = "void", resultSemantic;
};

/// Defines the function `corner`, which gives the position of each vertex of the triangle that is drawn.
void addCorners(Source &source);
/// What the pixel shader sees of a field of that triangle.
Datum interpolate(Datum field);

} // namespace hlslc::runtime::pipelines
