// Every compute shader here reads `input`, whose components lie in [0, 1), and writes one element of `output`.
#pragma once

#define GROUP_SIZE 64
static const uint elementCount = 1 << 14;

StructuredBuffer<float4> input : register(t0);
RWStructuredBuffer<float4> output : register(u0);

float4 element(uint index) { return input[index % elementCount]; }
