; Each operand has a constant where the other has a value.
; arch: gfx942 gfx1200
; symptom: result (x | 256) + 1
define amdgpu_kernel void @k(ptr addrspace(1) %words) {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr i32, ptr addrspace(1) %words, i32 %t
  %x = load i32, ptr addrspace(1) %own
  %left = insertelement <2 x i32> <i32 poison, i32 -1>, i32 %x, i32 0
  %right = insertelement <2 x i32> <i32 256, i32 poison>, i32 %t, i32 1
  %both = or <2 x i32> %left, %right
  %a = extractelement <2 x i32> %both, i32 0
  %b = extractelement <2 x i32> %both, i32 1
  %new = sub i32 %a, %b
  store i32 %new, ptr addrspace(1) %own
  ret void
}
