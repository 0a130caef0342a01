// The chain that traces rays. Each shader runs once, reports the payload that it finds, and changes a part.
#include "runtime-tests/pipelines/chains.h"
#include "runtime-tests/pipelines/shapes.h"

#include <fmt/core.h>
#include <llvm/ADT/STLExtras.h>

namespace hlslc::runtime::pipelines {
namespace {

class Tracing {
public:
  explicit Tracing(Source &source) : source(source), shapes(source) {}

  void addRayGeneration(Dice dice) {
    source.add("RaytracingAccelerationStructure Scene : register(t0);");
    source.add("static const RayDesc Ray = {float3(0, 0, 0), 0, float3(0, 0, 1), 10};");
    isProcedural = dice.oneIn(2);
    source.add(isProcedural ? "//! scene t0 boxes -1 -1 1  1 1 3"
                            : "//! scene t0 triangles -1 -1 2  3 -1 2  -1 3 2");
    Code body = start();
    send(dice.of("ray"), body, [&](const std::string &variable, Datum &payload) {
      trace(variable, payload, dice.allButOneIn(4), dice.of("trace"), body);
    });
    if (dice.oneIn(3))
      sendToCallable(dice.of("call"), body, 1);
    source.add("//! raygen " + addShader("raygeneration", "", body));
  }

private:
  static Code start() { return {{"int v = zero;"}}; }

  std::string addShader(const std::string &kind, const std::string &parameters, const Code &body) {
    const std::string name = source.freshName(kind.c_str());
    source.entryPoints.push_back(name);
    source.addFunction(fmt::format("[shader(\"{}\")] void {}({})", kind, name, parameters), body);
    return name;
  }

  /// Declares room for the datum, by itself or within something larger, and gives an expression for it.
  std::string addVariable(const Datum &datum, Dice dice, Code &body) {
    const std::string name = source.freshName("sent");
    switch (source.isTameOnVulkan() ? 0 : dice.below(6)) {
    case 3: source.add("static " + datum.declare(name) + ";"); return name;
    case 4:
      body.push_back({datum.declare(name + "[2]") + ";"});
      return name + (dice.oneIn(2) ? "[zero + 1]" : "[1]");
    case 5:
      body.push_back({source.addStruct({{.name = "before"}, datum}).declare(name) + ";"});
      return name + "." + datum.name;
    default: body.push_back({datum.declare(name) + ";"}); return name;
    }
  }

  /// Makes a payload, has `pass` hand it to other shaders, and reports what comes back.
  void send(Dice dice, Code &body, llvm::function_ref<void(const std::string &, Datum &)> pass) {
    Datum payload = shapes.payload(Purpose::Payload, dice.of("payload"));
    const std::string variable = addVariable(payload, dice.of("variable"), body);
    source.write(variable, payload, dice.of("write"), body);
    pass(variable, payload);
    source.report(variable, payload, {}, dice.of("report"), body);
  }

  /// The start of a shader that gets the payload as `data`.
  Code receive(Datum &payload, Dice dice) {
    Code body = start();
    source.report("data", payload, {}, dice.of("report"), body);
    source.revise("data", payload, dice.of("revise"), body);
    return body;
  }

  void call(const std::string &variable, Datum &data, Dice dice, Code &body, unsigned depth) {
    Code inner = receive(data, dice);
    if (depth > 0 && dice.oneIn(4))
      sendToCallable(dice.of("call"), inner, depth - 1);
    source.add("//! callable " + addShader("callable", "inout " + data.declare("data"), inner));
    body.push_back({fmt::format("CallShader({}, {});", callableCount++, variable)});
  }

  void sendToCallable(Dice dice, Code &body, unsigned depth) {
    send(dice, body, [&](const std::string &variable, Datum &data) {
      call(variable, data, dice.of("callee"), body, depth);
    });
  }

