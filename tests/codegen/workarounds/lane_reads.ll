; Each wave's first lane has an odd word, and the next an even one.
; arch: gfx942 gfx1200
; words: range(1, 129)
; symptom: result t & 64
define amdgpu_kernel void @k(ptr addrspace(1) %words) !reqd_work_group_size !{i32 128, i32 1, i32 1} {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr i32, ptr addrspace(1) %words, i32 %t
  %x = load i32, ptr addrspace(1) %own
  %mask = shl i32 %x, 6
  %masked = and i32 %t, %mask
  %new = call i32 @llvm.amdgcn.readlane(i32 %masked, i32 0)
  store i32 %new, ptr addrspace(1) %own
  ret void
}
