; A trap that ends its block, before a block with a 64-bit scalar sum.
; arch: gfx1100
; symptom: abort
define amdgpu_kernel void @k(ptr addrspace(1) %words, i64 %number, i32 %fails) {
entry:
  %fine = icmp eq i32 %fails, 0
  br i1 %fine, label %work, label %trap

trap:
  call void @llvm.trap()
  unreachable

work:
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr i64, ptr addrspace(1) %words, i32 %t
  %old = load i64, ptr addrspace(1) %own
  %step = add i64 %number, 1
  %new = add i64 %step, %old
  store i64 %new, ptr addrspace(1) %own
  ret void
}
