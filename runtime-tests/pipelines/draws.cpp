// The chains that draw. Each ends in one triangle over one pixel.
#include "runtime-tests/pipelines/chains.h"
#include "runtime-tests/pipelines/stage.h"

#include <fmt/core.h>
#include <llvm/ADT/STLExtras.h>

namespace hlslc::runtime::pipelines {
namespace {

constexpr unsigned MaxAttributeRows = 10, MaxConstantRows = 10, MaxPrimitiveRows = 8;

/// HLSL cannot say that a pixel shader's input belongs to a primitive, and Vulkan must be told.
constexpr const char *PerPrimitive = "[[vk::ext_decorate(5271)]] ";
constexpr const char *MeshCapability =
    R"([[vk::ext_extension("SPV_EXT_mesh_shader")]] [[vk::ext_capability(5283)]])";

/// With every factor at 1, a patch has only its corners.
struct Domain {
  const char *name;
  unsigned edges, insides, coordinates, corners;
  /// The number of a corner, from its location `{0}`. The last two of a quad are one.
  const char *numbering;
};
constexpr Domain Domains[] = {{"tri", 3, 1, 3, 3, "round({0}.y + 2 * {0}.z)"},
                              {"quad", 4, 2, 2, 3, "min(round({0}.x + 2 * {0}.y), 2)"},
                              {"isoline", 2, 0, 2, 2, "round({0}.x)"}};

/// The type of the numbers in a directive, and the end of a format's name.
std::pair<const char *, const char *> spellingOf(Number number) {
  if (number.kind == Number::Float)
    return {"float", "32f"};
  return number.kind == Number::Int ? std::pair("int", "32i") : std::pair("uint", "32u");
}

bool holdsStruct(const Datum &field) {
  return field.holds([](const Datum &part) { return part.form == Datum::Struct; });
}

class Drawing {
public:
  Drawing(Source &source, Dice dice) : source(source), shapes(source), dice(dice) { addCorners(source); }

  void addVertexChain() {
    const bool tessellates = dice.oneIn(2), hasGeometry = dice.oneIn(3);
    const unsigned count = tessellates ? 1 + dice.below(4) : hasGeometry ? 3 - dice.below(3) : 3;
    // On Vulkan, DXC lets values that are interpolated differently share a location, and we do not.
    source.packsTightly = !(source.options.isVulkan && source.options.isMixed) && dice.of("packing").oneIn(5);
    constexpr const char *Topologies[] = {" points", " lines", ""};
    source.add(fmt::format("//! draw {}{}", count,
                           tessellates ? fmt::format(" patches {}", count) : Topologies[count - 1]));
    Signature signature = vertex(count, tessellates || hasGeometry ? Fate::NextStage : Fate::Rasterized);
    primitiveSize = count;
    if (tessellates)
      signature = tessellate(signature, hasGeometry);
    if (hasGeometry)
      signature = geometry(signature);
    Data fields;
    for (const Datum &field : signature.fields)
      fields.push_back(interpolate(field));
    pixel(fields);
  }

  void addMeshChain() {
    std::optional<Datum> payload;
    if (dice.allButOneIn(3))
      payload = amplification();
    pixel(mesh(payload), source.options.isVulkan ? MeshCapability : "");
  }

private:
  StageFunction function(const std::string &name) {
    return {source, shapes, name, dice.of(name).of("function")};
  }

  Datum unknown(Number number, unsigned width, const char *semantic) {
    Datum datum = shapes.systemValue(Datum::vector(number, width), semantic);
    datum.isKnown = false;
    return datum;
  }

