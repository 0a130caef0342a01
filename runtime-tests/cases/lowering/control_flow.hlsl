StructuredBuffer<int> In : register(t0); //! t0 int 0 1 2 3 4 5 6 7 8 9
RWStructuredBuffer<int> Out : register(u0);

//! case fall_through
int walk(int selector) {
  int trail = 0;
  switch (selector) {
  case 0: trail = trail * 10 + 1;
  case 1: case -1: trail = trail * 10 + 2;
  default: trail = trail * 10 + 3;
  case 2: trail = trail * 10 + 4; if (trail > 1000) break;
  case 3: trail = trail * 10 + 5; break;
  case 4: return 6;
  case 5: trail = 7;
  }
  return trail;
}
[numthreads(1, 1, 1)] void main() {
  for (int i = 0; i < 7; ++i)
    Out[i] = walk(In[i]); //! expect u0 int 1234 2345 45 5 6 7 345
  Out[7] = walk(-In[1]);  //! expect u0 int 2345
}

//! case variable_of_an_earlier_section
int pick(int selector) {
  switch (selector) {
  case 0: int scratch; scratch = 5; return scratch;
  case 1: scratch = 6; break;
  default: scratch = 7; return scratch + 1;
  }
  return -1;
}
[numthreads(1, 1, 1)] void main() {
  Out[0] = pick(In[0]); Out[1] = pick(In[1]); Out[2] = pick(In[2]); //! expect u0 int 5 -1 8
}

//! case continue_within_switch_and_do
[numthreads(1, 1, 1)] void main() {
  int sum = 0, i = 0;
  do {
    switch (In[i] % 3) {
    case 0: continue;
    case 1: break;
    default: sum += 100;
    }
    sum += i;
  } while (++i < In[6] && sum < 1000);
  Out[0] = sum; //! expect u0 int 212
}

//! case short_circuit
static int calls;
bool note(bool result) { ++calls; return result; }
[numthreads(1, 1, 1)] void main() {
  bool no = In[0], yes = In[1];
  Out[0] = (no && note(true)) + (yes || note(true)) + (yes ? 5 : note(true)); //! expect u0 int 6
  Out[1] = calls;                                                            //! expect u0 int 0
}

//! case both_sides_before_2021
//! flags -T cs_6_0 -HV 2018
static int calls;
bool note(bool result) { ++calls; return result; }
[numthreads(1, 1, 1)] void main() {
  bool no = In[0], yes = In[1];
  Out[0] = (no && note(true)) + (yes || note(true)) + (yes ? 5 : note(true)); //! expect u0 int 6
  Out[1] = calls;                                                            //! expect u0 int 3
}

//! case statics_start_in_order
static int order;
int stamp() { return ++order; }
static int first = stamp();
static int unnamed = stamp();
static const int third = stamp() * 10 + In[4];
int ticket() { static int next = In[7]; static int fixed = 1; return next++ + fixed++; }
[numthreads(1, 1, 1)] void main() {
  Out[0] = third; Out[1] = first;       //! expect u0 int 34 1
  Out[2] = ticket(); Out[3] = ticket(); //! expect u0 int 8 10
}

//! case unroll_count_is_only_a_hint
[numthreads(1, 1, 1)] void main() {
  int cut = 0, shorter = 0, tested = 0;
  [unroll(3)] for (int i = 0; i < In[9]; ++i) { if (i == 1) continue; cut += 10 + i; }
  [unroll(8)] for (int j = 0; j < In[2]; ++j) ++shorter;
  [unroll(2)] do ++tested; while (tested < In[5]);
  Out[0] = cut; Out[1] = shorter; Out[2] = tested; //! expect u0 int 115 2 5
}

//! case thread_id_named_twice
[numthreads(2, 1, 1)] void main(uint3 whole : SV_GroupThreadID, int x : SV_GroupThreadID) {
  Out[x] = whole.x + 5; //! expect u0 int 5 6
}

//! case overloads_on_promoted_precision
int pick(min16float x) { return 16; }
int pick(min10float x) { return 10; } //! warning 'min10float' is compiled as 'min16float' here
[numthreads(1, 1, 1)] void main() {
  min10float least = In[1]; //! warning 'min10float' is compiled as 'min16float' here
  Out[0] = pick(least); Out[1] = pick((min16float)In[1]); //! expect u0 int 10 16
}

//! case continue_from_a_switch_within_a_switch
[numthreads(1, 1, 1)] void main() {
  int trail = 0;
  [loop] for (int i = 0; i < In[4]; ++i) {
    switch (In[i] & 1) {
    case 1:
      switch (In[i] + trail) {
      case 2: trail += 5; continue;
      case 6: trail += 100; break;
      default: trail += 20;
      }
      trail += 1000;
      break;
    default: trail += 1;
    }
    trail *= 3;
    trail -= 2;
  }
  Out[0] = trail; //! expect u0 int 3115
}
