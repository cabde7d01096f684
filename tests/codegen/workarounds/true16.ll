; A uniform half, in a whole scalar register, is copied to half a vector register.
; arch: gfx1100
; symptom: abort
define amdgpu_kernel void @k(ptr addrspace(1) %words) {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr i32, ptr addrspace(1) %words, i32 %t
  %x = load i32, ptr addrspace(1) %own
  %uniform = load float, ptr addrspace(1) %words
  %narrow = fptrunc float %uniform to half
  %size = call half @llvm.fabs(half %narrow)
  %is.tiny = fcmp olt half %size, 0xH0400
  %zero = call half @llvm.copysign(half 0.0, half %narrow)
  %flushed = select i1 %is.tiny, half %zero, half %narrow
  %other = uitofp i32 %x to half
  %sum = fadd half %other, %flushed
  %bits = bitcast half %sum to i16
  %new = zext i16 %bits to i32
  store i32 %new, ptr addrspace(1) %own
  ret void
}
