// Arguments are copied in and out, whether or not the compiler leaves the copy out.
StructuredBuffer<uint> In : register(t0); //! t0 uint 0 1 2 3 4 5 6 7 8 9
RWStructuredBuffer<uint> Out : register(u0);

//! case static_passed_inout
static uint budget;
uint spend(inout uint amount) { amount += 10; return budget; }
[numthreads(1, 1, 1)] void main() {
  budget = In[1];
  Out[0] = spend(budget); //! expect u0 uint 1
  Out[1] = budget;        //! expect u0 uint 11
}

//! case one_variable_twice
uint setBoth(inout uint a, inout uint b) { a = 50; uint seen = b; b = 50; return seen; }
void mirror(uint from[2], out uint to[2]) { to[0] = from[1]; to[1] = from[0]; }
void mirrorBack(out uint to[2], uint from[2]) { to[0] = from[1]; to[1] = from[0]; }
[numthreads(1, 1, 1)] void main() {
  uint v = In[5];
  Out[0] = setBoth(v, v); //! expect u0 uint 5
  uint pair[2] = {In[7], In[8]};
  mirror(pair, pair);
  Out[1] = pair[0] * 10 + pair[1]; //! expect u0 uint 87
  mirrorBack(pair, pair);
  Out[2] = pair[0] * 10 + pair[1]; //! expect u0 uint 78
}

//! case in_array_is_a_copy
static uint shared_table[3] = {1, 2, 3};
uint scribble(uint values[3], uint i) { values[i] = 100; return values[0] + values[1]; }
uint readAfterWrite(uint values[3], uint i) { shared_table[i] = 50; return values[i]; }
[numthreads(1, 1, 1)] void main() {
  uint local[3] = {In[1], In[2], In[3]};
  Out[0] = scribble(local, In[1]);              //! expect u0 uint 101
  Out[1] = local[1];                            //! expect u0 uint 2
  Out[2] = readAfterWrite(shared_table, In[2]); //! expect u0 uint 3
  Out[3] = shared_table[2];                     //! expect u0 uint 50
}

//! case converted_and_swizzled
void halve(inout float x) { x /= 2; }
void count(out uint2 pair) { pair = uint2(8, 9); }
[numthreads(1, 1, 1)] void main() {
  uint v = In[7];
  halve(v);
  Out[0] = v; //! expect u0 uint 3
  uint4 all = In[1];
  count(all.wx);
  Out[1] = dot(all, uint4(1000, 100, 10, 1)); //! expect u0 uint 9118
  Out[2] = 9;
  halve(Out[2]); //! expect u0 uint 4
}

//! case methods_change_their_object
struct Counter {
  uint value;
  uint next() { return ++value; }
  void addTwice(inout uint other) { other += 1; value += other; }
};
struct Derived : Counter { uint extra; uint both() { return next() + extra; } };
static Counter counter;
RWStructuredBuffer<Counter> Counters : register(u1); //! u1 uint 20
[numthreads(1, 1, 1)] void main() {
  counter.next();
  Out[0] = counter.next();     //! expect u0 uint 2
  Out[1] = Counters[0].next(); //! expect u0 uint 21
                               //! expect u1 uint 21
  Derived derived = {In[3], 100};
  Out[2] = derived.both(); //! expect u0 uint 104
  Out[3] = derived.value;  //! expect u0 uint 4
}

//! case an in argument does not see the arguments after it
struct Stack {
  uint items[3];
  uint push(uint value) { items[0] = value; return value; }
  uint replace(uint old[3]) { items[1] = 0; return old[1]; }
};
uint top(Stack stack, uint unused) { return stack.items[0]; }
uint pick(uint items[3], uint i) { return items[i]; }
uint reset(out uint items[3]) { items = (uint[3])0; return 2; }
uint nested(uint items[3]) { return pick(items, In[1] ? reset(items) : 0); }
[numthreads(1, 1, 1)] void main() {
  Stack stack = {In[1], In[2], In[3]};
  Out[0] = top(stack, stack.push(8));                       //! expect u0 uint 1
  Out[1] = nested(stack.items);                             //! expect u0 uint 3
  Out[2] = pick(stack.items, (stack.items[1] += 5) - 6);    //! expect u0 uint 2
  Out[3] = stack.replace(stack.items);                      //! expect u0 uint 7
  Out[4] = pick(stack.items, pick(stack.items, reset(stack.items)) - 3); //! expect u0 uint 8
}

//! case an inout argument is read at the call, and written back from left to right
static uint counter;
uint sum(inout uint a, uint b) { return a + b; }
void both(out uint2 part, out uint4 whole) { part = 1; whole = 2; }
[numthreads(1, 1, 1)] void main() {
  uint local = counter = In[3];
  Out[0] = sum(local, ++local); Out[1] = sum(counter, ++counter); //! expect u0 uint 8 8
  uint4 v;
  both(v.xy, v);
  Out[2] = v.x; //! expect u0 uint 2
}
