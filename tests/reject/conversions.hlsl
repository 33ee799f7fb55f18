// run: -T lib_6_6 -fsyntax-only --message-format=short
struct A { float x; };
struct B { float x; };
enum class Scoped { One };
enum Plain { Two };
Texture2D image;
void f(A a, float3 v, float2x2 m) {
    float4 wider = v;
    B b = a;
    A fromScalar = 1;
    int fromScoped = Scoped::One;
    Plain fromInt = 1;
    float3x3 larger = (float3x3)m;
    float fromObject = (float)image;
    Texture3D other = image;
    float4 few = float4(v);
    float2 many = {1, 2, 3};
    float scalar = float(v);
    A constructed = A(1, 2);
    int unsized[];
}
