; passes: legalize-integers
; check: or i1
; check: and i1
; check-not: bitcast
; check-not: zext
define i1 @any(<3 x i1> %bools) {
  %mask = bitcast <3 x i1> %bools to i3
  %result = icmp ne i3 %mask, 0
  ret i1 %result
}

define i1 @all(<16 x i1> %bools) {
  %mask = bitcast <16 x i1> %bools to i16
  %result = icmp eq i16 %mask, -1
  ret i1 %result
}
