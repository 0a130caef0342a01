// Groupshared variables that several libraries use. //! only dxil
RWStructuredBuffer<float> Out : register(u0);
#define SHADER [shader("compute")] [numthreads(1, 1, 1)] void main()
struct Tag {};
struct Cell : Tag { float weight; float1 one; float2 at; };

//! case their symbols say how they were flattened //! flags -T lib_6_8
groupshared int Grid[2][3];
groupshared int3 Row[5];
groupshared int2 Lone, Picked;
groupshared int1 Single;
groupshared int2x2 Turn;
groupshared Cell Cells[3];
export void fill(uint i) {
  Grid[i][i] = Row[i].y = Lone.y = Picked[i] = Single = Turn._12 = Cells[i].weight = Cells[i].one = Cells[i].at.x = i;
}
//! contains dxil @"\01?Grid@@3PAY02$$CAHA.1dim" = addrspace(3) global [6 x i32]
//! contains dxil @"\01?Row@@3PAV?$vector@H$02@@A.v.1dim" = addrspace(3) global [15 x i32]
//! contains dxil @"\01?Lone@@3V?$vector@H$01@@A.1" = addrspace(3) global i32
//! contains dxil @"\01?Picked@@3V?$vector@H$01@@A.v" = addrspace(3) global [2 x i32]
//! contains dxil @"\01?Single@@3V?$vector@H$00@@A.0" =
//! contains dxil @"\01?Turn@@3V?$matrix@H$01$01@@A.v.v" = addrspace(3) global [4 x i32]
//! contains dxil @"\01?Cells@@3PAUCell@@A.0" =
//! contains dxil @"\01?Cells@@3PAUCell@@A.1.v.1dim" =
//! contains dxil @"\01?Cells@@3PAUCell@@A.2.v.1dim" = addrspace(3) global [6 x float]

//! case from 6.9 vectors keep their names //! flags -T lib_6_9
groupshared int3 Row[5];
groupshared int2 Lone;
groupshared int2x2 Turns[2][2];
export void fill(uint i) { Row[i].y = Lone.y = Turns[i][i]._12 = i; }
//! contains dxil @"\01?Row@@3PAV?$vector@H$02@@A" =
//! contains dxil @"\01?Lone@@3V?$vector@H$01@@A" =
//! contains dxil @"\01?Turns@@3PAY01$$CAV?$matrix@H$01$01@@A.v.1dim" =

//! case each library uses its own members of a struct //! libraries 2 lib_6_3 //! u0 float 1 0 0
groupshared Cell Cells[2];
float swap(uint i);
#if LIBRARY == 0
SHADER {
  const uint i = Out[0];
  Cells[i].at = float2(2, 3);
  Out[1] = swap(i), Out[2] = Cells[i].weight;       //! expect u0 float 1 3 8
}
#else
export float swap(uint i) { Cells[i].weight = 8; return Cells[i].at.y; }
#endif

//! case structs whose members have other names //! libraries 2 lib_6_3
float read();
#if LIBRARY == 0
struct Sums { float low, high; };
groupshared Sums Shared;
SHADER { Shared.low = 1; Out[0] = read(); }
#else
struct Sums { float least, most; };
groupshared Sums Shared;
export float read() { return Shared.most; }
#endif
//! error@* 'Shared' has one type in '0.dxil' and another in '1.dxil'
