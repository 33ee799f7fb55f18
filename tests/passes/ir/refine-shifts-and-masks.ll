; What SROA makes of copying a pair and changing one field.
; passes: refine-types
; check: store float %new
; check: fadd float
; check-not: i64
@pair = global { i32, float } zeroinitializer
@other = global { i32, float } zeroinitializer

define void @f(i1 %c) {
entry:
  %bits = load i64, ptr @pair
  %high = lshr i64 %bits, 32
  %word = trunc i64 %high to i32
  %old = bitcast i32 %word to float
  %new = fadd float %old, 1.0
  %cast = bitcast float %new to i32
  %wide = zext i32 %cast to i64
  %placed = shl i64 %wide, 32
  %kept = and i64 %bits, 4294967295
  %merged = or i64 %kept, %placed
  store i64 %merged, ptr @pair
  br i1 %c, label %arm, label %join
arm:
  br label %join
join:
  %chosen = phi i64 [ %merged, %arm ], [ 0, %entry ]
  store i64 %chosen, ptr @other
  ret void
}
