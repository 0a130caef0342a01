// `put` appends a row to u0, with one result for each of eight lanes. Each case sets `lane` first.
RWStructuredBuffer<int> Out : register(u0);
StructuredBuffer<int> In : register(t0);
static uint lane, row = 0;

void put(int value) { Out[8 * row++ + lane] = value; }
