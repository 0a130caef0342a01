// Loading, storing, sampling and gathering texels, by Direct3D's rules. Filtering stays within one cube face.
#include "runtime-tests/interpreter/view.h"

#include <cmath>

namespace hlslc::runtime::interpreter {

using dxil::Op;
using dxil::ResourceKind;

namespace {

using Vector = std::array<double, 3>;

// Where the arguments of the sampling and gathering operations start.
constexpr unsigned FirstCoordinate = 2, FirstOffset = 6;

/// The positions of the other arguments of a sampling operation; 0 where it has none.
struct SampleForm {
  Op op;
  unsigned compare, bias, level, gradients, clamp;
};

constexpr SampleForm SampleForms[] = {
    {Op::Sample, 0, 0, 0, 0, 9},          {Op::SampleBias, 0, 9, 0, 0, 10},
    {Op::SampleLevel, 0, 0, 9, 0, 0},     {Op::SampleGrad, 0, 0, 0, 9, 15},
    {Op::SampleCmp, 9, 0, 0, 0, 10},      {Op::SampleCmpLevelZero, 9, 0, 0, 0, 0},
    {Op::SampleCmpLevel, 9, 0, 10, 0, 0}, {Op::SampleCmpGrad, 9, 0, 0, 10, 16},
    {Op::SampleCmpBias, 9, 10, 0, 0, 11},
};

Coordinates offsets(const Call &call, unsigned first, unsigned count) {
  Coordinates offset{};
  for (unsigned axis = 0; axis < count; ++axis)
    if (call.arguments[first + axis].isDefined())
      offset[axis] = static_cast<int32_t>(call.u32(first + axis));
  return offset;
}

unsigned cubeFace(Vector direction) {
  const auto [x, y, z] = direction;
  const unsigned axis = std::abs(z) >= std::max(std::abs(x), std::abs(y)) ? 2 : std::abs(y) >= std::abs(x);
  return 2 * axis + (direction[axis] < 0);
}

Vector projectOnFace(Vector direction, unsigned face) {
  const auto [x, y, z] = direction;
  const double u[] = {-z, z, x, x, x, -x}, v[] = {-y, -y, z, -z, -y, -y},
               scale = 2 * std::abs(direction[face / 2]);
  return {u[face] / scale + 0.5, v[face] / scale + 0.5, 0};
}

/// One lane's lookup in a texture through a sampler.
class Lookup {
public:
  Lookup(Call &call, const WaveCalls &wave, const View &view, SamplerState sampler)
      : call(call), wave(wave), view(view), sampler(sampler),
        coordinateCount(view.isCube() ? 3 : view.dimensions()) {
    for (unsigned axis = 0; axis < coordinateCount; ++axis)
      given[axis] = call.real(FirstCoordinate + axis);
    const unsigned faces = view.isCube() ? 6 : 1;
    if (view.isArrayed() && call.op != Op::CalculateLOD)
      layer = faces * std::clamp<int64_t>(std::llrint(call.real(FirstCoordinate + coordinateCount)), 0,
                                          view.resource.layers / faces - 1);
    face = view.isCube() ? cubeFace(given) : 0;
    position = project(given);
  }

  void sample(const SampleForm &form) {
    offset = offsets(call, FirstOffset, view.isCube() ? 0 : view.dimensions());
    compareArgument = form.compare;
    std::optional<double> level = form.level ? call.real(form.level) : 0;
    if (!form.level && form.op != Op::SampleCmpLevelZero && !(level = levelOfDetail(form.gradients)))
      return;
    if (form.bias)
      *level += call.real(form.bias);
    if (form.clamp && call.arguments[form.clamp].isDefined())
      level = std::fmax(*level, call.real(form.clamp));
    const double mip = clampLevel(*level), blend = mip - std::floor(mip);
    for (unsigned component = 0; component < (form.compare ? 1 : 4); ++component) {
      const double value = sampler.linear ? std::lerp(filter(std::floor(mip), component),
                                                      filter(std::ceil(mip), component), blend)
                                          : filter(std::ceil(mip - 0.5), component);
      call.results[component] = {fromNumber(value)};
    }
    call.results[4] = ResidentStatus;
  }

  void gather() {
    offset = offsets(call, FirstOffset, view.isCube() ? 0 : 2);
    compareArgument = call.op == Op::TextureGatherCmp ? 9 : 0;
    const auto corner = [&](unsigned axis) {
      return static_cast<int64_t>(std::floor(position[axis] * view.resource.size[axis] - 0.5));
    };
    const int64_t x = corner(0), y = corner(1);
    const Coordinates texels[] = {{x, y + 1}, {x + 1, y + 1}, {x + 1, y}, {x, y}};
    for (unsigned index = 0; index < 4; ++index)
      call.results[index] = {
          fromNumber(fetch(texels[index], 0, call.op == Op::TextureGatherRaw ? 0 : call.u32(8)))};
    call.results[4] = ResidentStatus;
  }

  void calculateLevel() {
    if (const std::optional<double> level = levelOfDetail(0))
      call.results[0] = {floatBits(call.inst.type, call.bits(5) ? clampLevel(*level) : *level)};
  }

private:
  Vector project(Vector coordinates) const {
    return view.isCube() ? projectOnFace(coordinates, face) : coordinates;
  }
  double clampLevel(double level) const { return std::fmin(std::fmax(level, 0), view.resource.mips - 1); }
  uint64_t fromNumber(double value) const {
    return call.resultType()->isFloat() ? floatBits(call.resultType(), value) : value;
  }

