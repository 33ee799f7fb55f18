//! What the pure built-in functions compute. Most work on each component.

/// A function whose results depend on its arguments alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Math {
    /// `max(x, -x)`
    Abs,
    /// In radians, from 0 to π.
    Acos,
    /// Adds pairs of words, the low one first, with a carry.
    AddUint64,
    /// Whether no component is zero.
    All,
    /// `&&` for each component, without a short circuit.
    And,
    /// Whether some component is not zero.
    Any,
    /// A `double` from its low and its high word.
    AsDouble,
    /// In radians, from -π/2 to π/2.
    Asin,
    /// In radians, from -π/2 to π/2.
    Atan,
    /// The angle of the point `(x, y)`, given as `y, x`.
    Atan2,
    /// `asfloat`, `asint`, `asuint` and their 16-bit forms.
    BitCast,
    /// Rounds towards positive infinity.
    Ceil,
    /// `min(max(x, low), high)`
    Clamp,
    /// `D3DCOLORtoUBYTE4`
    ColorToBytes,
    /// Of radians.
    Cos,
    /// `(exp(x) + exp(-x)) / 2`
    Cosh,
    /// The population count.
    CountBits,
    /// The vector product in three dimensions.
    Cross,
    /// `x * 180 / π`
    Degrees,
    /// Of a square matrix.
    Determinant,
    /// `length(a - b)`
    Distance,
    /// Also `mul` of two vectors.
    Dot,
    /// The dot product of two `half2`, added to a `float`.
    Dot2Add,
    /// The dot product of the bytes of two words, added to an integer.
    Dot4AddPacked,
    /// `(1, a.y * b.y, a.z, b.w)`
    Dst,
    /// e to the power of `x`.
    Exp,
    /// 2 to the power of `x`.
    Exp2,
    /// Reads the low 16 bits of a word as a half.
    F16ToF32,
    /// Gives the bits of a half in a word.
    F32ToF16,
    /// `dot(i, ng) < 0 ? n : -n`
    FaceForward,
    /// The position of the highest bit that differs from the sign; -1 if none does.
    FirstBitHigh,
    /// The position of the lowest set bit; -1 for zero.
    FirstBitLow,
    /// Rounds towards negative infinity.
    Floor,
    /// `a * b + c` of doubles, rounded once.
    Fma,
    /// The remainder, with the sign of the dividend.
    Fmod,
    /// `x - floor(x)`
    Frac,
    /// Gives the mantissa, and writes the exponent.
    Frexp,
    /// Neither infinite nor NaN.
    IsFinite,
    /// Of either sign.
    IsInf,
    /// Quiet or signalling.
    IsNan,
    /// Finite, and neither zero nor subnormal.
    IsNormal,
    /// `x * exp2(exponent)`
    Ldexp,
    /// `sqrt(dot(v, v))`
    Length,
    /// `a + t * (b - a)`
    Lerp,
    /// The ambient, diffuse and specular coefficients of Blinn-Phong lighting.
    Lit,
    /// To the base e.
    Log,
    /// `log2(x) / log2(10)`
    Log10,
    /// The logarithm that hardware has.
    Log2,
    /// `a * b + c`, fused or not.
    Mad,
    /// `mul` with a matrix on one side and no scalar.
    MatrixProduct,
    /// A NaN loses to any number.
    Max,
    /// A NaN loses to any number.
    Min,
    /// Gives the fraction, and writes the whole part. Both have the sign of `x`.
    Modf,
    /// Four masked sums of absolute differences of bytes.
    Msad4,
    /// `v * rsqrt(dot(v, v))`
    Normalize,
    /// `||` for each component, without a short circuit.
    Or,
    /// The low bytes of four integers, in one word.
    Pack,
    /// As `Pack`, but each is first clamped to the range of a byte.
    PackClamped,
    /// `exp2(y * log2(x))`
    Pow,
    /// `x * π / 180`
    Radians,
    /// `1 / x`
    Rcp,
    /// `i - 2 * dot(i, n) * n`
    Reflect,
    /// By Snell's law; zero for a total reflection.
    Refract,
    /// The lowest bit becomes the highest.
    ReverseBits,
    /// To the nearest whole number, and from halfway to the even one.
    Round,
    /// `1 / sqrt(x)`
    Rsqrt,
    /// Clamps to between 0 and 1. A NaN gives 0.
    Saturate,
    /// `mul` with a scalar on either side.
    Scale,
    /// `?:` for each component, which evaluates both sides.
    Select,
    /// -1, 0 or 1, as an `int`.
    Sign,
    /// Of radians.
    Sin,
    /// Writes both to its outputs.
    SinCos,
    /// `(exp(x) - exp(-x)) / 2`
    Sinh,
    /// Hermite interpolation from 0 to 1 between two edges.
    SmoothStep,
    /// `asuint` of a `double`.
    SplitDouble,
    /// NaN below zero.
    Sqrt,
    /// `x < edge ? 0 : 1`
    Step,
    /// Of radians.
    Tan,
    /// `sinh(x) / cosh(x)`
    Tanh,
    /// Rows become columns.
    Transpose,
    /// Rounds towards zero.
    Trunc,
    /// The four bytes of a word, each extended.
    Unpack,
}
