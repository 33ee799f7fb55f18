cbuffer Tonemap : register(b0) { float exposure; };
RWTexture2D<float4> image : register(u0);

[numthreads(8, 8, 1)]
void main(uint2 pixel : SV_DispatchThreadID) {
    float4 color = image[pixel] * exposure;
#ifdef SHOW_OVERFLOW
    color = any(isinf(color)) ? float4(1, 0, 1, 1) : color;
#endif
    image[pixel] = color / (1 + color);
}