  /// From the gradient arguments, or from the quad if `gradients` is 0.
  std::optional<double> levelOfDetail(unsigned gradients) const {
    double longest = 0;
    for (unsigned screenAxis : {0, 1}) {
      Vector moved = given;
      for (unsigned axis = 0; axis < coordinateCount; ++axis) {
        const std::optional<double> change =
            gradients ? call.real(gradients + 3 * screenAxis + axis)
                      : derivative(call, wave, FirstCoordinate + axis, screenAxis, false);
        if (!change)
          return std::nullopt;
        moved[axis] += *change;
      }
      const auto texels = [&, to = project(moved)](unsigned axis) {
        return (to[axis] - position[axis]) * view.resource.size[axis];
      };
      longest = std::max(longest, std::hypot(texels(0), texels(1), texels(2)));
    }
    return std::log2(longest);
  }

  double fetch(Coordinates texel, uint32_t mip, unsigned component) const {
    const Extent extent = view.resource.mipSize(mip);
    for (unsigned axis = 0; axis < 3; ++axis) {
      const int64_t size = extent[axis], at = texel[axis] + offset[axis];
      texel[axis] = sampler.address == AddressMode::Wrap ? (at % size + size) % size
                                                         : std::clamp<int64_t>(at, 0, size - 1);
    }
    const dxil::Type *type = call.resultType();
    const uint64_t bits = view.readComponent(view.texel(texel, layer + face, mip), component, type).bits;
    const double value = type->isFloat() ? floatValue(type, bits) : bits;
    if (!compareArgument)
      return value;
    const double reference = call.real(compareArgument);
    return sampler.comparison == Comparison::Less ? reference < value : reference > value;
  }

  double filter(uint32_t mip, unsigned component) const {
    const Extent extent = view.resource.mipSize(mip);
    double sum = 0;
    for (unsigned corner = 0; corner < (sampler.linear ? 1u << view.dimensions() : 1); ++corner) {
      Coordinates texel{};
      double weight = 1;
      for (unsigned axis = 0; axis < view.dimensions(); ++axis) {
        const double at = position[axis] * extent[axis] - (sampler.linear ? 0.5 : 0),
                     fraction = at - std::floor(at);
        const bool isFar = corner >> axis & 1;
        texel[axis] = static_cast<int64_t>(std::floor(at)) + isFar;
        if (sampler.linear)
          weight *= isFar ? fraction : 1 - fraction;
      }
      sum += weight * fetch(texel, mip, component);
    }
    return sum;
  }

  Call &call;
  const WaveCalls &wave;
  const View &view;
  const SamplerState sampler;
  const unsigned coordinateCount;
  /// The coordinates as the shader gave them, and within the layer or face.
  Vector given{}, position{};
  int64_t layer = 0;
  unsigned face = 0;
  Coordinates offset{};
  unsigned compareArgument = 0;
};

void getDimensions(Call &call, const View &view) {
  const Resource &resource = view.resource;
  if (view.declaration.kind >= ResourceKind::TypedBuffer) {
    const uint32_t unit =
        view.is(ResourceKind::StructuredBuffer) ? view.declaration.stride : resource.format.texelBytes();
    call.results[0] = {resource.bytes.size() / (view.is(ResourceKind::RawBuffer) ? 1 : unit)};
    return;
  }
  const Extent extent = resource.mipSize(call.arguments[1].isDefined() ? call.u32(1) : 0);
  for (unsigned axis = 0; axis < view.dimensions(); ++axis)
    call.results[axis] = {extent[axis]};
  if (view.isArrayed())
    call.results[view.dimensions()] = {resource.layers / (view.isCube() ? 6 : 1)};
  call.results[3] = {view.isMultisampled() ? resource.samples : resource.mips};
}

void loadTexel(Call &call, View view) {
  // A writable texture has no level to name.
  uint32_t level = call.inst.operands[2]->isUndef() ? 0 : call.u32(1);
  if (view.isMultisampled())
    view.sample = std::exchange(level, 0);
  view.loadTexel(call, view.texel(call, 2, level, offsets(call, 5, view.dimensions())));
}

void storeTexel(Call &call, View view) {
  view.sample = call.op == Op::TextureStoreSample ? call.u32(9) : 0;
  view.storeTexel(call, 4, view.texel(call, 1));
}

void getSamplePosition(Call &call, const View &view) {
  for (unsigned axis : {0, 1})
    call.results[axis] = {
        floatBits(call.resultType(), samplePosition(view.resource.samples, call.u32(1))[axis])};
}

} // namespace

bool runTextureOperation(Call &call, const WaveCalls &wave) {
  const auto withView = [&](auto operation) {
    if (const std::optional<View> view = View::of(call, 0))
      operation(call, *view);
    return true;
  };
  const auto withLookup = [&](auto operation) {
    const std::optional<View> view = View::of(call, 0), sampler = View::of(call, 1);
    if (view && sampler)
      operation(Lookup(call, wave, *view, sampler->resource.sampler));
    return true;
  };
  for (const SampleForm &form : SampleForms)
    if (form.op == call.op)
      return withLookup([&](Lookup lookup) { lookup.sample(form); });
  switch (call.op) {
  case Op::TextureGather:
  case Op::TextureGatherCmp:
  case Op::TextureGatherRaw: return withLookup([](Lookup lookup) { lookup.gather(); });
  case Op::CalculateLOD: return withLookup([](Lookup lookup) { lookup.calculateLevel(); });
  case Op::GetDimensions: return withView(getDimensions);
  case Op::TextureLoad: return withView(loadTexel);
  case Op::TextureStore:
  case Op::TextureStoreSample: return withView(storeTexel);
  case Op::Texture2DMSGetSamplePosition: return withView(getSamplePosition);
  default: return false;
  }
}

} // namespace hlslc::runtime::interpreter
