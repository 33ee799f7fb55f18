// run: -T cs_6_0
// expect u0: 8 4 12, 1 0, 7 3
RWStructuredBuffer<uint> result : register(u0);

template <typename T> struct Pair { T first, second; };
template <typename T = uint> struct Single { T only; };

template <template <typename> class Holder, typename T>
struct Wrapped { Holder<T> held; };

template <template <typename> class Holder>
struct Forwarded { Wrapped<Holder, float> wrapped; float more; };

template <typename A, typename B> struct SameHolder { static const bool value = false; };
template <template <typename> class Holder, typename A, typename B>
struct SameHolder<Holder<A>, Holder<B> > { static const bool value = true; };

template <template <typename> class Holder, typename T>
T second_of(Holder<T> holder) { return holder.second; }

[numthreads(1, 1, 1)]
void main() {
    result[0] = sizeof(Wrapped<Pair, int>);
    result[1] = sizeof(Wrapped<Single, int>);
    result[2] = sizeof(Forwarded<Pair>);
    result[3] = SameHolder<Pair<int>, Pair<float> >::value;
    result[4] = SameHolder<Pair<int>, Single<int> >::value;
    Pair<uint> pair = {5, 7};
    result[5] = second_of(pair);
    Single by_default = {3};
    result[6] = by_default.only;
}
