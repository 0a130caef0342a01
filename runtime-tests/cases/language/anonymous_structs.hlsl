StructuredBuffer<uint> In : register(t0);       //! t0 uint 1 2 3 4
RWStructuredBuffer<uint> Out : register(u0);

struct Outer {
  uint first;
  struct {
    uint second;
    struct { uint third; };
  };
  uint fourth;
  uint sum() { return second + third; }
};

//! case the fields of an anonymous struct are named as its owner's, and take their bytes
struct Derived : Outer {};
StructuredBuffer<Derived> Records : register(t1);   //! t1 uint 10 20 30 40
[numthreads(1, 1, 1)] void main() {
  Outer local = {In[0], In[1], In[2], In[3]};
  local.third *= 100;
  Out[0] = local.sum();                         //! expect u0 uint 302
  Out[1] = Records[0].fourth + Records[0].third;  //! expect u0 uint 70
  Out[2] = sizeof(Outer);                       //! expect u0 uint 16
}

//! case its names cannot repeat those of its owner
struct Twice { uint x; struct { uint x; }; };   //! error 'x'
[numthreads(1, 1, 1)] void main() {}