  /// Gives each of the datum's rows the next vertex attribute.
  void feed(const Datum &datum, unsigned vertexCount) {
    if (!datum.isNumeric()) {
      for (const Datum &part : datum.parts)
        feed(part, vertexCount);
      return;
    }
    const std::vector<const Datum *> scalars = datum.scalars();
    const bool byColumns = datum.form == Datum::Matrix && !datum.isRowMajor && source.feedsColumns;
    const size_t width = byColumns ? scalars.size() / datum.columns : datum.columns;
    const auto [type, format] = spellingOf(datum.number);
    for (size_t row = 0; row < scalars.size() / width; ++row) {
      std::string text =
          fmt::format("//! v{} {}{} {}", attributeCount++, std::string("rgba", width), format, type);
      for (unsigned vertex = 0; vertex < vertexCount; ++vertex)
        for (size_t at = 0; at < width; ++at)
          text +=
              " " + std::to_string(
                        scalars[byColumns ? at * datum.columns + row : row * width + at]->valueAt(vertex));
      source.add(text);
    }
  }

  Signature vertex(unsigned count, Fate fate) {
    Dice own = dice.of("vs");
    StageFunction stage = function("vs");
    Data inputs = shapes.fields(Purpose::VertexInput, 0, MaxAttributeRows, own.of("inputs")), both;
    for (const Datum &input : inputs)
      feed(input, count);
    if (!inputs.empty() && inputs.back().rows() <= 4 && own.oneIn(4)) {
      both.push_back(inputs.back());
      inputs.pop_back();
    }
    const Datum id = unknown(Uint, 1, "SV_VertexID");
    StageFunction::insertAnywhere(inputs, id, own.of("id"));
    const Data taken = stage.take(inputs);
    stage.body.push_back({"int v = " + StageFunction::find(taken, id.name) + ";"});
    stage.report(taken, Vertices::upTo(count, "v"));
    for (Datum &field : both)
      source.revise(field.name, field, own.of("inout"), stage.body);
    const Data fields = stage.give(stage.outputs(fate, own.of("outputs")), both);
    stage.finish("", "vs_6_5");
    return {fields, count};
  }

  /// Adds a patch parameter to the stage, and reports it.
  void takePatch(StageFunction &stage, const char *kind, const Datum &point, unsigned count,
                 unsigned ownCount) {
    stage.parameters.push_back(fmt::format("{}<{}, {}> {}", kind, point.type, count, point.name));
    stage.reportArray(point, count, ownCount);
  }

  Data patchConstants(const Domain &domain, const Datum &inputPoint, const Signature &inputs,
                      const std::optional<Datum> &outputPoint, const Signature &outputs) {
    Dice own = dice.of("constants");
    StageFunction stage = function("constants");
    stage.body.push_back({"int v = zero;"});
    // A patch may be of another struct than in the hull shader: its parts are found by semantic.
    const auto regroups = [&] { return own.oneIn(3) && !source.isTame; };
    if (own.allButOneIn(3))
      takePatch(stage, "InputPatch", regroups() ? shapes.enclose(inputs.fields, own.of("input")) : inputPoint,
                inputs.vertexCount, 0);
    if (own.allButOneIn(3))
      takePatch(stage, "OutputPatch",
                !outputPoint || regroups() ? shapes.enclose(outputs.fields, own.of("output")) : *outputPoint,
                outputs.vertexCount, 0);
    Data fields = stage.plainOutputs(0, MaxConstantRows, own.of("outputs"));
    const Datum one{.base = 1};
    StageFunction::insertAnywhere(
        fields, shapes.systemValue(Datum::array(one, domain.edges), "SV_TessFactor"), own.of("edges"));
    if (domain.insides != 0)
      StageFunction::insertAnywhere(
          fields,
          shapes.systemValue(domain.insides == 1 ? one : Datum::array(one, domain.insides),
                             "SV_InsideTessFactor"),
          own.of("insides"));
    fields = stage.give(fields);
    stage.finish("");
    for (Datum &field : fields)
      field.freezeAt(0);
    return fields;
  }

