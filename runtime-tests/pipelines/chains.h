// The chains of stages. Each function adds the shaders, and the directives that run them.
#pragma once

#include "runtime-tests/pipelines/source.h"

namespace hlslc::runtime::pipelines {

/// Vertex, perhaps hull and domain, perhaps geometry, and pixel.
void addVertexChain(Source &source, Dice dice);
/// Perhaps amplification, mesh, and pixel.
void addMeshChain(Source &source, Dice dice);
/// Ray generation, and some of intersection, any-hit, closest-hit, miss and callable.
void addRayChain(Source &source, Dice dice);

} // namespace hlslc::runtime::pipelines