  /// What a closest-hit or a miss shader may do last: pass on its own payload, or a new one.
  void goOn(Datum &payload, bool mayTrace, Dice dice, Code &body) {
    const unsigned choice = dice.below(8);
    if (choice == 4)
      sendToCallable(dice.of("call"), body, 0);
    else if (choice == 5)
      call("data", payload, dice.of("call"), body, 0);
    else if (choice == 6 && mayTrace)
      trace("data", payload, false, dice.of("trace"), body);
    else if (choice == 7 && mayTrace)
      send(dice.of("ray"), body, [&](const std::string &variable, Datum &other) {
        trace(variable, other, false, dice.of("trace"), body);
      });
    if (choice >= 4)
      source.report("data", payload, {}, dice.of("report"), body);
  }

  /// Gives the attributes that it reports.
  Datum addIntersection(Dice dice, std::string &group) {
    const Datum attributes = shapes.payload(Purpose::HitAttributes, dice.of("attributes"));
    Code body = start();
    const std::string variable = addVariable(attributes, dice.of("variable"), body);
    source.write(variable, attributes, dice.of("write"), body);
    body.push_back({fmt::format("ReportHit(2, 0, {});", variable)});
    group += " intersection " + addShader("intersection", "", body);
    return attributes;
  }

  /// Gives whether the hit stands.
  bool addHitGroup(Datum &payload, Dice dice) {
    std::string group = "//! hitgroup";
    const Datum attributes = isProcedural
                                 ? addIntersection(dice.of("intersection"), group)
                                 : Datum{.type = "BuiltInTriangleIntersectionAttributes", .isKnown = false};
    const std::string parameters =
        fmt::format("inout {}, {}", payload.declare("data"), attributes.declare("hit"));
    const auto receiveHit = [&](Dice own) {
      Code body = receive(payload, own);
      source.report("hit", attributes, {}, own.of("attributes"), body);
      return body;
    };
    bool stands = true;
    if (dice.oneIn(2)) {
      // The changes to the payload stay, however the shader ends.
      constexpr const char *Endings[] = {"return;", "AcceptHitAndEndSearch();",
                                         "if (zero == 0) AcceptHitAndEndSearch();",
                                         "if (zero == 0) IgnoreHit();"};
      const unsigned ending = dice.below(std::size(Endings));
      Code body = receiveHit(dice.of("any"));
      body.push_back({Endings[ending]});
      stands = ending != std::size(Endings) - 1;
      group += " any " + addShader("anyhit", parameters, body);
    }
    if (stands) {
      Code body = receiveHit(dice.of("closest"));
      goOn(payload, true, dice.of("after"), body);
      group += " closest " + addShader("closesthit", parameters, body);
    }
    source.add(group);
    return stands;
  }

  /// Only the first ray can hit.
  void trace(const std::string &variable, Datum &payload, bool hits, Dice dice, Code &body) {
    unsigned record = 0;
    if (!hits || !addHitGroup(payload, dice.of("hit"))) {
      Code inner = receive(payload, dice.of("miss"));
      goOn(payload, false, dice.of("after"), inner);
      source.add("//! miss " + addShader("miss", "inout " + payload.declare("data"), inner));
      record = missCount++;
    }
    const std::string statement =
        fmt::format("TraceRay(Scene, 0, {}, 0, 0, {}, Ray, ", hits ? 255 : 0, record);
    if (!dice.oneIn(4))
      return body.push_back({statement + variable + ");"});
    const std::string helper = source.freshName("shoot");
    source.addFunction(fmt::format("void {}(inout {})", helper, payload.declare("data")),
                       {{statement + "data);"}});
    body.push_back({fmt::format("{}({});", helper, variable)});
  }

  Source &source;
  Shapes shapes;
  bool isProcedural = false;
  unsigned missCount = 0, callableCount = 0;
};

} // namespace

void addRayChain(Source &source, Dice dice) { Tracing(source).addRayGeneration(dice); }

} // namespace hlslc::runtime::pipelines