  /// Gives the control points, and the patch constants.
  std::pair<Signature, Data> hull(const Signature &inputs, const Domain &domain, const char *topology) {
    Dice own = dice.of("hs");
    StageFunction stage = function("hs");
    const unsigned count = 1 + own.below(4);
    stage.parameters.push_back("uint id : SV_OutputControlPointID");
    stage.body.push_back({"int v = id;"});
    const Datum inputPoint = shapes.enclose(inputs.fields, own.of("input"));
    takePatch(stage, "InputPatch", inputPoint, inputs.vertexCount, count);

    Signature outputs{{}, count};
    std::optional<Datum> outputPoint;
    if (count <= inputs.vertexCount && own.oneIn(4)) {
      outputPoint = inputPoint;
      outputPoint->takeFrom(inputPoint.name + "[v]");
      outputPoint->name = source.freshName("m");
    } else if (const Data fields = stage.outputs(Fate::NextStage, own.of("outputs"));
               own.oneIn(4) && !source.isTame) {
      outputs.fields = stage.give(fields);
    } else {
      outputPoint = shapes.enclose(fields, own.of("output"));
    }
    if (outputPoint) {
      stage.giveBack(*outputPoint);
      outputs.fields = Shapes::fieldsOf(*outputPoint);
    }
    const Data constants = patchConstants(domain, inputPoint, inputs, outputPoint, outputs);
    stage.finish(fmt::format(R"([domain("{}")] [partitioning("integer")] [outputtopology("{}")] )"
                             R"([outputcontrolpoints({})] [patchconstantfunc("constants")])",
                             domain.name, topology, count),
                 "hs_6_5");
    return {outputs, constants};
  }

  Signature tessellate(const Signature &inputs, bool hasGeometry) {
    Dice own = dice.of("ds");
    // Only a geometry shader can make the triangle from lines or points.
    const Domain &domain = Domains[own.below(hasGeometry ? 3 : 2)];
    primitiveSize = hasGeometry && own.oneIn(4) ? 1 : domain.corners;
    constexpr const char *Topologies[] = {"point", "line", "triangle_cw"};
    auto [points, constants] = hull(inputs, domain, Topologies[primitiveSize - 1]);

    StageFunction stage = function("ds");
    const Datum location = unknown(Float, domain.coordinates, "SV_DomainLocation");
    StageFunction::insertAnywhere(constants, location, own.of("location"));
    const Data taken = stage.take(constants);
    stage.body.push_back(
        {"int v = " + fmt::format(fmt::runtime(domain.numbering), StageFunction::find(taken, location.name)) +
         ";"});
    stage.report(taken);
    takePatch(stage, "const OutputPatch", shapes.enclose(points.fields, own.of("points")), points.vertexCount,
              hasGeometry ? domain.corners : 0);
    if (own.oneIn(2))
      std::rotate(stage.parameters.begin(), stage.parameters.end() - 1, stage.parameters.end());

    Data fields =
        stage.outputs(hasGeometry ? Fate::NextStage : Fate::RasterizedInAnyOrder, own.of("outputs"));
    if (hasGeometry) {
      Datum number = shapes.systemValue({.number = Int, .type = "int", .step = 1}, "CORNER");
      cornerField = number.name;
      StageFunction::insertAnywhere(fields, number, own.of("corner"));
    }
    fields = stage.give(fields);
    stage.finish(fmt::format("[domain(\"{}\")]", domain.name), "ds_6_5");
    return {fields, domain.corners};
  }

  /// Adds the arrays of vertices to the stage, and reports them. Gives their elements.
  Data takeVertices(StageFunction &stage, const Signature &inputs, Dice own) {
    constexpr const char *Primitives[] = {"point", "line", "triangle"};
    // A parameter cannot have both a primitive and an interpolation mode.
    const bool mayDivide =
        llvm::all_of(inputs.fields, [](const Datum &field) { return field.modifiers.empty(); });
    const Data elements = mayDivide && own.oneIn(2) ? shapes.divide(inputs.fields, own.of("divide"))
                                                    : Data{shapes.enclose(inputs.fields, own.of("struct"))};
    for (const Datum &element : elements) {
      Datum array = element;
      array.extents.insert(0, fmt::format("[{}]", primitiveSize));
      stage.parameters.push_back(fmt::format("{} {}", Primitives[primitiveSize - 1], array.declare()));
      if (cornerField.empty())
        stage.reportArray(element, primitiveSize, 3);
    }
    if (cornerField.empty())
      return elements;
    // The tessellator chooses the order of the vertices, so each says which it is.
    std::string corner = StageFunction::find(elements, cornerField);
    corner.insert(std::min(corner.find('.'), corner.size()), "[i]");
    stage.body.push_back({Source::loop("i", primitiveSize, own)});
    for (auto [index, element] : llvm::enumerate(elements))
      source.report(element.name + "[i]", element, Vertices::upTo(inputs.vertexCount, corner), own.of(index),
                    stage.body);
    stage.body.push_back({"}"});
    return elements;
  }

