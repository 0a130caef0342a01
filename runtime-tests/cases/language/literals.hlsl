// Literals have types of their own until context fixes them.
RWStructuredBuffer<uint> Out : register(u0);
StructuredBuffer<int> In : register(t0);
//! t0 int 1 0 7

//! case integer_spellings
[numthreads(1, 1, 1)] void main() {
  Out[0] = 0x1F + 017 + 0b101;   //! expect u0 int 51
  Out[1] = 'A';                  //! expect u0 int 65
  Out[2] = (1ull << 40) >> 38;   //! expect u0 int 4
  Out[3] = 0xFFFFFFFFu >> 28;    //! expect u0 int 15
  Out[4] = -16 >> 2;             //! expect u0 int -4
  Out[5] = sizeof(1l) + sizeof(1ll) + sizeof(1.0l); //! expect u0 int 20
}

//! case literals_fold_in_64_bits
[numthreads(1, 1, 1)] void main() {
  Out[0] = (1 << 40) >> 37;                       //! expect u0 int 8
  Out[1] = 4000000000 * 2 / 4000000;              //! expect u0 int 2000
  Out[2] = asuint((float)(16777217.0 - 16777216.0)); //! expect u0 float 1
  Out[3] = asuint(16777217.0f - 16777216.0f);     //! expect u0 float 0
  Out[4] = asuint((float)(7 / 2));                //! expect u0 float 3
}

//! case a_choice_of_literals_takes_its_type_from_its_use
[numthreads(1, 1, 1)] void main() {
  bool yes = In[0] != 0;
  float half_of_it = (yes ? 7 : 9) / 2;
  Out[0] = asuint(half_of_it);                    //! expect u0 float 3
  float scaled = (yes ? 7 : 9) * 0.5;
  Out[1] = asuint(scaled);                        //! expect u0 float 3.5
  Out[2] = yes ? 0xFFFFFFFF : 0;                  //! expect u0 int -1
  uint64_t wide = (yes ? 1 : 2) << 33;
  Out[3] = uint(wide >> 32);                      //! expect u0 int 2
  Out[4] = (yes ? -1 : 1) < 0;                    //! expect u0 int 1
  Out[5] = dot((yes ? 2 : 3).xxx, int3(1, 2, 3)); //! expect u0 int 12
  Out[6] = select(bool2(yes, !yes), 0xFFFFFFFF, 0).x > 0u; //! expect u0 int 1
}

//! case a_literal_adapts_to_the_other_operand
[numthreads(1, 1, 1)] void main() {
  uint seven = In[2];
  Out[0] = (seven - 8) / 2; //! expect u0 int 2147483647
  Out[1] = (In[2] - 8) / 1; //! expect u0 int -1
  Out[2] = seven > -1;      //! expect u0 int 0
  Out[3] = isinf(1.#INF * In[0]); //! expect u0 int 1
}

//! case conforming_literals
//! flags -T cs_6_0 -HV 202x
_Static_assert(std::is_same<__decltype(1), int>::value, "");
_Static_assert(std::is_same<__decltype(0x80000000), uint>::value, "");
_Static_assert(std::is_same<__decltype(2147483648), int64_t>::value, "");
_Static_assert(std::is_same<__decltype(1.0f64), double>::value, "");
[numthreads(1, 1, 1)] void main() {
  Out[0] = asuint(16777217.0 - 16777216.0); //! expect u0 float 0
  Out[1] = 0x80000000 >> 31;                //! expect u0 int 1
}

//! case a literal that fills a struct keeps the precision of a double member
struct Sum { float rough; double exact; };
[numthreads(1, 1, 1)] void main() {
  Sum sum = (Sum)0.1;
  Out[0] = sum.exact == 0.1L;  //! expect u0 int 1
  Out[1] = sum.rough == 0.1f;  //! expect u0 int 1
}
