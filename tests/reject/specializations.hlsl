// run: -T lib_6_6 -fsyntax-only --message-format=short
template <class T> int function(T) { return 0; }
template <class U> int function(U again) { return 1; }
template <> int function(float) { return 1; }
template <> int function<float>(float) { return 2; }

template <class A, class B> struct Class { int method() { return 0; } };
template <class A> struct Class<A, bool> {};
template <class B> struct Class<B, bool> {};
template <> struct Class<int, int> {};
template <> struct Class<int, int> {};
template <class T> using Alias = T;
template <class T> using Alias = int;

int use() { Class<float, float> object; return function(1) + object.method(); }
template <> int function(int) { return 3; }
template <> struct Class<float, float> {};
template <> int Class<float, float>::method() { return 1; }

template <class T> int three(vector<T, 3>);
int four() { return three(float4(1, 2, 3, 4)); }
template <class T> void assign() { T value = 1; value = 2; }
void constant() { assign<const int>(); }