  Signature geometry(const Signature &inputs) {
    Dice own = dice.of("gs");
    StageFunction stage = function("gs");
    const Data elements = takeVertices(stage, inputs, own.of("inputs"));
    const bool mayPassOn =
        cornerField.empty() && primitiveSize == 3 && elements.size() == 1 &&
        elements[0].holds([](const Datum &part) { return part.semantic == "SV_Position"; });
    Datum output = elements[0];
    if (mayPassOn && own.oneIn(2))
      output.takeFrom(output.name + "[v]");
    else
      output = shapes.enclose(stage.outputs(Fate::Rasterized, own.of("outputs")), own.of("output"));

    const std::string stream = fmt::format("inout TriangleStream<{}> stream", output.type);
    stage.parameters.push_back(stream);
    const bool hasHelper = own.oneIn(3);
    if (hasHelper)
      source.addFunction(fmt::format("void emit({}, {})", stream, output.declare("vertex")),
                         {{"stream.Append(vertex);"}});
    stage.body.push_back({Source::loop("v", 3, own)});
    stage.body.push_back({output.declare("vertex") + ";"});
    source.write("vertex", output, own.of("write"), stage.body);
    stage.body.insert(stage.body.end(),
                      {{hasHelper ? "emit(stream, vertex);" : "stream.Append(vertex);"}, {"}"}});
    stage.finish("[maxvertexcount(3)]", "gs_6_5");
    return {Shapes::fieldsOf(output), 3};
  }

  Datum amplification() {
    Dice own = dice.of("as");
    StageFunction stage = function("amplify");
    Datum payload = shapes.payload(Purpose::Payload, own.of("payload"));
    stage.body.push_back({"int v = zero;"});
    if (own.oneIn(3) && !source.isTameOnVulkan())
      stage.body.push_back({payload.declare("sent") + ";"});
    else
      source.add("groupshared " + payload.declare("sent") + ";");
    source.writeForMesh("sent", payload, own.of("write"), stage.body);
    stage.body.push_back({"DispatchMesh(1, 1, 1, sent);"});
    stage.finish("[numthreads(1, 1, 1)]", "as_6_5");
    payload.freezeAt(0);
    return payload;
  }

  Datum encloseForMesh(Data fields, Dice own) {
    if (source.isTameOnVulkan())
      llvm::erase_if(fields, holdsStruct);
    return shapes.enclose(fields, own, source.isTame ? 0 : 2);
  }

