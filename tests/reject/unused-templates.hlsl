// run: -T lib_6_6 -fsyntax-only --message-format=short
int one(int);
template <class T> T misspelt(T value) { return value * gian; }
template <class T> void unknown_function(T value) { missing(value); missing(1); }
template <class T> void wrong_count(T value) { T other = one(1, 2); }
template <int N> void wrong_member() { float3 v = N; v.q = 0; }
template <class T> struct Fields { flaot gain; };
template <class T> struct Methods { int early() { return late + absent; } int late; int outside(); };
template <class U> int Methods<U>::outside() { return late + lost; }
struct Plain { template <class T> int method() { return late + gone; } int late; };
template <class T> struct Full {};
template <> struct Full<int> { int method() { return nowhere; } };
template <class T> using Alias = Unknown<T>;
// An instance does not report the mistake again.
float use() { return misspelt(1.0f); }
