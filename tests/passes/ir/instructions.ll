; passes: legalize
; check: fsub float -0.000000e+00, %
; check: extractelement <2 x float> %v, i32 1
; check: switch i32 %selector, label %second
; check-not: freeze
; check-not: poison
; check-not: unreachable
; check-not: nneg
define float @f(<2 x float> %v, i32 %selector) {
entry:
  %lane = extractelement <2 x float> %v, i64 1
  %negated = fneg float %lane
  %frozen = freeze i32 %selector
  switch i32 %frozen, label %never [ i32 0, label %first
                                     i32 1, label %second ]
first:
  %converted = uitofp nneg i32 %selector to float
  ret float %converted
second:
  %sum = fadd float %negated, poison
  ret float %sum
never:
  unreachable
}
