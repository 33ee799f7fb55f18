RWTexture2D<float4> image : register(u0);

[numthreads(8, 8, 1)]
void main(uint2 pixel : SV_DispatchThreadID) { image[pixel] = 0; }
