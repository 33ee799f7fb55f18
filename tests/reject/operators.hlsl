// run: -T lib_6_6 -fsyntax-only --message-format=short
struct A { float x; };
void f(A a, float3 v, bool3 mask, bool flag, double d, float3x3 m, int values[2]) {
    a + a;
    v & 1;
    ~v;
    flag++;
    flag += 1;
    d % 2;
    v * m;
    mask && mask;
    mask ? 1 : 2;
    flag ? a : a;
    v.w;
    v.xg;
    m._m33;
    v[3];
    values[2];
    values[v];
    a[0];
    a.x();
    sizeof(1);
}
