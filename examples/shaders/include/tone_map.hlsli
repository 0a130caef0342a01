#pragma once

float3 toneMap(float3 color) { return color / (1 + color); }
