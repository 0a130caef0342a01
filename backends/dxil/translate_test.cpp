#include "backends/dxil/translate.h"

#include "backends/dxil/binary/model/operations.h"
#include "backends/dxil/interface/resources.h"
#include "ir/core/builder.h"

#include <doctest/doctest.h>

using namespace hlslc;

namespace {

/// A compute shader with a byte address buffer, built by hand and translated.
struct Shader {
  ir::Module module;
  ir::Builder builder{module};
  ir::Value *buffer = nullptr;
  ir::Diagnostics diagnostics;
  dxil::Module output;
  dxil::ShaderInfo info;

  explicit Shader(uint32_t shaderModelMinor = 2) {
    module.options.shaderModelMinor = shaderModelMinor;
    ir::EntryPoint &entry = module.entryPoints.emplace_back();
    entry.name = "main";
    entry.function = module.createFunction("main", module.voidType(), {});
    entry.threadGroupSize = {1, 1, 1};
    builder.appendTo(entry.function->body);
    const ir::Type *type =
        module.resourceType({.resourceClass = ir::ResourceClass::UAV, .dimension = ir::Dimension::Raw});
    ir::Global *global = module.createGlobal("buffer", type, ir::Space::Resource);
    global->resource.binding = ir::Binding{3, 0};
    buffer = builder.emit(ir::Op::Handle, type, {global, module.none()});
  }

  ir::Value *word(uint32_t offset) {
    return builder.rawRef(buffer, module.uint32(offset), module.uintType(), module.layout({.size = 4}));
  }
  ir::Value *isSet(uint32_t offset) {
    return builder.convert(builder.load(word(offset)), ir::ScalarKind::Bool);
  }

  bool translate() {
    builder.appendTo(module.functions.front()->body);
    builder.terminate(ir::Op::Return);
    return dxil::translate({module, diagnostics}, {}, {}, output, info);
  }

  const std::vector<dxil::Block *> &blocks() const { return info.entryPoints.front().function->blocks; }

  std::vector<dxil::Instruction *> callsOf(dxil::Op op) const {
    std::vector<dxil::Instruction *> calls;
    for (const dxil::Block *block : blocks())
      for (dxil::Instruction *instruction : block->instructions)
        if (dxil::operationOf(*instruction) == op)
          calls.push_back(instruction);
    return calls;
  }
};

uint64_t constantOperand(const dxil::Instruction *call, unsigned index) {
  return call->operands[index]->as<dxil::Constant>()->bits;
}

} // namespace

TEST_CASE("neighbouring words move in one operation, whose mask reaches the last one in use") {
  Shader shader;
  ir::Value *first = shader.builder.load(shader.word(16)), *third = shader.builder.load(shader.word(24));
  shader.builder.store(shader.word(0), third);
  shader.builder.store(shader.word(4), first);
  REQUIRE(shader.translate());
  auto loads = shader.callsOf(dxil::Op::RawBufferLoad), stores = shader.callsOf(dxil::Op::RawBufferStore);
  REQUIRE(loads.size() == 1);
  CHECK(constantOperand(loads[0], 2) == 16);
  CHECK(constantOperand(loads[0], 4) == 0b111);
  REQUIRE(stores.size() == 1);
  CHECK(constantOperand(stores[0], 8) == 0b11);
}

TEST_CASE("a barrier keeps accesses apart") {
  Shader shader;
  shader.builder.store(shader.word(0), shader.module.uint32(1));
  shader.builder.op(ir::Op::Barrier, {}, ir::BarrierDeviceMemory);
  shader.builder.store(shader.word(4), shader.module.uint32(2));
  REQUIRE(shader.translate());
  CHECK(shader.callsOf(dxil::Op::RawBufferStore).size() == 2);
}

TEST_CASE("the shader model chooses how handles are made and buffers are reached") {
  for (uint32_t minor : {0, 2, 6}) {
    Shader shader(minor);
    shader.builder.store(shader.word(0), shader.module.uint32(1));
    REQUIRE(shader.translate());
    CHECK(shader.callsOf(minor < 6 ? dxil::Op::CreateHandle : dxil::Op::CreateHandleFromBinding).size() == 1);
    CHECK(shader.callsOf(dxil::Op::AnnotateHandle).size() == (minor < 6 ? 0 : 1));
    CHECK(shader.callsOf(minor < 2 ? dxil::Op::BufferStore : dxil::Op::RawBufferStore).size() == 1);
  }
}

TEST_CASE("nested branches that end together share one block") {
  Shader shader;
  ir::Builder &builder = shader.builder;
  ir::Construct *outer = builder.createIf(shader.isSet(0));
  builder.appendTo(outer->elseRegion());
  builder.exit(outer);
  builder.appendTo(outer->thenRegion());
  ir::Construct *inner = builder.createIf(shader.isSet(64));
  builder.exit(outer);
  builder.appendTo(inner->elseRegion());
  builder.exit(inner);
  builder.appendTo(inner->thenRegion());
  builder.store(shader.word(0), shader.module.uint32(0));
  builder.exit(inner);
  REQUIRE(shader.translate());
  REQUIRE(shader.blocks().size() == 4);
  for (unsigned index = 0; index < 3; ++index)
    CHECK(shader.blocks()[index]->terminator()->blocks.back() == shader.blocks().back());
}

TEST_CASE("an operation above the shader model is refused at its line") {
  Shader shader(4);
  shader.builder.loc = {.line = 7};
  ir::Value *lanes = shader.builder.op(ir::Op::WaveMatch, {shader.builder.load(shader.word(0))});
  shader.builder.store(shader.word(0), shader.builder.extract(lanes, 0));
  REQUIRE_FALSE(shader.translate());
  CHECK(shader.diagnostics.all().front().loc.line == 7);
  CHECK(shader.diagnostics.all().front().message == "'WaveMatch' requires shader model 6.5 or later");
}

TEST_CASE("a handle's annotation describes its resource") {
  ir::Module module;
  ir::ResourceAttributes texture{.resourceClass = ir::ResourceClass::UAV,
                                 .dimension = ir::Dimension::Texture2D,
                                 .normalization = ir::Normalization::UNorm,
                                 .arrayed = true,
                                 .contained = module.vectorType(ir::ScalarKind::F32, 3)};
  CHECK(dxil::resourceProperties(texture, true, false) == std::array<uint32_t, 2>{0x5007, 0x30e});
  ir::ResourceAttributes sampler{.resourceClass = ir::ResourceClass::Sampler, .comparison = true};
  CHECK(dxil::resourceProperties(sampler, false, false) == std::array<uint32_t, 2>{0x800e, 0});
}
