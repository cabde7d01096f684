; Two fused products of halves become one instruction, which flushes subnormals.
; arch: gfx906 gfx90a gfx1030 gfx1200
; symptom: asm v_dot2
define amdgpu_kernel void @k(ptr addrspace(1) %words) {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr i32, ptr addrspace(1) %words, i32 %t
  %x = load i32, ptr addrspace(1) %own
  %y = mul i32 %x, %t
  %a = bitcast i32 %x to <2 x half>
  %b = bitcast i32 %y to <2 x half>
  %a0 = extractelement <2 x half> %a, i32 0
  %a1 = extractelement <2 x half> %a, i32 1
  %b0 = extractelement <2 x half> %b, i32 0
  %b1 = extractelement <2 x half> %b, i32 1
  %wide.a0 = fpext half %a0 to float
  %wide.a1 = fpext half %a1 to float
  %wide.b0 = fpext half %b0 to float
  %wide.b1 = fpext half %b1 to float
  %start = bitcast i32 %t to float
  %first = call contract float @llvm.fma(float %wide.a0, float %wide.b0, float %start)
  %second = call contract float @llvm.fma(float %wide.a1, float %wide.b1, float %first)
  %new = bitcast float %second to i32
  store i32 %new, ptr addrspace(1) %own
  ret void
}
