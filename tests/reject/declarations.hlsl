// run: -T lib_6_6 -fsyntax-only --message-format=short -ferror-limit=0
float twice;
int twice;
void body() {}
void body() {}
int body();
void gap(int a = 1, int b);
struct Later;
Later incomplete;
struct Self { Self inner; };
struct Fields { const float a; float b = 1; typedef int T; uint c : 33; float d : 2; };
struct One {};
struct Both : One, RayDesc {};
void One::missing() {}
One operator+(One a, One b);
struct Assigns { void operator=(int x); };
enum Bad : float { X };
static uniform float conflict;
row_major float notMatrix;
unorm int notFloat;
globallycoherent Texture2D readOnly;
Texture2D wrongClass : register(u0);
float loose : packoffset(c0);
cbuffer Rows { float3 across : packoffset(c0.z); };
vector<float, 5> tooLong;
float16_t needsFlag;
float empty[0];
float variable[twice];
Texture2D ResourceDescriptorHeap;
void f() { groupshared float local; float withSemantic : COLOR; string text = "a"; }
