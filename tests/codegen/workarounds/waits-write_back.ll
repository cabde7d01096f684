; A release when nothing but its own write-back is in flight.
; arch: gfx942 gfx950
; symptom: hazard
define amdgpu_kernel void @k(ptr addrspace(1) %words) {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr i32, ptr addrspace(1) %words, i32 %t
  store volatile i32 1, ptr addrspace(1) %own
  store atomic i32 1, ptr addrspace(1) %words syncscope("agent") release, align 4
  ret void
}
