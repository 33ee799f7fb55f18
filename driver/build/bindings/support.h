// Where a resource is bound.
struct Binding {
    std::uint32_t space;
    std::uint32_t register_;
    // 0 if the permutation does not use the resource, and 0xFFFFFFFF for an unbounded array.
    std::uint32_t count;
};

// Bytes that the shader does not read. It is no aggregate, so that no value of a list of initialisers ends up in it.
template <std::size_t Size>
struct Padding {
    constexpr Padding() : bytes{} {}
    std::uint8_t bytes[Size];
};

// An array or a matrix with a gap between its elements. A cbuffer may use the room after the last.
template <class T, std::size_t Length, std::size_t Gap>
class Array {
public:
    constexpr Array() : leading{}, last{} {}
    constexpr Array(const T (&elements)[Length]) : Array() {
        for (std::size_t at = 0; at < Length; at++) copy((*this)[at], elements[at]);
    }
    constexpr T& operator[](std::size_t at) { return at + 1 < Length ? leading[at].value : last; }
    constexpr const T& operator[](std::size_t at) const { return at + 1 < Length ? leading[at].value : last; }
    static constexpr std::size_t size() { return Length; }

private:
    template <class Part>
    static constexpr void copy(Part& to, const Part& from) { to = from; }
    template <class Part, std::size_t Count>
    static constexpr void copy(Part (&to)[Count], const Part (&from)[Count]) {
        for (std::size_t at = 0; at < Count; at++) copy(to[at], from[at]);
    }

    struct Padded {
        T value;
        Padding<Gap> gap;
    };
    Padded leading[Length - 1];
    T last;
};
