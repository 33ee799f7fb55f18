// As in DXC, `Load` reads a bare matrix row by row, while a struct's member and `Store` follow the orientation.
// run: -T cs_6_0
// given t0: f32 1 2 3 4 5 6
// expect u0: f32 4 5 6, 2 4 6, 1 4 2 5 3 6
ByteAddressBuffer source : register(t0);
RWByteAddressBuffer result : register(u0);

struct Wrapped { float2x3 inner; };

[numthreads(1, 1, 1)]
void main() {
    float2x3 bare = source.Load<float2x3>(0);
    result.Store(0, bare[1]);
    result.Store(12, source.Load<Wrapped>(0).inner[1]);
    result.Store(24, bare);
}
