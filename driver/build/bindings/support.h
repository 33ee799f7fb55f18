// Where a resource is bound.
struct Binding {
    std::uint32_t space;
    std::uint32_t register_;
    // 0 if the permutation does not use the resource, and 0xFFFFFFFF for an unbounded array.
    std::uint32_t count;
};

// An array or a matrix with padding between its elements. A cbuffer may use the room after the last.
template <class T, std::size_t Length, std::size_t Padding>
struct Array {
    struct Padded {
        T value;
        std::uint8_t padding[Padding];
    };
    Padded leading[Length - 1];
    T last;

    constexpr T& operator[](std::size_t at) { return at + 1 < Length ? leading[at].value : last; }
    constexpr const T& operator[](std::size_t at) const { return at + 1 < Length ? leading[at].value : last; }
    static constexpr std::size_t size() { return Length; }
};
