//! The pure built-in functions, in the notation of [`super::signature`]. The first overload that fits is taken.

use super::Intrinsic;
use super::signature::Row;

/// A row is a name, a meaning and a signature. One with a doc comment declares its meaning; others share one.
macro_rules! math {
    ($($(#[doc = $doc:literal])? $name:literal $meaning:ident $signature:literal;)+) => {
        /// A function whose results depend on its arguments alone. Most work on each component.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Math {
            $($(#[doc = $doc] $meaning,)?)+
        }

        pub(super) const MATH: &[Row] = &[$(($name, Intrinsic::Math(Math::$meaning), $signature)),+];
    };
}

math! {
    /// `max(x, -x)`
    "abs" Abs "number<*>(number<*>)";
    /// In radians, from 0 to π.
    "acos" Acos "real<*>(real<*>)";
    /// Adds pairs of words, the low one first, with a carry.
    "AddUint64" AddUint64 "uint<N>(uint<N>, uint<N>)";
    /// Whether no component is zero.
    "all" All "bool(any<*>)";
    /// `&&` for each component, without a short circuit.
    "and" And "bool<*>(bool<*>, bool<*>)";
    /// Whether some component is not zero.
    "any" Any "bool(any<*>)";
    /// A `double` from its low and its high word.
    "asdouble" AsDouble "double<*>(uint<*>, uint<*>)";
    /// `asfloat`, `asint`, `asuint` and their 16-bit forms.
    "asfloat" BitCast "float<*>(bits32<*>)";
    "asfloat16" BitCast "half<*>(bits16<*>)";
    /// In radians, from -π/2 to π/2.
    "asin" Asin "real<*>(real<*>)";
    "asint" BitCast "int<*>(bits32<*>)";
    "asint16" BitCast "int16_t<*>(bits16<*>)";
    "asuint" BitCast "uint<*>(bits32<*>)";
    /// `asuint` of a `double`.
    "asuint" SplitDouble "void(double<*>, out uint<*>, out uint<*>)";
    "asuint16" BitCast "uint16_t<*>(bits16<*>)";
    /// In radians, from -π/2 to π/2.
    "atan" Atan "real<*>(real<*>)";
    /// The angle of the point `(x, y)`, given as `y, x`.
    "atan2" Atan2 "real<*>(real<*>, real<*>)";
    /// Rounds towards positive infinity.
    "ceil" Ceil "real<*>(real<*>)";
    /// `min(max(x, low), high)`
    "clamp" Clamp "number<*>(number<*>, number<*>, number<*>)";
    /// Of radians.
    "cos" Cos "real<*>(real<*>)";
    /// `(exp(x) + exp(-x)) / 2`
    "cosh" Cosh "real<*>(real<*>)";
    /// The population count.
    "countbits" CountBits "uint<*>(integer<*>)";
    /// The vector product in three dimensions.
    "cross" Cross "real<3>(real<3>, real<3>)";
    /// `D3DCOLORtoUBYTE4`
    "D3DCOLORtoUBYTE4" ColorToBytes "int<4>(float<4>)";
    /// `x * 180 / π`
    "degrees" Degrees "real<*>(real<*>)";
    /// Of a square matrix.
    "determinant" Determinant "real(real<NxN>)";
    /// `length(a - b)`
    "distance" Distance "real(real<N>, real<N>)";
    /// Also `mul` of two vectors.
    "dot" Dot "number(number<N>, number<N>)";
    /// The dot product of two `half2`, added to a `float`.
    "dot2add" Dot2Add "float(half<2>, half<2>, float)";
    /// The dot product of the bytes of two words, added to an integer.
    "dot4add_i8packed" Dot4AddPacked "int(uint, uint, int)";
    "dot4add_u8packed" Dot4AddPacked "uint(uint, uint, uint)";
    /// `(1, a.y * b.y, a.z, b.w)`
    "dst" Dst "number<4>(number<4>, number<4>)";
    /// e to the power of `x`.
    "exp" Exp "real<*>(real<*>)";
    /// 2 to the power of `x`.
    "exp2" Exp2 "real<*>(real<*>)";
    /// Reads the low 16 bits of a word as a half.
    "f16tof32" F16ToF32 "float<*>(uint<*>)";
    /// Gives the bits of a half in a word.
    "f32tof16" F32ToF16 "uint<*>(float<*>)";
    /// `dot(i, ng) < 0 ? n : -n`
    "faceforward" FaceForward "real<N>(real<N>, real<N>, real<N>)";
    /// The position of the highest bit that differs from the sign; -1 if none does.
    "firstbithigh" FirstBitHigh "uint<*>(integer<*>)";
    /// The position of the lowest set bit; -1 for zero.
    "firstbitlow" FirstBitLow "uint<*>(integer<*>)";
    /// Rounds towards negative infinity.
    "floor" Floor "real<*>(real<*>)";
    /// `a * b + c` of doubles, rounded once.
    "fma" Fma "only_double<*>(only_double<*>, only_double<*>, only_double<*>)";
    /// The remainder, with the sign of the dividend.
    "fmod" Fmod "real<*>(real<*>, real<*>)";
    /// `x - floor(x)`
    "frac" Frac "real<*>(real<*>)";
    /// Gives the mantissa, and writes the exponent.
    "frexp" Frexp "float<*>(float<*>, out float<*>)";
    /// Neither infinite nor NaN.
    "isfinite" IsFinite "bool<*>(real<*>)";
    /// Of either sign.
    "isinf" IsInf "bool<*>(real<*>)";
    /// Quiet or signalling.
    "isnan" IsNan "bool<*>(real<*>)";
    /// Finite, and neither zero nor subnormal.
    "isnormal" IsNormal "bool<*>(real<*>)";
    /// `x * exp2(exponent)`
    "ldexp" Ldexp "real<*>(real<*>, real<*>)";
    /// `sqrt(dot(v, v))`
    "length" Length "real(real<N>)";
    /// `a + t * (b - a)`
    "lerp" Lerp "real<*>(real<*>, real<*>, real<*>)";
    /// The ambient, diffuse and specular coefficients of Blinn-Phong lighting.
    "lit" Lit "real<4>(real, real, real)";
    /// To the base e.
    "log" Log "real<*>(real<*>)";
    /// `log2(x) / log2(10)`
    "log10" Log10 "real<*>(real<*>)";
    /// The logarithm that hardware has.
    "log2" Log2 "real<*>(real<*>)";
    /// `a * b + c`, fused or not.
    "mad" Mad "number<*>(number<*>, number<*>, number<*>)";
    /// A NaN loses to any number.
    "max" Max "number<*>(number<*>, number<*>)";
    /// A NaN loses to any number.
    "min" Min "number<*>(number<*>, number<*>)";
    /// Gives the fraction, and writes the whole part. Both have the sign of `x`.
    "modf" Modf "real<*>(real<*>, out real<*>)";
    /// Four masked sums of absolute differences of bytes.
    "msad4" Msad4 "uint<4>(uint, uint<2>, uint<4>)";
    /// `mul` with a scalar on either side.
    "mul" Scale "number(number, number)";
    "mul" Scale "number<N>(number, number<N>)";
    "mul" Scale "number<NxM>(number, number<NxM>)";
    "mul" Scale "number<N>(number<N>, number)";
    "mul" Scale "number<NxM>(number<NxM>, number)";
    "mul" Dot "number(number<N>, number<N>)";
    /// `mul` with a matrix on one side and no scalar.
    "mul" MatrixProduct "number<M>(number<N>, number<NxM>)";
    "mul" MatrixProduct "number<N>(number<NxM>, number<M>)";
    "mul" MatrixProduct "number<NxK>(number<NxM>, number<MxK>)";
    /// `v * rsqrt(dot(v, v))`
    "normalize" Normalize "real<N>(real<N>)";
    /// `||` for each component, without a short circuit.
    "or" Or "bool<*>(bool<*>, bool<*>)";
    /// As `Pack`, but each is first clamped to the range of a byte.
    "pack_clamp_s8" PackClamped "int8_t4_packed(only_int16or32<4>)";
    "pack_clamp_u8" PackClamped "uint8_t4_packed(only_int16or32<4>)";
    /// The low bytes of four integers, in one word.
    "pack_s8" Pack "int8_t4_packed(integer16or32<4>)";
    "pack_u8" Pack "uint8_t4_packed(integer16or32<4>)";
    /// `exp2(y * log2(x))`
    "pow" Pow "real<*>(real<*>, real<*>)";
    /// `x * π / 180`
    "radians" Radians "real<*>(real<*>)";
    /// `1 / x`
    "rcp" Rcp "floating<*>(floating<*>)";
    /// `i - 2 * dot(i, n) * n`
    "reflect" Reflect "real<N>(real<N>, real<N>)";
    /// By Snell's law; zero for a total reflection.
    "refract" Refract "real<N>(real<N>, real<N>, real)";
    /// The lowest bit becomes the highest.
    "reversebits" ReverseBits "integer<*>(integer<*>)";
    /// To the nearest whole number, and from halfway to the even one.
    "round" Round "real<*>(real<*>)";
    /// `1 / sqrt(x)`
    "rsqrt" Rsqrt "real<*>(real<*>)";
    /// Clamps to between 0 and 1. A NaN gives 0.
    "saturate" Saturate "floating<*>(floating<*>)";
    /// `?:` for each component, which evaluates both sides.
    "select" Select "any<*>(bool<*>, any<*>, any<*>)";
    "select" Select "any_sampler(bool, any_sampler, any_sampler)";
    /// -1, 0 or 1, as an `int`.
    "sign" Sign "int<*>(number<*>)";
    /// Of radians.
    "sin" Sin "real<*>(real<*>)";
    /// Writes both to its outputs.
    "sincos" SinCos "void(real<*>, out real<*>, out real<*>)";
    /// `(exp(x) - exp(-x)) / 2`
    "sinh" Sinh "real<*>(real<*>)";
    /// Hermite interpolation from 0 to 1 between two edges.
    "smoothstep" SmoothStep "real<*>(real<*>, real<*>, real<*>)";
    /// NaN below zero.
    "sqrt" Sqrt "real<*>(real<*>)";
    /// `x < edge ? 0 : 1`
    "step" Step "real<*>(real<*>, real<*>)";
    /// Of radians.
    "tan" Tan "real<*>(real<*>)";
    /// `sinh(x) / cosh(x)`
    "tanh" Tanh "real<*>(real<*>)";
    /// Rows become columns.
    "transpose" Transpose "any<MxN>(any<NxM>)";
    /// Rounds towards zero.
    "trunc" Trunc "real<*>(real<*>)";
    /// The four bytes of a word, each extended.
    "unpack_s8s16" Unpack "int16_t<4>(int8_t4_packed)";
    "unpack_s8s32" Unpack "int<4>(int8_t4_packed)";
    "unpack_u8u16" Unpack "uint16_t<4>(uint8_t4_packed)";
    "unpack_u8u32" Unpack "uint<4>(uint8_t4_packed)";
}
