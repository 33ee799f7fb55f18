// run: -T cs_6_0
// given b0: 1
// given u2: 0
// given u1: 5 0
// expect u0: 2 3 4 6 7 8, 1 3, 9 1, 51 1 2
// expect u1: 5 5
RWStructuredBuffer<uint> result : register(u0);

uint doubled(uint), tripled(uint);
uint doubled(uint x) { return 2 * x; }
uint tripled(uint x) { return 3 * x; }

// Parentheses keep the macro from expanding.
#define quadrupled(x) 0
uint (quadrupled)(uint (x)) { return 4 * x; }
shared static const uint (table)[2] = { 5, 6 };

uint plus_size(uint first, __decltype(first) second) { return second + sizeof(first); }

struct Cell {
    uint value;
    static const Cell One;
    static const Cell Rest[2];
    void save(RWStructuredBuffer<Cell> cells, uint i) { cells[i].value = value; }
};
const Cell Cell::One = { 1 };
const Cell Cell::Rest[2] = { 2, 3 };
RWStructuredBuffer<Cell> cells : register(u1);
ConstantBuffer<Cell> constants : register(b0);
RWByteAddressBuffer raw : register(u2);

// An index past the end is no mistake where a constant keeps it from running.
template <uint N> uint at(uint values[2], uint2x2 rows) {
    if (N < 2 && values[0] > 0) return values[N];
    if (N >= 2) return N < 2 ? rows[N].x : 1;
    return values[N];
}

struct Writer {
    uint set(inout Cell cell) { return cell.value = 5; }
};
// A method takes a `const` argument for an output. Only a variable that is no constant keeps what is written.
uint through_const(const Cell cell) {
    Writer writer;
    writer.set(cell);
    writer.set(Cell::One);
    return cell.value * 10 + Cell::One.value;
}

[numthreads(1, 1, 1)]
void main() {
    uint one = 1, doubled(uint);
    uint (seven) = 7;
    result[0] = doubled(one);
    result[1] = tripled(one);
    result[2] = (quadrupled)(one);
    result[3] = table[1];
    result[4] = seven;
    result[5] = plus_size(0, 4);

    result[6] = Cell::One.value;
    result[7] = Cell::Rest[1].value;
    Cell cell = cells[0];
    cell.save(cells, 1);

    uint values[2] = { 8, 9 };
    result[8] = at<1>(values, 0);
    result[9] = at<2>(values, 0);

    result[10] = through_const(Cell::Rest[0]);
    raw.Store<Cell>(0, constants);
    result[11] = raw.Load(0);
    result[12] = Cell::Rest[0].value;
}
