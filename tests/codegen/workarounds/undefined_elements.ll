; An array of which one element is written, and then one is updated at a variable index.
; arch: gfx1200 gfx942
; symptom: abort
define amdgpu_kernel void @k(ptr addrspace(1) %words) {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr i32, ptr addrspace(1) %words, i32 %t
  %x = load i32, ptr addrspace(1) %at
  %array = insertelement <8 x i32> undef, i32 %x, i64 0
  %index = and i32 %x, 7
  %old = extractelement <8 x i32> %array, i32 %index
  %new = or i32 %old, 256
  %changed = insertelement <8 x i32> %array, i32 %new, i32 %index
  %first = extractelement <8 x i32> %changed, i64 0
  store i32 %first, ptr addrspace(1) %at
  ret void
}
