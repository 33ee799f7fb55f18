; Half of a double is no scalar, and an integer in memory is already its real type.
; passes: refine-types
; check: store i32 %half
; check: store i64 %whole
@real = global double 0.0
@integer = global i64 0

define void @f(ptr %to) {
  %half = load i32, ptr @real
  store i32 %half, ptr %to
  %whole = load i64, ptr @integer
  store i64 %whole, ptr @real
  ret void
}
