// Overloaded operators.
// run: -T cs_6_6
// given t0: i32 0 1 2 3
// expect u0: i32 4 5 6 -2 1 210
StructuredBuffer<int> given : register(t0);
RWStructuredBuffer<int> result : register(u0);

struct Complex {
    int re, im;
    Complex operator+(Complex other) { Complex sum = {re + other.re, im + other.im}; return sum; }
    Complex operator*(Complex other) {
        Complex product = {re * other.re - im * other.im, re * other.im + im * other.re};
        return product;
    }
    Complex operator*(int factor) { Complex product = {re * factor, im * factor}; return product; }
    bool operator==(Complex other) { return re == other.re && im == other.im; }
    int operator[](uint index) { return index == 0 ? re : im; }
    int operator()(int a, int b) { return a * re + b * im; }
};

[numthreads(1, 1, 1)]
void main() {
    Complex a = {given[1], given[2]}, b = {3, -1};
    result[0] = (a + b).re;
    result[1] = (a * b).im;
    result[2] = (a * 3).im;
    result[3] = (a * -1)[given[1]];
    result[4] = (a == a) + 2 * (a == b);
    result[5] = a(10, 100);
}
