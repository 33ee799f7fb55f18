// Drivers have only seen texels of minimum precision loaded as 32 bits, and stored as 16.
// run: -T cs_6_0
// check: @dx.op.textureLoad.f32
// check: @dx.op.bufferLoad.i32
// check: @dx.op.textureStore.f16
// check-not: Load.f16
// check-not: Load.i16
Texture2D<min16float4> colours;
Buffer<min16int> scales;
RWTexture2D<min16float4> result;

[numthreads(8, 8, 1)]
void main(uint2 at : SV_DispatchThreadID) { result[at] = colours[at] * (min16float)scales[at.x]; }
