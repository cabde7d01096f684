; A value less its neighbour's. On a card this instruction would move the other source.
; arch: gfx942 gfx1030 gfx1200
; symptom: asm v_subrev\w+_dpp
; result: x - (t ^ 1)
define amdgpu_kernel void @k(ptr addrspace(1) %words) {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr i32, ptr addrspace(1) %words, i32 %t
  %x = load i32, ptr addrspace(1) %own
  %neighbour = call i32 @llvm.amdgcn.update.dpp(i32 0, i32 %t, i32 177, i32 15, i32 15, i1 true)
  %new = sub i32 %x, %neighbour
  store i32 %new, ptr addrspace(1) %own
  ret void
}
