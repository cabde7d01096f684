; The mask differs between lanes, and so does the branch.
; arch: gfx942 gfx1200
; words: range(128)
; symptom: result x if t & x << 6 else 1
define amdgpu_kernel void @k(ptr addrspace(1) %words) !reqd_work_group_size !{i32 128, i32 1, i32 1} {
entry:
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr i32, ptr addrspace(1) %words, i32 %t
  %x = load i32, ptr addrspace(1) %own
  %mask = shl i32 %x, 6
  %masked = and i32 %t, %mask
  %is.zero = icmp eq i32 %masked, 0
  br i1 %is.zero, label %then, label %after
then:
  store volatile i32 3, ptr addrspace(1) %own
  br label %after
after:
  %new = phi i32 [1, %then], [%x, %entry]
  store i32 %new, ptr addrspace(1) %own
  ret void
}