  /// Gives what the pixel shader sees. Of the two primitives, one has no area.
  Data mesh(const std::optional<Datum> &payload) {
    Dice own = dice.of("ms");
    StageFunction stage = function("ms");
    const bool hasThreads = !own.oneIn(3);
    const unsigned shown = own.below(2);
    stage.parameters = {"uint id : SV_GroupIndex", "out indices uint3 triangles[2]"};
    stage.body.push_back({"SetMeshOutputCounts(3, 2);"});
    if (payload) {
      stage.parameters.push_back("in payload " + payload->declare());
      source.report(payload->name, *payload, {}, own.of("report"), stage.body);
      for (const Datum &member : payload->parts)
        stage.offer(member, payload->name + "." + member.name);
    }
    stage.body.push_back({hasThreads ? "int v = id; {" : Source::loop("v", 3, own)});

    const Datum vertex =
        encloseForMesh(stage.outputs(Fate::RasterizedAsMesh, own.of("vertices")), own.of("vertex"));
    stage.parameters.push_back("out vertices " + vertex.declare("corners[3]"));
    source.writeForMesh("corners[v]", vertex, own.of("write vertex"), stage.body);
    Data seen;
    for (const Datum &field : Shapes::fieldsOf(vertex))
      seen.push_back(interpolate(field));

    stage.body.push_back({"if (v < 2) {"});
    stage.body.push_back({fmt::format("triangles[v] = uint3(0, 1, 2) * (v == {});", shown)});
    Data fields = stage.plainOutputs(0, MaxPrimitiveRows, own.of("primitives"));
    // A decoration does not reach the members of a struct.
    if (source.options.isVulkan)
      llvm::erase_if(fields, holdsStruct);
    for (Datum &field : fields)
      field.modifiers = "nointerpolation ";
    stage.chooseLayer(fields, own.of("layer"));
    if (!fields.empty()) {
      const Datum primitive = encloseForMesh(fields, own.of("primitive"));
      stage.parameters.push_back("out primitives " + primitive.declare("faces[2]"));
      source.writeForMesh("faces[v]", primitive, own.of("write primitive"), stage.body);
      for (Datum &field : Shapes::fieldsOf(primitive)) {
        field.freezeAt(shown);
        if (source.options.isVulkan && !field.semantic.starts_with("SV_"))
          field.modifiers.insert(0, PerPrimitive);
        seen.push_back(field);
      }
    }
    stage.body.insert(stage.body.end(), {{"}"}, {"}"}});
    stage.finish(fmt::format("[outputtopology(\"triangle\")] [numthreads({}, 1, 1)]", hasThreads ? 3 : 1),
                 "ms_6_5");
    return seen;
  }

  /// They are declared in any order, and an array takes several.
  Data renderTargets(Dice own) {
    Data targets;
    unsigned next = 0;
    for (Dice each : own.list(1, 3)) {
      constexpr Number Numbers[] = {Float, Int, Uint};
      const Number number = each.pick(Numbers);
      const Datum color = Datum::vector(number, 1 + each.below(4));
      Datum target = shapes.systemValue(each.oneIn(5) ? Datum::array(color, 2) : color,
                                        "SV_Target" + std::to_string(next));
      target.randomize(each.of("values"));
      for (const Datum &element : target.isNumeric() ? Data{target} : target.parts) {
        const auto [type, format] = spellingOf(number);
        std::string text =
            fmt::format("//! rt{0} rgba{1} uint 0*4 //! expect rt{0} {2}", next++, format, type);
        for (const Datum *scalar : element.scalars())
          text += " " + std::to_string(scalar->valueAt(0));
        source.add(text);
      }
      StageFunction::insertAnywhere(targets, target, each.of("position"));
    }
    return targets;
  }

  void pixel(Data inputs, const char *attributes = "") {
    Dice own = dice.of("ps");
    StageFunction stage = function("ps");
    // It may leave out the end of the signature, but for a distance: Vulkan joins those into one array.
    const size_t count = !source.packsTightly && own.oneIn(5) ? own.below(inputs.size()) : inputs.size();
    while (inputs.size() > count && inputs.back().semantic.find("Distance") == std::string::npos)
      inputs.pop_back();
    if (own.oneIn(6))
      inputs.push_back(unknown(Bool, 1, "SV_IsFrontFace"));
    stage.body.push_back({"int v = zero;"});
    stage.report(stage.take(inputs));
    stage.give(renderTargets(own.of("targets")));
    stage.finish(attributes, "ps_6_5");
  }

  Source &source;
  Shapes shapes;
  Dice dice;
  unsigned attributeCount = 0;
  /// The vertices of each primitive that a geometry shader gets.
  unsigned primitiveSize = 3;
  /// After tessellation, the field in which a vertex tells a geometry shader its number.
  std::string cornerField;
};

} // namespace

void addVertexChain(Source &source, Dice dice) { Drawing(source, dice).addVertexChain(); }

void addMeshChain(Source &source, Dice dice) { Drawing(source, dice).addMeshChain(); }

} // namespace hlslc::runtime::pipelines
