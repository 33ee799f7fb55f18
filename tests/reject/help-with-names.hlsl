// Near names, overload candidates and the way into a template, as a user sees them.
// run: -T lib_6_6 -fsyntax-only
struct Light { float3 color; float intensity; };
Texture2D albedo;
SamplerState linearClamp;
float shade(float3 normal, Light light);
float shade(float3 normal, out float alpha);
template <typename T> T brightest(T lights) { return lights.intensity; }

void f(Light light, float2 uv) {
    float brightness = light.intensty;
    flaot3 normal;
    brightnes = saturat(1.0);
    albedo.SampleLevl(linearClamp, uv, 0);
    albedo.Sample(uv);
    shade(1, 2);
    brightest(uv);
}
