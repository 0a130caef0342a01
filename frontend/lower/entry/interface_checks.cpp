#include "frontend/lower/entry/interface_checks.h"

#include "frontend/lower/entry/entry_attributes.h"

#include <fmt/core.h>

namespace hlslc::lower {
namespace {

using ir::Primitive;
using ir::Space;
using ir::Stage;
using ir::SystemValue;

unsigned countRows(const ir::EntryPoint &entry, SystemValue systemValue, Space space) {
  unsigned rows = 0;
  for (const ir::Global *global : entry.interface)
    for (const ir::SignatureElement &element : global->interface.elements)
      if (element.systemValue == systemValue && global->space() == space)
        rows += element.semanticIndices.size();
  return rows;
}

void checkTessFactors(ProgramLowering &program, const ast::FunctionDecl *decl, const ir::EntryPoint &entry) {
  constexpr unsigned Edges[] = {0, 2, 3, 4}, Insides[] = {0, 0, 1, 2};
  unsigned domain = static_cast<unsigned>(entry.domain);
  Space space = entry.stage == Stage::Hull ? Space::Output : Space::Input;
  for (auto [systemValue, expected] : {std::pair(SystemValue::TessFactor, Edges[domain]),
                                       std::pair(SystemValue::InsideTessFactor, Insides[domain])}) {
    unsigned rows = countRows(entry, systemValue, space);
    if (rows != expected && (rows != 0 || entry.stage == Stage::Hull))
      program.error(decl->loc, fmt::format("this domain needs an array of {} for SV_{}, not of {}", expected,
                                           ir::enumName(systemValue).str(), rows));
  }
}

} // namespace

void checkVectorWidths(ProgramLowering &program, const ast::FunctionDecl *decl) {
  if (containsLongVector(decl->result))
    program.error(decl->loc, longVectorFault(decl->result, "the result of a shader") + "; use an array");
  for (const ast::VarDecl *param : decl->params)
    if (containsLongVector(param->type))
      program.error(param->loc, longVectorFault(param->type, "a parameter of a shader") + "; use an array");
}

void checkRayParameterCount(ProgramLowering &program, const ast::FunctionDecl *decl,
                            const ir::EntryPoint &entry) {
  const char *expected[] = {"no parameters", "one parameter",
                            "a payload parameter and an attributes parameter"};
  unsigned count = entry.stage == Stage::AnyHit || entry.stage == Stage::ClosestHit ? 2
                   : entry.stage == Stage::Miss || entry.stage == Stage::Callable   ? 1
                                                                                    : 0;
  if (decl->params.size() != count)
    program.error(decl->loc, fmt::format("a {} shader takes {}; change the parameters to match",
                                         stageName(entry.stage).str(), expected[count]));
}

void checkInterface(ProgramLowering &program, const ast::FunctionDecl *decl, const ir::EntryPoint &entry) {
  auto require = [&](bool holds, const std::string &message) {
    if (!holds)
      program.error(decl->loc, message);
  };
  if (entry.stage == Stage::Pixel) {
    require(!countRows(entry, SystemValue::Coverage, Space::Input) ||
                !countRows(entry, SystemValue::InnerCoverage, Space::Input),
            "a pixel shader reads one kind of coverage; keep either SV_Coverage or SV_InnerCoverage");
    unsigned depths = 0;
    for (SystemValue depth :
         {SystemValue::Depth, SystemValue::DepthLessEqual, SystemValue::DepthGreaterEqual})
      depths += countRows(entry, depth, Space::Output);
    require(depths <= 1, "a pixel shader can have only one depth output");
  } else if (entry.stage == Stage::Geometry && program.target.has(Feature::NeedsGeometryInput)) {
    require(
        entry.inputPrimitive != Primitive::None,
        program.target.fault("needs a geometry shader to have an input that is 'point', 'line', 'triangle', "
                             "'lineadj' or 'triangleadj'"));
  } else if ((entry.stage == Stage::Hull || entry.stage == Stage::Domain) &&
             !program.target.has(Feature::SharedTessellationSettings)) {
    checkTessFactors(program, decl, entry);
  }
}

} // namespace hlslc::lower
