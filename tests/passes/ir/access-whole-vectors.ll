; All the components of a vector are stored at once. Some of them are not, nor those that a call comes between.
; passes: access-whole-vectors
; check: store <2 x float> ..., ptr %whole
; check: load <2 x float>, ptr %whole
; check: store float %x, ptr %part
; check: store float %x, ptr %cut
declare void @look(ptr)

define float @stores(float %x, float %y) {
  %whole = alloca <2 x float>
  %part = alloca <3 x float>
  %cut = alloca <2 x float>
  %whole.y = getelementptr float, ptr %whole, i32 1
  %part.y = getelementptr float, ptr %part, i32 1
  %cut.y = getelementptr float, ptr %cut, i32 1
  store float %y, ptr %whole.y
  store float %x, ptr %whole
  store float %x, ptr %part
  store float %y, ptr %part.y
  store float %x, ptr %cut
  call void @look(ptr %whole)
  store float %y, ptr %cut.y
  %a = load float, ptr %whole
  %b = load float, ptr %whole.y
  %sum = fadd float %a, %b
  ret float %sum
}
