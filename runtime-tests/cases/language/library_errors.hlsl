// Mistakes that only libraries can make.
//! flags -T lib_6_7

//! case recursion
int odd(int n);
int even(int n) { return n == 0 ? 1 : odd(n - 1); } //! error 'even' is recursive, and 'entry' reaches it
int odd(int n) { return n == 0 ? 0 : even(n - 1); }
int unused(int n) { return unused(n); }
export int entry(int n) { return even(n); }

//! case payload_qualifiers
struct [raypayload] Payload {
  float sound : write(caller) : read(miss);
  float bare;                                  //! error 'bare' is in a [raypayload] struct
  float unwritten : write(miss) : read(anyhit, caller); //! error 'anyhit' reads 'unwritten', but no earlier stage writes it
  float unread : write(closesthit, caller) : read(miss); //! error 'closesthit' writes 'unread', but no later stage reads it
};

//! case subobjects
[shader("miss")] void present(inout RayDesc payload) {}
GlobalRootSignature signature = {"CBV(b0)"};
SubobjectToExportsAssociation sound = {"signature", "present"};
SubobjectToExportsAssociation lost = {"nothing", "present"};   //! warning names the subobject 'nothing'
TriangleHitGroup group = {"", "absent"};                       //! warning names the export 'absent'
RaytracingShaderConfig config = {16};                          //! error 2 values
LocalRootSignature broken = {"CBV(b0),"
                             "SRV(b1)"};                       //! error expected

//! case a ray query cannot pass between modules that hlslc does not link //! except dxil
struct Tracer { RayQuery<0> query; };
export bool step(RayQuery<0> query) { return query.Proceed(); }       //! error cannot take or return a ray query
export bool trace(inout Tracer tracer) { return tracer.query.Proceed(); } //! error cannot take or return a ray query

//! case recursion in a function that is exported by default
//! flags -default-linkage external
//! only dxil
int down(int n) { return n ? down(n - 1) : 0; }        //! error 'down' is recursive
static int unused(int n) { return unused(n); }

//! case recursion in a function that a flag exports
//! flags -exports alias=down
int down(int n) { return n ? down(n - 1) : 0; }        //! error 'down' is recursive
int unused(int n) { return unused(n); }

//! case recursion in an initializer
int down(int n) { return n ? down(n - 1) : 0; }        //! error an initializer reaches it
static int start = down(3);
