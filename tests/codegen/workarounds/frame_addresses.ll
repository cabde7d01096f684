; A function chooses between two of its variables by a uniform condition.
; arch: gfx90a gfx1030
; words: [0] * 64
; symptom: result 2
define internal i32 @choose(i32 %word) noinline {
  %first = alloca i32, addrspace(5)
  %second = alloca i32, addrspace(5)
  %uniform = call i32 @llvm.amdgcn.readfirstlane(i32 %word)
  %is.zero = icmp eq i32 %uniform, 0
  store volatile i32 1, ptr addrspace(5) %first
  store volatile i32 2, ptr addrspace(5) %second
  %chosen = select i1 %is.zero, ptr addrspace(5) %second, ptr addrspace(5) %first
  %value = load volatile i32, ptr addrspace(5) %chosen
  ret i32 %value
}

define amdgpu_kernel void @k(ptr addrspace(1) %words) {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr i32, ptr addrspace(1) %words, i32 %t
  %x = load i32, ptr addrspace(1) %own
  %new = call i32 @choose(i32 %x)
  store i32 %new, ptr addrspace(1) %own
  ret void
}
