// The parser resumes after each mistake.
// run: -T lib_6_6 -fsyntax-only --message-format=short
struct Unfinished { float x; }
float4 tint;
void f() {
    float a = 1
    float b = (2 + ;
    float *pointer;
    goto end;
    volatile int c;
    int d(3);
    a = {1};
    a = 1.0q;
    vector<vector<float, 2>> nested;
}
struct S { public: S(); };
