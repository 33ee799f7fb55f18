// run: -T lib_6_6 -fsyntax-only --message-format=short
Texture2D<float> image;
Texture2D<uint> labels;
ByteAddressBuffer bytes;
SamplerState state;
void f(uint index, double wide, float3 direction) {
    image[index];
    image.Load(uint2(0, 0));
    labels.Sample(state, 0);
    image.GatherRaw(state, 0);
    bytes.Store(0, 1);
    bytes.Load<SamplerState>(0);
    asuint(wide);
    cross(direction, direction.xy);
}
