; passes: function(instcombine<no-verify-fixpoint>,refine-types)
; check: load volatile i32, ptr %from, align 8, !noalias
; check: load volatile float, ptr ...align 4, !noalias
; check: store atomic double ...release, align 8
; check-not: load volatile i64
; check-not: atomic i64
@pairs = global [4 x { i32, float }] zeroinitializer, align 8
@first = global double 0.0
@second = global double 0.0

define void @pair(i32 %i) {
  %from = getelementptr { i32, float }, ptr @pairs, i32 %i
  %bits = load volatile i64, ptr %from, align 8, !noalias !0
  store i64 %bits, ptr @pairs, align 8
  ret void
}

define void @atomic() {
  %bits = load atomic i64, ptr @first acquire, align 8
  store atomic i64 %bits, ptr @second release, align 8
  ret void
}

!0 = !{!1}
!1 = distinct !{!1, !2}
!2 = distinct !{!2}
