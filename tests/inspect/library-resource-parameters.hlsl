// In a library for the linker, a resource is passed as DXC passes it, and under the same name.
// run: -T lib_6_x
// check: @"\01?scale@@YAMU?$ConstantBuffer@UFactors@@@@V?$Buffer@M@@@Z"(%dx.types.Handle*, %dx.types.Handle*)
// check: load %dx.types.Handle, %dx.types.Handle* %1
// check: @dx.op.createHandleForLib.dx.types.Handle
struct Factors { float gain; };

export float scale(ConstantBuffer<Factors> factors, Buffer<float> values) { return factors.gain * values[0]; }
